//! Runs a review on all threads.

use std::ops::Range;

use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::Result;
use arena2048_formats::Replay;
use arena2048_runner::analysis::map_in_order;
use arena2048_runner::{Event, Harness};
use arena2048_session::{Judgement, Review};

/// Reviews the moves of a replay with these indexes, and lists this many mistakes at most.
pub fn review(
    replay: &Replay,
    moves: Range<usize>,
    analyzer: &Analyzer,
    harness: &Harness,
    max_mistakes: usize,
) -> Result<Review> {
    let mut review = Review::new(max_mistakes);
    let coverage = replay.frames().next().map(|first| analyzer.coverage(&first.board)).transpose()?.flatten();
    // An agent with tables passes over the boards that none of them covers.
    let frames = || {
        let coverage = coverage.clone();
        let numbered = replay.frames().zip(1..).skip(moves.start).take(moves.len());
        numbered.filter(move |(frame, _)| {
            coverage.as_ref().is_none_or(|table_for| table_for(&frame.board).is_ok())
        })
    };
    let total = Some(frames().count() as u64);
    let moves = frames().filter_map(|(frame, number)| Some(Ok((number, frame.board, frame.played?))));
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
    Ok(review)
}
