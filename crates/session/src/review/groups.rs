//! Sorts moves into groups, to find where a player goes wrong.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::{AddAssign, RangeInclusive};

use arena2048_core::text::grouped;
use arena2048_core::{Board, Move, Position};
use serde::Serialize;

use super::judged_move::JudgedMove;

/// Tile sums under this are one group. Each later group ends at twice the sum of the last.
const FIRST_SUM: u64 = 64;
/// What happens to the largest tile, by the number of its group.
const CORNER_GROUPS: [&str; 3] = ["holds its corner", "leaves its corner", "is in no corner"];

/// What moves are grouped by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Feature {
    /// The sum of the board's tiles, which tells the stage of the game.
    TileSum,
    /// The number of its empty cells.
    EmptyCells,
    /// Whether the largest tile is in a corner, before the move and after it.
    Corner,
    /// The direction.
    Move,
}

impl Feature {
    pub(super) const ALL: [Self; 4] = [Self::TileSum, Self::EmptyCells, Self::Corner, Self::Move];

    /// The number of a move's group.
    fn of(self, JudgedMove { board, played, .. }: &JudgedMove) -> u32 {
        match self {
            Self::TileSum => {
                (board.tiles().sum::<u64>() / FIRST_SUM).checked_ilog2().map_or(0, |log| log + 1)
            }
            Self::EmptyCells => board.empty_cells().len() as u32,
            Self::Corner if !holds_a_corner(board) => 2,
            Self::Corner => u32::from(!holds_a_corner(&board.pushed(*played).after)),
            Self::Move => *played as u32,
        }
    }

    /// Whether its groups lie on a scale, so that neighbours can be taken together.
    pub(super) fn is_ordered(self) -> bool {
        matches!(self, Self::TileSum | Self::EmptyCells)
    }

    /// The name of these groups together.
    pub(super) fn name(self, groups: RangeInclusive<u32>) -> String {
        let (first, last) = groups.into_inner();
        match self {
            Self::TileSum => {
                let end_of = |group: u32| u128::from(FIRST_SUM) << group;
                format!(
                    "{} to {}",
                    grouped(first.checked_sub(1).map_or(0, end_of)),
                    grouped(end_of(last) - 1)
                )
            }
            Self::EmptyCells if first == last => first.to_string(),
            Self::EmptyCells => format!("{first} to {last}"),
            Self::Corner => CORNER_GROUPS[first as usize].into(),
            Self::Move => Move::ALL[first as usize].to_string(),
        }
    }
}

fn holds_a_corner(board: &Position) -> bool {
    let (cells, columns) = (board.size().cells(), board.size().columns());
    let is_largest = |&cell: &usize| board.rules().tile(board.code(cell)) == board.max_tile();
    [0, columns - 1, cells - columns, cells - 1].iter().any(is_largest)
}

/// Sums over the moves of a group.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub moves: u64,
    pub faults: u64,
    pub lost: f64,
    /// Of the square roots of the shares that they lose. The root keeps one blunder from outweighing a habit.
    pub error: f64,
    /// The same for moves that are picked at random. It says how much there was to get wrong.
    pub error_at_random: f64,
}

impl Totals {
    fn of(judged: &JudgedMove) -> Self {
        let errors = || judged.shares.iter().flatten().map(|share| share.sqrt());
        Self {
            moves: 1,
            faults: judged.verdict.grade.is_fault().into(),
            lost: judged.verdict.loss,
            error: judged.share().sqrt(),
            error_at_random: errors().sum::<f64>() / errors().count() as f64,
        }
    }
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.moves += other.moves;
        self.faults += other.faults;
        self.lost += other.lost;
        self.error += other.error;
        self.error_at_random += other.error_at_random;
    }
}

impl<'a> Sum<&'a Totals> for Totals {
    fn sum<I: Iterator<Item = &'a Totals>>(groups: I) -> Self {
        let mut sum = Self::default();
        groups.for_each(|&group| sum += group);
        sum
    }
}

/// One row of a review's tables.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Group {
    /// Its name.
    pub group: String,
    /// Its moves in all games.
    pub moves: u64,
    /// The inaccuracies, mistakes and blunders among them.
    pub faults: u64,
    /// Their part of what a game loses to mistakes.
    pub lost: f64,
}

/// For each feature, the totals of its groups by their numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct Groups([BTreeMap<u32, Totals>; Feature::ALL.len()]);

impl Groups {
    pub fn add(&mut self, judged: &JudgedMove) {
        let totals = Totals::of(judged);
        for feature in Feature::ALL {
            *self.0[feature as usize].entry(feature.of(judged)).or_default() += totals;
        }
    }

    pub fn by(&self, feature: Feature) -> &BTreeMap<u32, Totals> {
        &self.0[feature as usize]
    }

    /// `lost` turns the sum of a group's losses into its part of a game's whole loss.
    pub fn rows(&self, feature: Feature, lost: impl Fn(f64) -> f64) -> Vec<Group> {
        let row = |(&number, totals): (&u32, &Totals)| Group {
            group: feature.name(number..=number),
            moves: totals.moves,
            faults: totals.faults,
            lost: lost(totals.lost),
        };
        self.by(feature).iter().map(row).collect()
    }
}
