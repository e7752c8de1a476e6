//! Tries a bot on the boards that bots most often get wrong.

use arena2048_agents::{Failure, Fault, NoMove, Player};
use arena2048_core::text::{CommandLine, Wording};
use arena2048_core::{Game, Move, Result, Setup, WideBoard, message, refuse, setting};
use serde::Serialize;

use super::player::factory;
use crate::end::End;
use crate::harness::{Event, Harness};

const MOVES_OF_A_GAME: u64 = 300;

/// One thing that a bot was tried on.
#[derive(Clone, Debug, Serialize)]
pub struct Check {
    /// What it was.
    pub check: String,
    /// Whether the bot got it right.
    pub passed: bool,
    /// What went wrong.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// What fails no game, and is worth knowing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

/// A game to try the bot on, and how many of its moves.
struct Trial {
    name: String,
    setup: Setup,
    moves: u64,
}

/// The moves that a bot played, and any failure that ended them.
struct Attempt {
    choices: Vec<Move>,
    failure: Option<Failure>,
}

/// Tries a bot. One that crashes or stays silent is not tried further.
pub fn check(command: &str, setup: &Setup, harness: &Harness) -> Result<Vec<Check>> {
    if Game::new(setup, 0).is_over() {
        refuse!(message!(
            "no move is legal on the start board, so the bot would not be asked; leave out {}",
            setting("start")
        ));
    }
    let factory = factory("bot", command.strip_prefix("exec:").unwrap_or(command), harness)?;
    let mut bot = factory.player(&harness.context);
    let mut checks = Vec::new();
    let mut last_passed = None;
    for (index, trial) in (0..).zip(trials(setup)) {
        harness.report(Event::Status(&format!("waiting for the bot: {}", trial.name)));
        let game = Game::new(&trial.setup, index);
        let Attempt { choices, failure } = play(bot.as_mut(), game.clone(), trial.moves, harness)?;
        let describe = |failure: &Failure| {
            format!("{}: {}", End::from(failure.fault), CommandLine.word(&failure.detail))
        };
        let problem = failure.as_ref().map(describe);
        checks.push(Check { check: trial.name, passed: problem.is_none(), problem, warning: None });
        match failure.map(|failure| failure.fault) {
            Some(Fault::Crash | Fault::Timeout | Fault::Memory) => return Ok(checks),
            Some(Fault::IllegalMove) => last_passed = None,
            None => last_passed = Some((game, choices)),
        }
    }
    drop(bot);
    if let Some((game, choices)) = last_passed {
        let again = play(factory.player(&harness.context).as_mut(), game, MOVES_OF_A_GAME, harness)?;
        checks.push(check_repeats(&choices, again));
    }
    Ok(checks)
}

fn play(bot: &mut dyn Player, mut game: Game, moves: u64, harness: &Harness) -> Result<Attempt> {
    let mut attempt = Attempt { choices: Vec::new(), failure: None };
    while attempt.failure.is_none() && !game.is_over() && game.turn().number() < moves {
        match bot.choose_all(&mut [game.turn_mut()], &mut attempt.choices) {
            Ok(()) => _ = game.play(attempt.choices[attempt.choices.len() - 1]),
            Err(NoMove::Failed(failure)) => attempt.failure = Some(failure),
            Err(NoMove::Aborted(error)) => return Err(error),
        }
    }
    harness.context.stop.check()?;
    Ok(attempt)
}

/// Other moves are only worth a warning: a bot that plays against the clock cannot help them.
fn check_repeats(choices: &[Move], again: Attempt) -> Check {
    let first_change = again.choices.iter().zip(choices).position(|(now, before)| now != before);
    let warning = first_change.filter(|_| again.failure.is_none()).map(|turn| {
        format!(
            "it chose another move at turn {turn}, so its results will not repeat; seed its randomness \
             with bot_seed at turn 0, and keep no state from game to game"
        )
    });
    let problem = again.failure.map(|failure| CommandLine.word(&failure.detail));
    Check { check: "that game again, in a new process".into(), passed: problem.is_none(), problem, warning }
}

fn trials(setup: &Setup) -> Vec<Trial> {
    let size = setup.size();
    // One move on a chequered board of 2s and 4s, in which `special` replaces some cells' codes.
    let one_move = |name: &str, special: &dyn Fn(usize, usize) -> Option<u8>| {
        let codes = (0..size.cells()).map(|cell| {
            let row = cell / size.columns();
            let column = cell % size.columns();
            special(row, column).unwrap_or(1 + ((row + column) % 2) as u8)
        });
        let board = WideBoard::new(setup.rules(), size, codes).into();
        Trial { name: name.into(), setup: Setup::starting_from(board, setup.seed()), moves: 1 }
    };
    let is_first_pair = |row: usize, column: usize| row == 0 && column < 2;
    vec![
        Trial { name: "the first move of a game".into(), setup: *setup, moves: 1 },
        one_move("only up is legal", &|row, _| (row == 0).then_some(0)),
        one_move("only right is legal", &|_, column| (column + 1 == size.columns()).then_some(0)),
        one_move("only down is legal", &|row, _| (row + 1 == size.rows()).then_some(0)),
        one_move("only left is legal", &|_, column| (column == 0).then_some(0)),
        one_move("a full board with one merge", &|row, column| is_first_pair(row, column).then_some(3)),
        one_move("tiles past 32768", &|row, column| Some(if is_first_pair(row, column) { 21 } else { 0 })),
        Trial {
            name: format!("a game, of up to {MOVES_OF_A_GAME} moves"),
            setup: *setup,
            moves: MOVES_OF_A_GAME,
        },
    ]
}
