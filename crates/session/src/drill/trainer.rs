//! Answers for the boards of a drill, and grades its moves.

use arena2048_agents::tables::Library;
use arena2048_agents::{Advisors, Analysis, Analyzer, Decision, PlayContext};
use arena2048_core::{Board, Move, Position, Result, SpawnChances, Stop, Stream, WideBoard, refuse};
use arena2048_search::Unit;
use arena2048_tables::endgame::book::BookSearch;
use arena2048_tables::endgame::{Endgame, OnDemand, Probe};
use serde::{Deserialize, Serialize};

use super::Drill;
use crate::review::Grade;

/// What a trainer says of a board.
#[derive(Clone, Debug, Serialize)]
pub struct Answer {
    /// In a formation, the values are the chances of the goal.
    #[serde(flatten)]
    pub analysis: Analysis,
    /// The moves that a book lacks. A search has estimated their chances.
    pub searched: Vec<Move>,
    /// Whether no move can lead to the goal any more.
    pub is_lost: bool,
}

/// How a move ends a drill.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It makes the goal.
    Won,
    /// It moves the large tiles, or makes the goal in the wrong place.
    LeftTheFormation,
}

/// What a trainer says of a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Graded {
    /// The best move.
    pub best: Move,
    /// The share of that move's value which it keeps. The product of these is a drill's goodness of fit.
    pub kept: f64,
    /// It goes by the share that is not kept.
    pub grade: Grade,
    /// Whether a search has estimated either move's chance.
    pub is_searched: bool,
    /// `None` if the drill goes on.
    pub ending: Option<Ending>,
}

/// Which tile is to spawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum NextTile {
    /// One that is drawn, as in a game.
    Random,
    /// The one that leaves the highest value.
    Best,
    /// The one that leaves the lowest.
    Worst,
}

enum Source {
    Table(OnDemand),
    Book(BookSearch),
    Judge(Analyzer, Advisors),
}

/// One drill's trainer.
pub struct Trainer {
    pub(super) goal: u64,
    pub(super) endgame: Option<Endgame>,
    pub(super) chances: SpawnChances,
    source: Source,
    stop: Stop,
}

impl Trainer {
    /// The analyzer judges a drill without a formation.
    pub fn new(
        drill: &Drill,
        library: &dyn Library,
        analyzer: Analyzer,
        context: &PlayContext,
    ) -> Result<Self> {
        let endgame = drill.endgame()?;
        let chances = endgame.as_ref().map_or(analyzer.chances(), Endgame::chances);
        let source = match (&endgame, drill.book()) {
            (_, Some((_, file))) => Source::Book(BookSearch::new(library.book(file)?)),
            (Some(endgame), None) => Source::Table(OnDemand::new(library.table(endgame, &context.stop)?)),
            (None, None) => Source::Judge(analyzer, Advisors::new(context)),
        };
        Ok(Self { goal: drill.goal, endgame, chances, source, stop: context.stop.clone() })
    }

    /// What each move is worth. The board must fit the formation.
    pub fn answer(&mut self, board: &Position) -> Result<Answer> {
        self.endgame.iter().try_for_each(|endgame| endgame.check_fit(board))?;
        let by_chances = |chances: [Option<f64>; 4]| {
            let has_move = chances.iter().any(Option::is_some);
            Analysis::of(board, has_move.then(|| Decision::best_of(chances, Unit::Probability)))
        };
        let mut searched = Vec::new();
        let analysis = match &mut self.source {
            Source::Table(table) => by_chances(table.move_values(board, &self.stop)?),
            Source::Book(search) => {
                let chances = search.move_values(board).unwrap_or_default();
                let book = search.book();
                let lacks = |&direction: &Move| {
                    let after = WideBoard::copy_of(&board.pushed(direction).after);
                    book.endgame().is_won_by(board, direction).is_none() && book.probe(&after).is_none()
                };
                searched.extend(board.legal_moves().iter().filter(lacks));
                by_chances(chances)
            }
            Source::Judge(analyzer, advisors) => analyzer.analyze(board, advisors)?,
        };
        let is_lost = analysis.best.is_none() || self.endgame.is_some() && analysis.best_value() == Some(0.0);
        Ok(Answer { analysis, searched, is_lost })
    }

    /// Grades a move on the board of this answer.
    pub fn grade(&self, answer: &Answer, played: Move) -> Result<Graded> {
        let Answer { analysis, searched, .. } = answer;
        let (Some(_), Some(best)) = (analysis.board.push(played), analysis.best) else {
            refuse!("nothing can move {played}")
        };
        let values = analysis.value(played).unwrap_or_default() / analysis.best_value().unwrap_or_default();
        let kept = if values.is_finite() { values.clamp(0.0, 1.0) } else { 1.0 };
        let is_searched = searched.contains(&played) || searched.contains(&best);
        Ok(Graded {
            best,
            kept,
            grade: Grade::of(1.0 - kept),
            is_searched,
            ending: self.ending(&analysis.board, played),
        })
    }

    /// Whether a book gives its answers.
    pub fn is_by_book(&self) -> bool {
        matches!(self.source, Source::Book(_))
    }

    pub(super) fn ending(&self, board: &Position, played: Move) -> Option<Ending> {
        let is_won = match &self.endgame {
            None => (board.pushed(played).after.max_tile() >= self.goal).then_some(true),
            Some(endgame) => endgame.is_won_by(board, played),
        };
        is_won.map(|is_won| if is_won { Ending::Won } else { Ending::LeftTheFormation })
    }

    /// An afterstate with its next tile.
    pub fn spawned(&mut self, after: &Position, tile: NextTile, stream: &mut Stream) -> Result<Position> {
        let sign = match tile {
            NextTile::Random => return Ok(self.chances.spawned(after, stream.word())),
            NextTile::Best => 1.0,
            NextTile::Worst => -1.0,
        };
        let mut chosen = (f64::NEG_INFINITY, *after);
        for (code, _) in (1..).zip(self.chances.probabilities()).filter(|&(_, chance)| chance > 0.0) {
            for board in after.empty_cells().map(|cell| after.with_code(cell, code)) {
                let merit = sign * self.answer(&board)?.analysis.best_value().unwrap_or_default();
                if merit > chosen.0 {
                    chosen = (merit, board);
                }
            }
        }
        Ok(chosen.1)
    }
}
