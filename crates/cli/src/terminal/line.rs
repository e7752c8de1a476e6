//! The game by typed lines.

use std::io::{BufReader, Read};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use arena2048_core::text::quoted;
use arena2048_core::{Move, Result};
use arena2048_formats::decode_line;
use arena2048_formats::lines::{Ending, read_line};
use arena2048_kernels::read_ahead;
use arena2048_runner::Harness;
use arena2048_session::Session;

use crate::terminal::autosave::Autosave;
use crate::terminal::coach::Coach;
use crate::terminal::keys::Keys;

/// A longer line can be no move, and the rest of it is skipped.
const MAX_LINE_BYTES: usize = 1024;
/// After this long without a line, the game is saved and a stop is noticed.
const PAUSE: Duration = Duration::from_millis(100);

/// Plays until the game is over, the player quits or the input ends.
pub fn play(
    session: &mut Session,
    coach: &mut Coach,
    keys: Keys,
    autosave: &mut Autosave<'_>,
    input: impl Read + Send + 'static,
    print: impl Fn(&str) -> Result<()>,
    harness: &Harness,
) -> Result<()> {
    let say = |text: &str| print(&format!("{text}\n"));
    let show = |session: &Session| say(&session.turn().board().grid_with_score(session.turn().score()));
    let moves = Move::ALL.map(|direction| format!("{} ({direction})", keys.letter(direction))).join(", ");
    let help = format!("Type {moves}, hint, undo or quit, and press Enter.");
    let lines = read_ahead(lines(input))?;

    say(&help)?;
    coach.task().iter().try_for_each(|task| say(task))?;
    show(session)?;
    while !coach.is_over(session) && !harness.context.stop.is_requested() {
        let line = match lines.recv_timeout(PAUSE) {
            Ok(line) => line.trim().to_lowercase(),
            Err(RecvTimeoutError::Disconnected) => break,
            Err(RecvTimeoutError::Timeout) => {
                autosave.save(session)?;
                continue;
            }
        };
        let had_won = session.is_won();
        match (line.as_str(), direction(&line, keys)) {
            (_, Some(direction)) if coach.play(session, direction)? => {
                coach.comment().iter().try_for_each(|comment| say(comment))?;
                show(session)?;
            }
            (_, Some(direction)) => say(&format!("That is an illegal move: nothing can move {direction}."))?,
            ("", _) => {}
            ("quit" | "exit" | "q", _) => break,
            ("help" | "?", _) => say(&help)?,
            ("undo", _) if coach.undo(session) => show(session)?,
            ("undo", _) => say("There is no move to undo.")?,
            ("hint", _) => {
                let board = session.turn().board();
                let analysis = coach.hint(board)?;
                print(&arena2048_report::analysis(&analysis, coach.judge(board)))?;
            }
            _ => say(&format!("Unknown key {}. {help}", quoted(&line)))?,
        }
        if session.is_won() && !had_won && !session.is_over() && coach.task().is_none() {
            say(&format!("{} Play on, or quit.", session.verdict()))?;
        }
    }
    say(&format!("{}{}", if session.is_over() { "Game over. " } else { "" }, coach.verdict(session)))?;
    harness.context.stop.check()
}

/// The move that a line names, by its whole name or by its key.
fn direction(line: &str, keys: Keys) -> Option<Move> {
    let by_name = Move::ALL.into_iter().find(|direction| direction.name() == line);
    by_name.or_else(|| keys.direction(line.parse().ok()?))
}

fn lines(input: impl Read + Send) -> impl Iterator<Item = String> + Send {
    let mut input = BufReader::new(input);
    let mut line = Vec::new();
    std::iter::from_fn(move || {
        let mut ending = read_line(&mut input, &mut line, MAX_LINE_BYTES).ok()?;
        let text = (!line.is_empty()).then(|| decode_line(&line).into_owned());
        while ending == Ending::TooLong {
            ending = read_line(&mut input, &mut line, MAX_LINE_BYTES).ok()?;
        }
        text
    })
    .flat_map(|text| text.split('\r').map(String::from).collect::<Vec<_>>())
}
