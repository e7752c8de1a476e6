//! The full-screen game.

use std::time::{Duration, Instant};

use arena2048_core::{Error, Result};
use arena2048_runner::Harness;
use arena2048_session::Session;
use ratatui::crossterm::event::{self, Event, KeyEventKind};

use crate::terminal::app::{App, FRAME_TIME};
use crate::terminal::autosave::Autosave;
use crate::terminal::coach::Coach;
use crate::terminal::keys::Keys;
use crate::terminal::view;

const SAVE_EVERY: Duration = Duration::from_secs(5);

/// Puts the terminal back on every way out. Ratatui sees to a panic.
struct RestoreTerminal;

impl Drop for RestoreTerminal {
    fn drop(&mut self) {
        let _ = ratatui::try_restore();
    }
}

/// Plays until the player leaves, and returns the last board and the verdict as text.
pub fn play(
    session: &mut Session,
    coach: &mut Coach,
    keys: Keys,
    autosave: &mut Autosave<'_>,
    harness: &Harness,
) -> Result<String> {
    let broken =
        |error: std::io::Error| Error::failed(format!("cannot use the terminal: {error}; try --line"));
    let _restore = RestoreTerminal;
    let mut terminal = ratatui::try_init().map_err(broken)?;
    let mut app = App::new(session, coach, keys, autosave.is_on(), harness);
    let mut last_save = Instant::now();
    while !app.wants_to_leave {
        app.advance()?;
        terminal.draw(|frame| view::draw(frame, &app)).map_err(broken)?;
        if last_save.elapsed() > SAVE_EVERY {
            autosave.save(app.session)?;
            last_save = Instant::now();
        }
        if event::poll(FRAME_TIME).map_err(broken)?
            && let Event::Key(key) = event::read().map_err(broken)?
            && key.kind != KeyEventKind::Release
        {
            app.press(key)?;
        }
    }
    let turn = app.session.turn();
    Ok(format!("{}\n{}\n", turn.board().grid_with_score(turn.score()), app.coach.verdict(app.session)))
}
