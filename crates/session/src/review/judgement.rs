//! Who judges a board in a review.

use arena2048_agents::recommended::{PERFECT, hint_agent, review_agent};
use arena2048_agents::{Advisors, Analysis, Analyzer, Decision};
use arena2048_core::{Board, Position, Result, refuse};
use arena2048_formats::Frame;
use arena2048_search::{MoveValues, Unit};

/// A judge's view of a board that has a move.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The agent's text.
    pub judge: String,
    /// What it thinks of each move. It has a best move, and every legal move has a value.
    pub analysis: Analysis,
    /// The luck of the spawn after the move that was played, if the judge measures that.
    pub luck: Option<f64>,
}

impl Judgement {
    /// That of perfect play, whose values these are.
    pub fn perfect(board: &Position, values: MoveValues) -> Self {
        let analysis = Analysis::of(board, Some(Decision::best_of(values, Unit::Points)));
        Self { judge: PERFECT.into(), analysis, luck: None }
    }

    /// The view of the analyzer's chosen agent, or else of the default judge.
    pub fn of(frame: &Frame, analyzer: &Analyzer, advisors: &mut Advisors) -> Result<Self> {
        let board = &frame.board;
        let judge = analyzer.chosen_agent().unwrap_or(review_agent(board));
        let analysis = analyzer.analyze_with(judge, board, advisors)?;
        if analysis.moves.iter().flatten().any(|candidate| candidate.value.is_none()) {
            refuse!(
                "this agent gives its moves no values, so it cannot review; use one that does, such as {}",
                hint_agent(board)
            );
        }
        let luck = frame.played.zip(frame.spawn).map(|(played, spawn)| {
            let after = board.pushed(played).after;
            analyzer.luck(judge, &after, &after.with_code(spawn.cell, spawn.code), advisors)
        });
        Ok(Self { judge: judge.into(), analysis, luck: luck.transpose()?.flatten() })
    }
}
