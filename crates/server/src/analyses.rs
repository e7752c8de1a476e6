//! Hints, reviews and replays. None of them needs a game on the server.

use arena2048_core::{Board, Move, Position, Result, Setup, refuse};
use arena2048_formats::read_replay;
use arena2048_runner::{Harness, analysis};
use arena2048_session::{Advisors, Analysis, Analyzer, Mistake};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::cancel::{Cancellation, too_slow};

const MAX_REPLAY_MOVES: usize = 200_000;

#[derive(Deserialize)]
pub struct Boards {
    rules: String,
    rare_chance: Option<String>,
    boards: Vec<String>,
    #[serde(default)]
    played: Vec<Move>,
}

pub struct Analyses {
    harness: Harness,
    /// That of the first game, whose chances `analyzer` has.
    setup: Setup,
    analyzer: Analyzer,
}

impl Analyses {
    pub fn new(setup: &Setup, harness: &Harness) -> Self {
        Self {
            harness: harness.clone(),
            setup: *setup,
            analyzer: analysis::analyzer(None, setup.seed(), setup.chances(), harness),
        }
    }

    pub fn analyze(&self, request: &Boards, cancellation: &Cancellation) -> Result<Value> {
        Ok(json!(self.as_many_as_time_allows(request, cancellation)?))
    }

    pub fn review(&self, request: &Boards, cancellation: &Cancellation) -> Result<Value> {
        let mut verdicts = Vec::new();
        for (analysis, &played) in
            self.as_many_as_time_allows(request, cancellation)?.iter().zip(&request.played)
        {
            let mistake = Mistake::of(0, played, analysis)?;
            verdicts.push(mistake.map(|mistake| json!({ "best": mistake.best, "loss": mistake.loss })));
        }
        Ok(json!(verdicts))
    }

    fn as_many_as_time_allows(&self, request: &Boards, cancellation: &Cancellation) -> Result<Vec<Analysis>> {
        let rules = request.rules.parse()?;
        let chances = request.rare_chance.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let for_others = (chances != self.setup.chances())
            .then(|| analysis::analyzer(None, self.setup.seed(), chances, &self.harness));
        let analyzer = for_others.as_ref().unwrap_or(&self.analyzer);
        let context = self.harness.child_context();
        let mut advisors = Advisors::new(&context);
        let mut analyses = Vec::new();
        let outcome = cancellation.limit(&context.stop, || {
            for text in &request.boards {
                analyses.push(analyzer.analyze(&Position::parse(text, rules)?, &mut advisors)?);
            }
            Ok(())
        })?;
        match outcome {
            Err(error) if !context.stop.is_requested() => Err(error),
            Err(_) if analyses.is_empty() => Err(too_slow()),
            _ => Ok(analyses),
        }
    }
}

pub fn replay(file: &[u8]) -> Result<Value> {
    let read = read_replay(file)?;
    if read.replay.moves() > MAX_REPLAY_MOVES {
        refuse!("the page shows replays of up to {MAX_REPLAY_MOVES} moves; use `arena2048 replay`");
    }
    let frames: Vec<_> = read.replay.frames().collect();
    let rules = frames[0].board.rules().to_string();
    Ok(
        json!({ "rules": rules, "rare_chance": read.replay.chances().to_string(), "frames": frames, "fault": read.fault.map(|fault| fault.to_string()) }),
    )
}
