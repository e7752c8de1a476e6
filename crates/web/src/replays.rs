//! Replays, and their reviews.

use std::num::NonZeroUsize;

use arena2048_agents::recommended::{PERFECT, in_plain_words, is_solvable, review_agent};
use arena2048_agents::{Advisors, Analyzer};
use arena2048_core::{Board, Error, Position, Result};
use arena2048_formats::{Frame, ReadReplay, read_replay};
use arena2048_session::review::{Judgement, Review, Verdict};
use arena2048_tables::small::{GameSolver, Problem};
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
/// They take a few tenths of a second.
const BOARDS_PER_CALL: usize = 1000;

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
        let answer = json!({ "progress": game.progress(), "review": is_done.then(|| game.result()) });
        if !is_done {
            self.0.lock().put(file.to_vec(), game);
        }
        Ok(answer)
    }
}

struct GameReview {
    frames: Vec<Frame>,
    analyzer: Analyzer,
    /// It takes the place of perfect play's table, where that is too large.
    solver: Option<GameSolver>,
    review: Review,
    /// The number of frames that the review has taken.
    judged: usize,
    verdicts: Vec<Verdict>,
}

impl GameReview {
    fn new(file: &[u8], agents: &Agents) -> Result<Self> {
        let replay = read(file)?.replay;
        let mut review = Review::new(LISTED_MISTAKES);
        review.begin_game(None);
        let frames: Vec<Frame> = replay.frames().collect();
        let boards = frames.iter().map(|frame| frame.board);
        let solved: Vec<Position> = boards.filter(|board| frames.len() > 1 && lacks_a_table(board)).collect();
        let solver = solved.first().map(|first| {
            GameSolver::new(
                Problem { rules: first.rules(), size: first.size(), chances: replay.chances() },
                &solved,
            )
        });
        let analyzer = agents.analyzer(None, replay.chances());
        Ok(Self { frames, analyzer, solver: solver.transpose()?, review, judged: 0, verdicts: Vec::new() })
    }

    /// From 0 to 1.
    fn progress(&self) -> f64 {
        self.solver.as_ref().map_or(self.judged as f64 / self.frames.len() as f64, GameSolver::progress)
    }

    /// Returns whether the review is done.
    fn go_on(&mut self, advisors: &mut Advisors) -> Result<bool> {
        if let Some(solver) = self.solver.as_mut().filter(|solver| solver.progress() < 1.0) {
            solver.step();
            return Ok(false);
        }
        for frame in self.frames.iter().skip(self.judged).take(BOARDS_PER_CALL) {
            let judgement = self.judgement(frame, advisors)?;
            self.judged += 1;
            let judged = self.review.add(self.judged as u64, frame, judgement.as_ref());
            self.verdicts.extend(judged.map(|judged| judged.verdict));
        }
        Ok(self.judged == self.frames.len())
    }

    fn judgement(&self, frame: &Frame, advisors: &mut Advisors) -> Result<Option<Judgement>> {
        let board = &frame.board;
        match &self.solver {
            // A game without a move needs no judge, whose files may have to be fetched.
            _ if !board.can_move() || self.frames.len() == 1 => Ok(None),
            Some(solver) if lacks_a_table(board) => Ok(Some(Judgement::perfect(board, solver.values(board)))),
            _ => Judgement::of(frame, &self.analyzer, advisors).map(Some),
        }
    }

    fn result(&self) -> Value {
        let summary = self.review.summary();
        json!({ "judge": summary.judges.first().map(|judge| in_plain_words(judge)), "summary": summary, "verdicts": self.verdicts })
    }
}

fn lacks_a_table(board: &Position) -> bool {
    review_agent(board) == PERFECT && !is_solvable(board.rules(), board.size())
}
