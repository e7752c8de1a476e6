//! Replays, and their reviews.

use std::num::NonZeroUsize;

use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::{Board, Error, Result};
use arena2048_formats::{Frame, ReadReplay, read_replay};
use arena2048_session::{Judgement, Review};
use lru::LruCache;
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::{Value, json};

use crate::agents::Agents;
use crate::games::check_length;
use crate::supervisor::Supervisor;
use crate::wording::error_message;

const OPEN_REVIEWS: NonZeroUsize = NonZeroUsize::new(4).unwrap();
/// As many as `replay --review` lists.
const LISTED_MISTAKES: usize = 10;
/// Each of these takes a few tenths of a second.
const MOVES_PER_CALL: usize = 1000;
const CHECKS_PER_CALL: usize = 10;

#[derive(Serialize)]
struct ShownReplay {
    rules: String,
    rare_chance: String,
    frames: Vec<Frame>,
    fault: Option<String>,
}

/// The answer is written without a tree of `Value`s, which would take far more memory than the text.
pub fn replay(file: &[u8]) -> Result<String> {
    let ReadReplay { replay, fault } = read(file)?;
    let frames: Vec<_> = replay.frames().collect();
    let shown = ShownReplay {
        rules: frames[0].board.rules().to_string(),
        rare_chance: replay.chances().to_string(),
        frames,
        fault: fault.map(error_message),
    };
    serde_json::to_string(&shown).map_err(|error| Error::failed(error.to_string()))
}

fn read(file: &[u8]) -> Result<ReadReplay> {
    let read = read_replay(file)?;
    check_length(read.replay.moves() as u64)?;
    Ok(read)
}

/// Unfinished reviews, by their files.
pub struct Reviews(Mutex<LruCache<Vec<u8>, GameReview>>);

impl Reviews {
    pub fn new() -> Self {
        Self(LruCache::new(OPEN_REVIEWS).into())
    }

    /// Does a part of a file's review. The answer has `review` once it is done.
    pub fn go_on(&self, file: &[u8], agents: &Agents, supervisor: &impl Supervisor) -> Result<Value> {
        let open = self.0.lock().pop(file);
        let mut game = match open {
            Some(game) => game,
            None => GameReview::new(file, agents)?,
        };
        let context = agents.new_context();
        let is_done = supervisor.run(&context.stop, None, || game.go_on(&mut Advisors::new(&context)))??;
        let answer = json!({ "judged": game.judged(), "review": is_done.then(|| game.result()) });
        if !is_done {
            self.0.lock().put(file.to_vec(), game);
        }
        Ok(answer)
    }
}

struct GameReview {
    frames: Vec<Frame>,
    analyzer: Analyzer,
    review: Review,
}

impl GameReview {
    fn new(file: &[u8], agents: &Agents) -> Result<Self> {
        let replay = read(file)?.replay;
        Ok(Self {
            frames: replay.frames().collect(),
            analyzer: agents.analyzer(None, replay.chances()),
            review: Review::new(LISTED_MISTAKES).keeping_all(),
        })
    }

    fn judged(&self) -> usize {
        self.review.accuracy().moves as usize
    }

    /// Returns whether the review is done.
    fn go_on(&mut self, advisors: &mut Advisors) -> Result<bool> {
        for (frame, number) in self.frames.iter().zip(1..).skip(self.judged()).take(MOVES_PER_CALL) {
            let Some(played) = frame.played else { break };
            let judgement = Judgement::first(&self.analyzer, &frame.board, played, advisors)?;
            self.review.add(number, played, &judgement)?;
        }
        if self.frames[self.judged()].played.is_some() {
            return Ok(false);
        }
        for _ in 0..CHECKS_PER_CALL {
            if !self.review.check_next(&self.analyzer, advisors)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn result(&self) -> Value {
        let losses = self.review.kept_mistakes().iter().map(|mistake| {
            json!({ "move": mistake.number, "best": mistake.best, "loss": mistake.loss, "judge": mistake.judge })
        });
        json!({
            "mistakes": self.review.mistakes(),
            "unit": self.review.unit(),
            "accuracy": self.review.accuracy(),
            "judges": self.review.judges(),
            "losses": losses.collect::<Value>(),
        })
    }
}
