//! Judges the moves of games on all threads, and adds them to a review in their order.

use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;

use arena2048_agents::tables::{MissingTable, TableId, left_unbuilt};
use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::{Board, Result, Setup};
use arena2048_formats::{Frame, Replay};
use arena2048_session::review::{JudgedMove, Judgement, Origin, Review, Summary};

use crate::analysis::{analyzer, map_in_order};
use crate::harness::{Event, Harness};

/// Short games wait until they have this many boards together, so that starting the threads pays.
const BOARDS_PER_BATCH: usize = 20_000;

/// A game that waits to be judged.
struct Game {
    origin: Option<Origin>,
    replay: Replay,
    /// The indexes of the moves to judge.
    moves: Range<usize>,
}

impl Game {
    /// The boards of those moves with their numbers, and the board after the last.
    fn frames(&self) -> impl Iterator<Item = (u64, Frame)> + Send + use<> {
        let end = self.moves.end as u64;
        let frames = (1..).zip(self.replay.frames()).skip(self.moves.start).take(self.moves.len() + 1);
        frames.map(move |(number, frame)| {
            (number, if number > end { Frame { played: None, spawn: None, ..frame } } else { frame })
        })
    }
}

/// Reviews games as they come.
pub struct Reviewer<'a> {
    agent: Option<&'a str>,
    pub(super) harness: &'a Harness,
    review: Review,
    waiting: Vec<Game>,
    waiting_boards: usize,
    missing_tables: Vec<MissingTable>,
    moves_done: u64,
    /// The moves of all games, if the progress is to show them.
    pub total_moves: Option<u64>,
    /// It is shown each move that has been judged.
    pub on_move: Box<dyn FnMut(JudgedMove) + 'a>,
}

impl<'a> Reviewer<'a> {
    /// The judge is this agent, or else the default. It lists this many mistakes at most.
    pub fn new(agent: Option<&'a str>, max_listed: usize, harness: &'a Harness) -> Self {
        Self {
            agent,
            harness,
            review: Review::new(max_listed),
            waiting: Vec::new(),
            waiting_boards: 0,
            missing_tables: Vec::new(),
            moves_done: 0,
            total_moves: None,
            on_move: Box::new(drop),
        }
    }

    /// Adds the moves of a game that have these indexes.
    pub fn add(&mut self, origin: Option<Origin>, replay: Replay, moves: Range<usize>) -> Result<()> {
        let has_other_chances =
            self.waiting.first().is_some_and(|game| game.replay.chances() != replay.chances());
        if has_other_chances || self.waiting_boards >= BOARDS_PER_BATCH {
            self.judge_waiting()?;
        }
        self.waiting_boards += moves.len() + 1;
        self.waiting.push(Game { origin, replay, moves });
        Ok(())
    }

    /// What the review has found, and the tables that would have judged further moves.
    pub fn finish(mut self) -> Result<(Summary, Vec<MissingTable>)> {
        self.judge_waiting()?;
        Ok((self.review.summary(), self.missing_tables))
    }

    fn judge_waiting(&mut self) -> Result<()> {
        let (games, harness) = (take(&mut self.waiting), self.harness);
        self.waiting_boards = 0;
        let Some(chances) = games.first().map(|game| game.replay.chances()) else { return Ok(()) };
        let analyzer = &analyzer(self.agent, Setup::default().seed(), chances, harness);
        let missing = &self.find_missing_tables(&games, analyzer)?;

        let judge = |(begins, number, frame): (_, u64, Frame), advisors: &mut Advisors| {
            let is_judged = frame.board.can_move() && is_covered(&frame, missing, analyzer)?;
            let judgement = is_judged.then(|| Judgement::of(&frame, analyzer, advisors)).transpose()?;
            Ok((begins, number, frame, judgement))
        };
        let boards = games.into_iter().flat_map(|game| {
            let frames = game.frames();
            let mut begins = Some(game.origin);
            frames.map(move |(number, frame)| Ok((begins.take(), number, frame)))
        });
        map_in_order(analyzer, harness, boards, judge, |judged| {
            for (begins, number, frame, judgement) in judged {
                begins.into_iter().for_each(|origin| self.review.begin_game(origin));
                self.review.add(number, &frame, judgement.as_ref()).map(&mut self.on_move);
                self.moves_done += u64::from(frame.played.is_some());
            }
            let (done, total) = (self.moves_done, self.total_moves);
            harness.report(Event::Progress { task: "moves", done, total, detail: "judged" });
            Ok(())
        })
    }

    /// The tables that some boards of these games need, and that the judge is not to build.
    fn find_missing_tables(&mut self, games: &[Game], analyzer: &Analyzer) -> Result<Vec<TableId>> {
        let mut needed = BTreeMap::new();
        let mut builds = None;
        for game in games.iter().filter(|_| self.agent.is_some()) {
            let mut boards = game.frames().filter(|(_, frame)| frame.played.is_some()).peekable();
            let Some((_, first)) = boards.peek() else { continue };
            let Some(coverage) = analyzer.coverage(&first.board)? else { continue };
            builds = coverage.builds;
            for table in boards.filter_map(|(_, frame)| coverage.table_for(&frame.board).ok()) {
                *needed.entry(table).or_default() += 1;
            }
        }
        let Some(builds) = builds else { return Ok(Vec::new()) };
        let missing = left_unbuilt(needed.into_iter(), builds, analyzer.chances(), &self.harness.work())?;
        let tables = missing.iter().map(|missing| missing.table.clone()).collect();
        for missing in missing {
            match self.missing_tables.iter_mut().find(|known| known.table == missing.table) {
                Some(known) => known.moves += missing.moves,
                None => self.missing_tables.push(missing),
            }
        }
        Ok(tables)
    }
}

/// An agent with tables judges only the moves that they cover. Any other agent judges every board.
fn is_covered(frame: &Frame, missing: &[TableId], analyzer: &Analyzer) -> Result<bool> {
    let coverage = analyzer.chosen_agent().map(|_| analyzer.coverage(&frame.board)).transpose()?.flatten();
    Ok(coverage.is_none_or(|coverage| {
        frame.played.is_some()
            && coverage.table_for(&frame.board).is_ok_and(|table| !missing.contains(&table))
    }))
}
