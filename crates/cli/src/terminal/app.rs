//! The state of the full-screen game, and what keys and time do to it.

use std::time::{Duration, Instant};

use arena2048_agents::Analysis;
use arena2048_core::{Error, Move, Result};
use arena2048_runner::Harness;
use arena2048_session::Session;
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use crate::terminal::coach::Coach;
use crate::terminal::keys::Keys;
use crate::terminal::rivals::Rivals;

/// Moves a second in autoplay.
const SPEEDS: [u32; 8] = [1, 2, 5, 10, 30, 100, 300, 1000];
const FIRST_SPEED: usize = 3;
pub const FRAME_TIME: Duration = Duration::from_millis(33);

pub struct App<'a> {
    pub session: &'a mut Session,
    pub coach: &'a mut Coach,
    pub keys: Keys,
    pub shows_hints: bool,
    /// The last analysis, which may be of an earlier board.
    pub hint: Option<Analysis>,
    /// While autoplay is on: when it makes its next move.
    pub next_autoplay: Option<Instant>,
    pub rivals: Option<Rivals>,
    pub message: &'static str,
    pub wants_to_leave: bool,
    /// An index into `SPEEDS`.
    speed: usize,
    is_saving: bool,
    harness: &'a Harness,
}

impl<'a> App<'a> {
    pub fn new(
        session: &'a mut Session,
        coach: &'a mut Coach,
        keys: Keys,
        is_saving: bool,
        harness: &'a Harness,
    ) -> Self {
        Self {
            session,
            coach,
            keys,
            shows_hints: false,
            hint: None,
            next_autoplay: None,
            rivals: None,
            message: "",
            wants_to_leave: false,
            speed: FIRST_SPEED,
            is_saving,
            harness,
        }
    }

    pub fn moves_per_second(&self) -> u32 {
        SPEEDS[self.speed]
    }

    pub fn press(&mut self, key: KeyEvent) -> Result<()> {
        self.message = "";
        let direction = match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => {
                return Err(Error::interrupted());
            }
            KeyCode::Up => Some(Move::Up),
            KeyCode::Right => Some(Move::Right),
            KeyCode::Down => Some(Move::Down),
            KeyCode::Left => Some(Move::Left),
            code => code.as_char().and_then(|letter| self.keys.direction(letter)),
        };
        if let Some(direction) = direction {
            self.next_autoplay = None;
            self.message = if self.coach.play(self.session, direction)? || self.coach.is_over(self.session) {
                ""
            } else {
                "Nothing can move that way."
            };
            return Ok(());
        }
        match key.code {
            KeyCode::Esc | KeyCode::Char('q') => self.wants_to_leave = true,
            KeyCode::Backspace | KeyCode::Char('b') => {
                self.next_autoplay = None;
                self.message = if self.coach.undo(self.session) { "" } else { "There is no move to undo." };
            }
            KeyCode::Char('h' | '?') => self.shows_hints = !self.shows_hints,
            KeyCode::Char(' ') => self.next_autoplay = self.next_autoplay.is_none().then(Instant::now),
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Char('n') if self.is_saving => self.message = "That would replace your save.",
            KeyCode::Char('n') => {
                self.coach.begin(self.session, self.session.turn().game().wrapping_add(1))?;
                self.rivals = None;
            }
            _ => {}
        }
        Ok(())
    }

    /// Does what is due before the next frame.
    pub fn advance(&mut self) -> Result<()> {
        self.harness.context.stop.check()?;
        self.autoplay()?;
        if self.shows_hints && !self.coach.is_over(self.session) {
            self.analysis()?;
        }
        if self.session.is_over() && self.coach.task().is_none() {
            self.rivals.get_or_insert_with(|| Rivals::start(self.session, self.harness)).collect();
        }
        Ok(())
    }

    /// Plays the moves that are due, for at most one frame's time.
    fn autoplay(&mut self) -> Result<()> {
        let now = Instant::now();
        while let Some(due) = self.next_autoplay.filter(|&due| due <= now && now.elapsed() < FRAME_TIME) {
            let best = if self.coach.is_over(self.session) { None } else { self.analysis()?.best };
            let Some(best) = best else {
                self.next_autoplay = None;
                break;
            };
            self.coach.play(self.session, best)?;
            // An agent that is slower than the speed does not build up a debt of moves.
            let is_behind = now.duration_since(due) > 3 * FRAME_TIME;
            let played_at = if is_behind { now } else { due };
            self.next_autoplay = Some(played_at + Duration::from_secs(1) / self.moves_per_second());
        }
        Ok(())
    }

    /// The analysis of the current board.
    fn analysis(&mut self) -> Result<&Analysis> {
        let board = self.session.turn().board();
        let analysis = match self.hint.take() {
            Some(hint) if hint.board == *board => hint,
            _ => self.coach.hint(board)?,
        };
        Ok(self.hint.insert(analysis))
    }
}
