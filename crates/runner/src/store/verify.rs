//! Plays stored games again.

use std::ops::ControlFlow;

use arena2048_core::text::quoted;
use arena2048_core::{Error, Result, refuse};
use arena2048_formats::play_actions;

use super::assets::AssetCopies;
use super::run::StoredRun;
use crate::difference::difference;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::play::Referee;
use crate::pool;
use crate::record::{End, GameLine, Record};
use crate::regret::Oracle;

/// The moves in one batch of games that are quick to check.
const QUICK_BATCH_MOVES: u64 = 1 << 18;
/// What a game counts for at least, since even one without moves takes room.
const MIN_MOVES_PER_GAME: u64 = 100;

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
        let has_moves = plan.keep_moves || !agent.identity.repeatable;
        let factory = if has_moves { None } else { Some(run.recall_with(agent, &copies, harness)?) };
        let is_quick = factory.as_ref().is_none_or(|factory| factory.lane_policy.is_some());
        let batch_moves = if is_quick { QUICK_BATCH_MOVES } else { 1 };

        let own_games = games.by_ref().take(usize::try_from(plan.games).unwrap_or(usize::MAX));
        let mut lines = own_games.map(|game| game.map(|(_, line)| line));
        let batches = std::iter::from_fn(|| next_batch(&mut lines, batch_moves).transpose());
        let context = &harness.child_context();
        let make_worker = || {
            let mut referee = factory.as_ref().map(|factory| Referee::new(factory, context, oracle));
            move |batch: Result<Vec<GameLine>>| {
                let count = batch.and_then(|lines| check_batch(&lines, plan, referee.as_mut(), oracle));
                (count, 0)
            }
        };
        let mut done = 0;
        pool::in_order(harness.threads, &context.stop, batches, make_worker, |count| {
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

/// The next games, until they have this many moves. `None` after the last.
fn next_batch(
    lines: &mut impl Iterator<Item = Result<GameLine>>,
    batch_moves: u64,
) -> Result<Option<Vec<GameLine>>> {
    let mut batch = Vec::new();
    let mut moves = 0u64;
    while moves < batch_moves {
        let Some(line) = lines.next().transpose()? else { break };
        moves = moves.saturating_add(line.moves.max(MIN_MOVES_PER_GAME));
        batch.push(line);
    }
    Ok((!batch.is_empty()).then_some(batch))
}

/// Checks consecutive games, and returns their number. Those that have no moves need a referee.
fn check_batch(
    lines: &[GameLine],
    plan: &Plan,
    referee: Option<&mut Referee<'_>>,
    oracle: Option<&Oracle>,
) -> Result<u64> {
    let mut played = Vec::new();
    if let (Some(referee), Some(first)) = (referee, lines.first()) {
        referee.play(plan, first.game..first.game + lines.len() as u64, &mut played)?;
        played.sort_by_cached_key(|record| record.game);
    }
    let mut played = played.into_iter();
    for line in lines {
        let differs = |cause: String| {
            Error::failed(format!("game {} of {} differs: {cause}", line.game, quoted(&line.agent)))
        };
        let mut again = match (played.next(), &line.actions) {
            (_, Some(actions)) => {
                replayed(line, actions, plan, oracle).map_err(|error| differs(error.to_string()))?
            }
            (Some(record), None) => record.line(&line.agent),
            (None, None) => return Err(differs("its `actions` are missing".into())),
        };
        if oracle.is_none() {
            // Release 0.1.0 left a stored side's regret in a comparison that measures none.
            again.regret = line.regret;
        }
        if again != *line {
            return Err(differs(format!(
                "{} when played again",
                difference(line, &again).unwrap_or_default()
            )));
        }
    }
    Ok(lines.len() as u64)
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
    record.regret = oracle.map(|oracle| oracle.regret(line.game, line.moves_played()));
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
    Ok(GameLine { actions: line.actions.clone(), ..record.line(&line.agent) })
}

impl StoredRun {
    /// The indexes of an agent's lowest and highest scoring games: the first of each, among those that it played.
    pub fn worst_and_best_game(&self, agent: usize) -> Result<[u64; 2]> {
        let mut extremes: Option<[(u64, u64); 2]> = None;
        for line in self.games_of(agent, None)? {
            let GameLine { game, score, end, .. } = line?;
            if end != End::Withdrawn {
                let [worst, best] = extremes.get_or_insert([(score, game); 2]);
                *worst = (score, game).min(*worst);
                if score > best.0 {
                    *best = (score, game);
                }
            }
        }
        let Some(extremes) = extremes else { refuse!("the agent was withdrawn before its first game") };
        Ok(extremes.map(|(_, game)| game))
    }

    /// One game with its moves, which are played again if they were not kept.
    pub fn game_with_actions(&self, agent: usize, index: u64, harness: &Harness) -> Result<GameLine> {
        let plan = Plan { keep_moves: true, ..self.manifest.plan.clone() };
        if !plan.indexes().contains(&index) {
            refuse!("the run has games {} to {}, and not {index}", plan.first_game, plan.indexes().end - 1);
        }
        let is_earlier = |line: &Result<GameLine>| line.as_ref().is_ok_and(|line| line.game < index);
        let Some(mut line) = self.games_of(agent, None)?.find(|line| !is_earlier(line)).transpose()? else {
            refuse!("game {index} is missing")
        };
        if line.actions.is_none() {
            let mut records = Vec::new();
            Referee::new(&self.recall(agent, harness)?, &harness.context, None).play(
                &plan,
                index..index + 1,
                &mut records,
            )?;
            line.actions = records.pop().ok_or_else(Error::interrupted)?.line(&line.agent).actions;
        }
        check_batch(std::slice::from_ref(&line), &plan, None, None)?;
        Ok(line)
    }
}
