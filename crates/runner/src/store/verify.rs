//! Plays stored games again.

use std::ops::ControlFlow;

use arena2048_core::text::{difference, quoted};
use arena2048_core::{Error, Move, Result, refuse};
use arena2048_formats::play_actions;

use super::assets::AssetCopies;
use super::games::{Block, Games};
use super::run::StoredRun;
use crate::end::End;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::play::moves::KeptMoves;
use crate::play::plain_line::write_lines;
use crate::play::pool;
use crate::play::record::{GameLine, Record};
use crate::play::referee::Referee;
use crate::play::regret::Oracle;

/// Checks every game, and returns their number. It fails at the first that differs. An outside bot
/// is never started: its moves are replayed.
pub fn verify(run: &StoredRun, harness: &Harness) -> Result<u64> {
    let plan = &run.manifest.plan;
    let mut games = run.games()?;
    let oracle = Oracle::of(plan, harness)?;
    let oracle = oracle.as_ref();
    let copies = AssetCopies::find(&run.folder, &run.manifest)?;
    let mut checked = 0;
    for agent in &run.manifest.agents {
        let kept = KeptMoves::of(&agent.identity, plan);
        let has_letters = kept == KeptMoves::Letters;
        let factory = if has_letters { None } else { Some(run.recall_with(agent, &copies, harness)?) };
        let plan = &Plan { keep_moves: kept != KeptMoves::No, ..plan.clone() };
        // An agent that thinks gets one game at a time, so that the threads share its games evenly.
        let per_block = if kept == KeptMoves::Packed { 1 } else { u64::MAX };
        let blocks = Games::blocks(&mut games, plan.games, per_block);
        let context = &harness.child_context();
        let make_worker = || {
            let referee = factory.as_ref().map(|factory| Referee::new(factory, context, oracle));
            let mut checker = Checker {
                agent: &agent.label,
                kept,
                plan,
                oracle,
                referee,
                played: Vec::new(),
                text: Vec::new(),
            };
            move |block: Result<Block>| (block.and_then(|block| checker.check(block)), 0)
        };
        let mut done = 0;
        pool::in_order(harness.threads, &context.stop, blocks, make_worker, |count| {
            done += count?;
            harness.report(Event::Progress { task: &agent.label, done, total: Some(plan.games), detail: "" });
            Ok(ControlFlow::Continue(()))
        })?;
        checked += done;
    }
    // Anything after the last game is an error.
    games.next().transpose()?;
    Ok(checked)
}

/// Checks one agent's games on one thread.
struct Checker<'a> {
    agent: &'a str,
    kept: KeptMoves,
    plan: &'a Plan,
    oracle: Option<&'a Oracle>,
    /// For games that have no `actions`.
    referee: Option<Referee<'a>>,
    /// The games of the last block as they were played again, and their lines. Only the memory is used again.
    played: Vec<Record>,
    text: Vec<u8>,
}

impl Checker<'_> {
    /// Returns the number of games.
    fn check(&mut self, block: Block) -> Result<u64> {
        self.played.clear();
        if let Some(referee) = &mut self.referee {
            referee.play(self.plan, block.games_due(), &mut self.played)?;
            self.text.clear();
            write_lines(&self.played, self.agent, self.kept, &mut self.text);
            // Mostly the bytes are the same, and then nothing needs parsing.
            if !block.is_last && self.text == block.text {
                return Ok(self.played.len() as u64);
            }
        }
        self.played.sort_by_cached_key(|record| record.game);
        let lines = block.games().map(|game| Ok(game?.1)).collect::<Result<Vec<_>>>()?;
        check_lines(&lines, &self.played, self.plan, self.oracle)?;
        Ok(lines.len() as u64)
    }
}

/// Checks consecutive games by their moves, or else against the same games as they were `played` again.
pub(super) fn check_lines(
    lines: &[GameLine],
    played: &[Record],
    plan: &Plan,
    oracle: Option<&Oracle>,
) -> Result<()> {
    let mut played = played.iter();
    for line in lines {
        let differs = |cause: String| {
            Error::failed(format!("game {} of {} differs: {cause}", line.game, quoted(&line.agent)))
        };
        let mut again = match (played.next(), &line.actions) {
            (_, Some(actions)) => {
                replayed(line, actions, plan, oracle).map_err(|error| differs(error.to_string()))?
            }
            (Some(record), None) if line.has_moves() => record.line(&line.agent, KeptMoves::Packed),
            (Some(record), None) => record.line(&line.agent, KeptMoves::No),
            (None, None) => return Err(differs("its `actions` are missing".into())),
        };
        if oracle.is_none() {
            // In format 1, a comparison that measures no regret may have that of a stored side.
            again.regret = line.regret;
        }
        if again != *line {
            return Err(differs(format!(
                "{} when played again",
                difference(line, &again).unwrap_or_default()
            )));
        }
    }
    Ok(())
}

/// The line that a game's moves give.
fn replayed(line: &GameLine, actions: &str, plan: &Plan, oracle: Option<&Oracle>) -> Result<GameLine> {
    let mut before = plan.game(line.game).turn().clone();
    let mut reached_after = None;
    let game = play_actions(&plan.setup_of(line.game), line.game, actions, |direction, game| {
        if plan.stop_at.is_some() {
            if plan.stops_after(before.board(), direction, game.turn().score() - before.score()) {
                reached_after.get_or_insert(game.turn().number());
            }
            before = game.turn().clone();
        }
    })?;
    let mut record = match line.end {
        End::Withdrawn if plan.keep_going => Record::withdrawn(plan, line.game),
        _ => Record::ending_at(plan, game.turn(), reached_after.is_some(), None, None),
    };
    record.regret =
        oracle.map(|oracle| oracle.regret(line.game, actions.chars().filter_map(Move::from_letter)));
    let limit = reached_after.into_iter().chain(plan.max_moves).min().unwrap_or(u64::MAX);
    if record.moves > limit {
        refuse!("it has {} moves, and the limit was {limit}", record.moves);
    }
    if !game.is_over() && record.moves < limit {
        if !line.end.is_failure() {
            refuse!("its moves stop after {}, before the game is over", record.moves);
        }
        record.end = line.end;
    }
    Ok(GameLine {
        actions: line.actions.clone(),
        values: line.values.clone(),
        ..record.line(&line.agent, KeptMoves::No)
    })
}
