//! Runs a review on all threads.

use std::collections::BTreeMap;
use std::ops::Range;

use arena2048_agents::tables::{MissingTable, left_unbuilt};
use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::Result;
use arena2048_formats::Replay;
use arena2048_runner::analysis::map_in_order;
use arena2048_runner::{Event, Harness};
use arena2048_session::{Judgement, Review};

/// Reviews the moves of a replay with these indexes, and lists this many mistakes at most. It also returns the
/// tables that would have judged further moves.
pub fn review(
    replay: &Replay,
    moves: Range<usize>,
    analyzer: &Analyzer,
    harness: &Harness,
    max_mistakes: usize,
) -> Result<(Review, Vec<MissingTable>)> {
    let played = || {
        let numbered = replay.frames().zip(1..).skip(moves.start).take(moves.len());
        numbered.filter_map(|(frame, number)| Some((number, frame.board, frame.played?)))
    };
    let mut is_judged = vec![true; played().count()];
    let mut missing = Vec::new();
    // An agent with tables passes over the boards that none of them covers.
    if let Some(coverage) =
        played().next().map(|(_, board, _)| analyzer.coverage(&board)).transpose()?.flatten()
    {
        let mut covered = BTreeMap::<_, Vec<usize>>::new();
        for (index, (_, board, _)) in played().enumerate() {
            match coverage.table_for(&board) {
                Ok(table) => covered.entry(table).or_default().push(index),
                Err(_) => is_judged[index] = false,
            }
        }
        if let Some(builds) = coverage.builds {
            let needed = covered.iter().map(|(table, moves)| (table.clone(), moves.len() as u64));
            missing = left_unbuilt(needed, builds, analyzer.chances(), &harness.work())?;
        }
        missing
            .iter()
            .flat_map(|missing| &covered[&missing.table])
            .for_each(|&index| is_judged[index] = false);
    }

    let mut review = Review::new(max_mistakes);
    let total = Some(is_judged.iter().filter(|&&is_judged| is_judged).count() as u64);
    let moves = played().zip(is_judged).filter_map(|(played, is_judged)| is_judged.then_some(Ok(played)));
    let judge = |(number, board, played), advisors: &mut Advisors| {
        Ok((number, played, Judgement::first(analyzer, &board, played, advisors)?))
    };
    map_in_order(analyzer, harness, moves, judge, |judgements| {
        for (number, played, judgement) in judgements {
            review.add(number, played, &judgement)?;
        }
        harness.report(Event::Progress { task: "review", done: review.accuracy().moves, total, detail: "" });
        Ok(())
    })?;
    let mut advisors = Advisors::new(&harness.context);
    while review.check_next(analyzer, &mut advisors)? {}
    Ok((review, missing))
}
