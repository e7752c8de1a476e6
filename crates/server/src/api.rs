//! What the page may ask for. `docs/formats.md` lists the calls.

use arena2048_core::text::{Setting, Wording, message_of, printable, quoted};
use arena2048_core::{Error, Result, refuse};
use arena2048_runner::Harness;
use arena2048_session::Session;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::analyses::{Analyses, replay};
use crate::cancel::Cancellation;
use crate::games::Games;

pub struct Api {
    first: Session,
    games: Games,
    analyses: Analyses,
}

impl Api {
    pub fn new(first: Session, harness: &Harness) -> Self {
        Self { games: Games::new(harness), analyses: Analyses::new(first.setup(), harness), first }
    }

    /// The JSON that answers a call.
    pub fn call(&self, name: &str, body: &[u8], cancellation: &Cancellation) -> Result<String> {
        // The request may have waited for a thread for longer than its client did.
        cancellation.check()?;
        let answer = match name {
            "first" => self.games.open(self.first.clone()),
            "new" => self.games.start(&parse(body)?)?,
            "load" => self.games.open(Session::load(body)?),
            "move" => self.games.play(&parse(body)?, cancellation)?,
            "undo" => self.games.undo(&parse(body)?)?,
            // The page saves this answer as it is.
            "save" => return self.games.save(&parse(body)?),
            "analyze" => self.analyses.analyze(&parse(body)?, cancellation)?,
            "review" => self.analyses.review(&parse(body)?, cancellation)?,
            "replay" => replay(body)?,
            _ => refuse!("there is no call {}", quoted(name)),
        };
        Ok(answer.to_string())
    }
}

fn parse<T: DeserializeOwned>(body: &[u8]) -> Result<T> {
    let malformed = |error: serde_json::Error| {
        Error::input(format!("the request is malformed: {}", printable(&error.to_string())))
    };
    serde_json::from_slice(body).map_err(malformed)
}

/// The JSON that answers a call that failed.
pub fn error_answer(error: Error) -> String {
    json!({ "error": OnThePage.word(&message_of(error)) }).to_string()
}

/// The page has no flags, so a setting is named in plain words.
struct OnThePage;

impl Wording for OnThePage {
    fn setting(&self, setting: &Setting) -> String {
        let name = setting.name.replace('_', " ");
        match &setting.value {
            Some(value) => format!("the {name} “{value}”"),
            None => format!("the “{name}” setting"),
        }
    }
}
