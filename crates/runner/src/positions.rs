//! Boards picked from games, to start other games from or to analyze.

use std::fmt::Write;
use std::ops::ControlFlow;

use arena2048_core::{Board, Move, Result, message, refuse, setting};
use arena2048_formats::{letters, play_actions};

use crate::compare::{Side, StoredSide};
use crate::end::End;
use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::play::record::Record;
use crate::play::schedule::{FailureStreak, Schedule, Stage};

/// Which boards of a game to take.
#[derive(Clone, Copy, Debug)]
pub enum Pick {
    /// The first whose tiles add up to at least this.
    Sum(u64),
    /// Those after 0 moves, this many, twice as many, and so on.
    Every(u64),
    /// The one this many moves before the last.
    BeforeEnd(u64),
}

impl Pick {
    /// The one that is given.
    pub fn one_of(sum: Option<u64>, every: Option<u64>, before_end: Option<u64>) -> Result<Self> {
        match (sum, every, before_end) {
            (Some(sum), None, None) => Ok(Pick::Sum(sum)),
            (None, Some(0), None) => {
                refuse!(message!("{} takes no step; use 1 or more", setting("every").to(0)))
            }
            (None, Some(step), None) => Ok(Pick::Every(step)),
            (None, None, Some(distance)) => Ok(Pick::BeforeEnd(distance)),
            _ => refuse!(message!(
                "give one of {}, {} and {}",
                setting("sum"),
                setting("every"),
                setting("before_end")
            )),
        }
    }

    /// Adds the boards of one game to `text`, one a line.
    fn write(self, plan: &Plan, index: u64, moves: &[Move], text: &mut String) {
        let mut game = plan.game(index);
        for next in moves.iter().map(Some).chain([None]) {
            let turn = game.turn();
            let is_picked = match self {
                Pick::Sum(sum) => turn.board().tiles().sum::<u64>() >= sum,
                Pick::Every(step) => turn.number().is_multiple_of(step),
                Pick::BeforeEnd(distance) => moves.len() as u64 - turn.number() == distance,
            };
            if is_picked {
                writeln!(text, "{}", turn.board()).expect("a String takes any text");
            }
            match next {
                Some(&direction) if !is_picked || matches!(self, Pick::Every(_)) => game.play(direction),
                _ => return,
            };
        }
    }
}

/// Gives `print` the picked boards of an agent's games, one a line and in the order of the games.
/// Returns the number of games that the agent failed just now.
pub fn positions(
    plan: &Plan,
    side: &Side,
    pick: Pick,
    harness: &Harness,
    print: impl FnMut(&str) -> Result<()>,
) -> Result<u64> {
    let mut plan = Plan { keep_moves: true, ..plan.clone() };
    plan.check()?;
    match side {
        Side::Live(entrant) => by_playing(&plan, entrant, pick, harness, print),
        Side::Stored(stored) => {
            stored.narrow(&mut plan)?;
            match stored.entrant_if_moves_are_missing(&plan, harness)? {
                Some(entrant) => by_playing(&plan, &entrant, pick, harness, print),
                None => by_reading(&plan, stored, pick, harness, print).map(|()| 0),
            }
        }
    }
}

fn by_playing(
    plan: &Plan,
    entrant: &Entrant,
    pick: Pick,
    harness: &Harness,
    mut print: impl FnMut(&str) -> Result<()>,
) -> Result<u64> {
    let condense = |_: &Entrant, records: &mut Vec<Record>| {
        records.sort_by_cached_key(|record| record.game);
        let mut text = String::new();
        let mut failures = Vec::new();
        for record in records {
            pick.write(plan, record.game, record.actions.as_deref().unwrap_or_default(), &mut text);
            failures.extend(record.failure.take().map(|failure| (record.game, failure)));
        }
        let bytes = text.len();
        ((text, failures), bytes)
    };
    let stages = [Stage { entrants: 0..1, games: plan.indexes() }];
    let entrants = std::slice::from_ref(entrant);
    let mut streak = FailureStreak::default();
    let mut failed = 0;
    Schedule { plan, entrants, stages: &stages, harness, oracle: None, wants_moves: true }.play(
        condense,
        |games, batch| {
            for (text, failures) in batch.into_iter().map(|played| played.result) {
                print(&text)?;
                failed += failures.len() as u64;
                failures
                    .iter()
                    .try_for_each(|(game, failure)| streak.add(&entrant.label, *game, failure, harness))?;
            }
            let done = games.end - plan.first_game;
            harness.report(Event::Progress {
                task: &entrant.label,
                done,
                total: Some(plan.games),
                detail: "",
            });
            Ok(ControlFlow::Continue(()))
        },
    )?;
    Ok(failed)
}

fn by_reading(
    plan: &Plan,
    stored: &StoredSide,
    pick: Pick,
    harness: &Harness,
    mut print: impl FnMut(&str) -> Result<()>,
) -> Result<()> {
    for line in stored.games_from(plan.first_game)?.take(plan.games.try_into().unwrap_or(usize::MAX)) {
        harness.context.stop.check()?;
        let line = line?;
        if line.end == End::Withdrawn {
            continue;
        }
        let moves = line.moves_played()?.unwrap_or_default();
        // This refuses a line whose moves are no legal game.
        play_actions(&plan.setup_of(line.game), line.game, &letters(&moves), |_, _| ())
            .map_err(|error| error.at(format!("game {}", line.game)))?;
        let mut text = String::new();
        pick.write(plan, line.game, &moves, &mut text);
        print(&text)?;
    }
    Ok(())
}
