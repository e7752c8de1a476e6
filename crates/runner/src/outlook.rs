//! How long an agent's games will take, from its first moves on.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use arena2048_core::Move;
use parking_lot::Mutex;

use crate::entrants::entrant::Entrant;
use crate::harness::{Event, Harness};
use crate::plan::Plan;
use crate::store::Part;
use crate::tally::Tally;

/// Moves alone are news at most this often.
const INTERVAL: Duration = Duration::from_millis(200);

/// How far an agent has come.
#[derive(Clone, Copy, Debug)]
pub struct Outlook {
    /// The games that it has finished.
    pub done: u64,
    /// Those that it is to play.
    pub total: u64,
    /// The moves that it has been seen to make, in unfinished games too.
    pub moves: u64,
    /// The time that they have taken, on all threads together.
    pub elapsed: Duration,
    /// The moves of a game.
    pub game_length: f64,
    /// Whether that is only the length of a weak player's game, since the agent has finished none.
    pub is_least: bool,
}

impl Outlook {
    /// The time that its other games will take.
    pub fn time_left(&self) -> Duration {
        let moves = self.total.saturating_sub(self.done) as f64 * self.game_length;
        let seconds = self.elapsed.as_secs_f64() * moves / self.moves.max(1) as f64;
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}

/// Reports the outlook of the agent whose games are due.
pub(crate) struct Forecaster<'a> {
    plan: &'a Plan,
    entrants: &'a [Entrant],
    harness: &'a Harness,
    weak_game_length: OnceLock<f64>,
    paces: Mutex<Vec<Pace>>,
}

#[derive(Clone, Default)]
struct Pace {
    games_left: u64,
    /// When its first moves were made. They are not counted, since they include its start.
    start: Option<Instant>,
    last_report: Option<Instant>,
    moves: u64,
    finished_games: u64,
    finished_moves: u64,
}

impl<'a> Forecaster<'a> {
    /// `parts` are the games to be played.
    pub fn new(plan: &'a Plan, entrants: &'a [Entrant], parts: &[Part], harness: &'a Harness) -> Self {
        let mut paces = vec![Pace::default(); entrants.len()];
        parts.iter().for_each(|part| paces[part.agent].games_left += part.games);
        Self { plan, entrants, harness, weak_game_length: OnceLock::new(), paces: paces.into() }
    }

    /// Counts moves of games that go on.
    pub fn add_moves(&self, entrant: usize, moves: u64) {
        let mut paces = self.paces.lock();
        let is_due = paces[..entrant].iter().all(|pace| pace.games_left == 0);
        let pace = &mut paces[entrant];
        let Some(start) = pace.start else { return pace.start = Some(Instant::now()) };
        pace.moves += moves;
        if is_due && pace.last_report.unwrap_or(start).elapsed() >= INTERVAL {
            self.report(entrant, pace);
        }
    }

    /// Counts finished games, which began at this time.
    pub fn add_games(&self, entrant: usize, tally: &Tally, start: Instant) {
        let pace = &mut self.paces.lock()[entrant];
        pace.start.get_or_insert(start);
        pace.games_left -= tally.games();
        pace.finished_games += tally.games();
        pace.finished_moves += tally.moves() as u64;
        self.report(entrant, pace);
    }

    fn report(&self, entrant: usize, pace: &mut Pace) {
        pace.last_report = Some(Instant::now());
        let outlook = Outlook {
            done: self.plan.games - pace.games_left,
            total: self.plan.games,
            // The vector lanes tell only of whole games.
            moves: pace.moves.max(pace.finished_moves),
            elapsed: pace.start.map(|start| start.elapsed()).unwrap_or_default(),
            game_length: match pace.finished_games {
                0 => *self.weak_game_length.get_or_init(|| weak_game_length(self.plan)),
                games => pace.finished_moves as f64 / games as f64,
            },
            is_least: pace.finished_games == 0,
        };
        self.harness.report(Event::Playing { agent: &self.entrants[entrant].label, outlook });
    }
}

/// The mean length of a few games in which the moves take turns.
fn weak_game_length(plan: &Plan) -> f64 {
    const GAMES: u64 = 8;
    const MAX_MOVES: u64 = 10_000;

    let length = |index| {
        let mut game = plan.game(index);
        for direction in Move::ALL.into_iter().cycle() {
            let before = *game.turn().board();
            let has_reached =
                game.play(direction).is_some_and(|points| plan.stops_after(&before, direction, points));
            if has_reached
                || game.is_over()
                || game.turn().number() >= plan.max_moves.unwrap_or(MAX_MOVES).min(MAX_MOVES)
            {
                break;
            }
        }
        game.turn().number()
    };
    (0..GAMES).map(length).sum::<u64>() as f64 / GAMES as f64
}
