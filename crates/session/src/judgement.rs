//! Who judges a move in a review.

use arena2048_agents::recommended::{BY_ENDGAME_TABLE, CHECKING_AGENT, PERFECT, QUICKEST_JUDGE, is_solvable};
use arena2048_agents::{Advisors, Analysis, Analyzer, IN_BROWSER};
use arena2048_core::{Bitboard, Board, Move, Position, Result, Rules};

/// As a share of the best move's value.
const NEGLIGIBLE_LOSS: f64 = 0.001;

/// A judge's view of the board that a move was played on.
#[derive(Clone, Debug)]
pub struct Judgement {
    /// The agent's text.
    pub judge: String,
    /// What it thinks of each move.
    pub analysis: Analysis,
    /// Whether a mistake may be listed without a deeper check.
    pub is_final: bool,
}

impl Judgement {
    /// The judgement of the analyzer's chosen agent. Without one, that of perfect play where it is at hand,
    /// and else a quick one.
    pub fn first(
        analyzer: &Analyzer,
        board: &Position,
        played: Move,
        advisors: &mut Advisors,
    ) -> Result<Self> {
        if analyzer.chosen_agent().is_some() {
            return Ok(Self { is_final: true, ..Self::quick(analyzer, board, advisors)? });
        }
        if let Some(judgement) = Self::perfect(analyzer, board, advisors)? {
            return Ok(judgement);
        }
        if let Some(judgement) = Self::by_endgame_table(analyzer, board, played, advisors)? {
            return Ok(judgement);
        }
        match Self::if_clearly_good(analyzer, board, played, advisors)? {
            Some(judgement) => Ok(judgement),
            None => Self::quick(analyzer, board, advisors),
        }
    }

    /// The judgement of the agent that gives hints.
    pub fn quick(analyzer: &Analyzer, board: &Position, advisors: &mut Advisors) -> Result<Self> {
        let analysis = analyzer.analyze(board, advisors)?;
        Ok(Self { judge: analyzer.agent_for(board).into(), analysis, is_final: false })
    }

    /// The judgement that checks a quick one, in the same unit.
    pub(crate) fn deeper(analyzer: &Analyzer, board: &Position, advisors: &mut Advisors) -> Result<Self> {
        let judge = CHECKING_AGENT;
        let analysis = analyzer.analyze_with(judge, board, advisors)?;
        Ok(Self { judge: judge.into(), analysis, is_final: true })
    }

    /// The judgement of the champion's fastest level, if it finds that the move loses next to nothing. It mostly
    /// does, and on a person's boards the next level takes seven times as long.
    fn if_clearly_good(
        analyzer: &Analyzer,
        board: &Position,
        played: Move,
        advisors: &mut Advisors,
    ) -> Result<Option<Self>> {
        // With the largest tile out of its corner, that level overlooks large mistakes.
        let is_tidy =
            || [0, 3, 12, 15].iter().any(|&corner| board.codes().all(|code| code <= board.code(corner)));
        if !Bitboard::suits(board.rules(), board.size()) || !is_tidy() {
            return Ok(None);
        }
        let judge = QUICKEST_JUDGE;
        let analysis = analyzer.analyze_with(judge, board, advisors)?;
        let values = analysis.value(played).zip(analysis.best_value());
        let is_good = values.is_some_and(|(value, best)| best - value <= NEGLIGIBLE_LOSS * best);
        Ok(is_good.then(|| Self { judge: judge.into(), analysis, is_final: false }))
    }

    fn perfect(analyzer: &Analyzer, board: &Position, advisors: &mut Advisors) -> Result<Option<Self>> {
        if !is_solvable(board.rules(), board.size()) || is_beyond_any_game(board) {
            return Ok(None);
        }
        let analysis = attempt(PERFECT, analyzer, board, advisors)?;
        Ok(analysis.map(|analysis| Self { judge: PERFECT.into(), analysis, is_final: true }))
    }

    /// The judgement of a table that fits and is built, in the champion's unit, so that all losses compare.
    fn by_endgame_table(
        analyzer: &Analyzer,
        board: &Position,
        played: Move,
        advisors: &mut Advisors,
    ) -> Result<Option<Self>> {
        if IN_BROWSER || !Bitboard::suits(board.rules(), board.size()) {
            return Ok(None);
        }
        let table = analyzer
            .coverage_of(BY_ENDGAME_TABLE, board)?
            .and_then(|coverage| coverage.table_for(board).ok());
        let Some(table) = table.filter(|table| table.unbuilt(analyzer.chances()) == Ok(None)) else {
            return Ok(None);
        };
        // A table gives no chance to a move that leaves its formation, though that may be a good one.
        let keeps_formation = |analysis: &Analysis| analysis.value(played).is_some_and(|chance| chance > 0.0);
        let Some(mut analysis) =
            attempt(BY_ENDGAME_TABLE, analyzer, board, advisors)?.filter(keeps_formation)
        else {
            return Ok(None);
        };

        // The champion says what is at stake, and the table how much of that each move keeps.
        let at_stake = analyzer.analyze(board, advisors)?;
        let Some((points, best)) = at_stake.best_value().zip(analysis.best_value()) else { return Ok(None) };
        for candidate in analysis.moves.iter_mut().flatten() {
            candidate.value = candidate.value.map(|chance| chance / best * points);
        }
        let analysis = Analysis { unit: at_stake.unit, table: None, ..analysis };
        Ok(Some(Self { judge: format!("{BY_ENDGAME_TABLE}:{table}"), analysis, is_final: true }))
    }
}

/// `None` if a table cannot answer, as when memory is short. The next judge then takes over, and is named.
fn attempt(
    agent: &str,
    analyzer: &Analyzer,
    board: &Position,
    advisors: &mut Advisors,
) -> Result<Option<Analysis>> {
    let analysis = analyzer.analyze_with(agent, board, advisors).ok();
    advisors.stop().check()?;
    Ok(analysis)
}

/// Whether the tiles add up to more than a game from an empty board can hold. Each such board is slow to solve.
fn is_beyond_any_game(board: &Position) -> bool {
    board.rules() == Rules::Doubling && board.tiles().sum::<u64>() >= 4 << board.size().cells()
}
