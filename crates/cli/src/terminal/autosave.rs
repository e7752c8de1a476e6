use std::path::Path;

use arena2048_core::Result;
use arena2048_session::Session;
use arena2048_storage::write_atomically;

/// Keeps a game in a file, if one was asked for.
pub struct Autosave<'a> {
    path: Option<&'a Path>,
    saved: Option<String>,
}

impl<'a> Autosave<'a> {
    /// With `None`, it never writes.
    pub fn new(path: Option<&'a Path>) -> Self {
        Self { path, saved: None }
    }

    pub(crate) fn is_on(&self) -> bool {
        self.path.is_some()
    }

    /// Writes the game, unless the file already has it.
    pub fn save(&mut self, session: &Session) -> Result<()> {
        let Some(path) = self.path else { return Ok(()) };
        let text = session.save();
        if self.saved.as_ref() != Some(&text) {
            write_atomically(path, |output| output.write_all(text.as_bytes()))?;
            self.saved = Some(text);
        }
        Ok(())
    }
}
