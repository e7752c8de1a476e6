//! The game that a table solves: make the goal while the large tiles keep their formation.

use std::fmt;

use arena2048_core::text::counted;
use arena2048_core::{Bitboard, Board, Move, Position, Result, Rules, Size, SpawnChances, refuse};
use arena2048_search::SearchBoard;

use crate::endgame::formation::Formation;
use crate::endgame::goal::Goal;
use crate::endgame::mask::Mask;
use crate::endgame::masked::MaskedBoard;
use crate::endgame::numbering::fillings_by_sum;
use crate::endgame::place::{Place, smallest_large_tile};
use crate::endgame::symmetry::Symmetry;
use crate::endgame::value::{Value, WON, mean};

/// The most boards that may fit a formation. About a tenth of them get into a table, so this is some
/// 300 GB on disk.
const MAX_BOARDS: u64 = 1 << 40;

/// A formation with a goal, and the place for that.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Endgame {
    /// In its standard form.
    formation: Formation,
    goal: Goal,
    place: Mask,
    chances: SpawnChances,
    /// Every mask in every orientation, sorted.
    placements: Vec<Placement>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Placement {
    /// Where the large tiles are on the real board.
    mask: Mask,
    /// Turns that board so that they cover a mask of the formation.
    symmetry: Symmetry,
    /// The index of that mask.
    index: usize,
    /// The cells of the real board that lie beside the goal's place.
    beside_place: Mask,
}

/// An afterstate on which the game goes on, in the orientation of the formation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Afterstate {
    pub board: MaskedBoard,
    /// The index of its mask.
    pub mask: usize,
}

/// What a push leads to.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Outcome {
    Lost,
    Won,
    GoesOn(Afterstate),
}

impl Outcome {
    #[inline]
    pub fn goes_on(self) -> Option<Afterstate> {
        self.value(Err).err()
    }

    /// `value_of` is asked only if the game goes on.
    #[inline]
    pub fn value<E>(self, value_of: impl FnOnce(Afterstate) -> Result<Value, E>) -> Result<Value, E> {
        match self {
            Self::Lost => Ok(0),
            Self::Won => Ok(WON),
            Self::GoesOn(after) => value_of(after),
        }
    }
}

impl Endgame {
    /// Refuses a formation that is too open to solve, and a place that does not suit it.
    pub fn new(formation: &Formation, goal: Goal, place: Place, chances: SpawnChances) -> Result<Self> {
        let place = place.cells(formation)?;
        let turned = Symmetry::all().map(|symmetry| (formation.turned(symmetry), place.turned(symmetry)));
        let (formation, place) = turned.min().expect("there are eight");
        let mut placements = Vec::new();
        for (index, mask) in formation.masks().iter().enumerate() {
            placements.extend(Symmetry::all().map(|symmetry| Placement {
                mask: mask.turned(symmetry.inverse()),
                symmetry,
                index,
                beside_place: place.neighbors().turned(symmetry.inverse()),
            }));
        }
        placements.sort_by_key(|placement| placement.mask);
        let endgame = Self { formation, goal, place, chances, placements };

        // A board's number within its layer has 32 bits.
        let layers = fillings_by_sum(endgame.formation.free_cells(), goal);
        let boards = endgame.boards();
        if boards > MAX_BOARDS || layers.iter().any(|&size| size > u32::MAX.into()) {
            refuse!(
                "{endgame} is too open to solve: its {} can be filled in {:.0e} ways; add large tiles, or \
                 lower the goal",
                counted(endgame.formation.free_cells(), "free cell"),
                boards as f64
            );
        }
        Ok(endgame)
    }

    /// Refuses any game but the one that has endgame tables.
    pub fn check_game(rules: Rules, size: Size) -> Result<()> {
        if !Bitboard::suits(rules, size) {
            refuse!("endgame tables are for 4x4 under the 2048 rules, not {size} under {rules}");
        }
        Ok(())
    }

    /// The formation, in its standard form.
    pub fn formation(&self) -> &Formation {
        &self.formation
    }

    /// The tile to make.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// Where it must be made, in the orientation of [`formation`](Self::formation).
    pub fn place(&self) -> Place {
        Place::of_cells(self.place, &self.formation)
    }

    pub(crate) fn place_cells(&self) -> Mask {
        self.place
    }

    /// The number of boards that fit, in one orientation.
    pub(crate) fn boards(&self) -> u64 {
        let fillings = u64::from(self.goal.code()).pow(self.formation.free_cells() as u32);
        fillings.saturating_mul(self.formation.masks().len() as u64)
    }

    /// The same game for a goal that is no larger.
    pub(crate) fn with_goal(&self, goal: Goal) -> Self {
        Self { goal, ..self.clone() }
    }

    /// The chance of the rare tile.
    pub fn chances(&self) -> SpawnChances {
        self.chances
    }

    /// Whether the large tiles of a 4x4 board cover one of the masks, in any orientation.
    #[inline]
    pub(crate) fn fits(&self, board: &Position) -> bool {
        let mask = MaskedBoard::new(board, self.goal).mask();
        self.placements.binary_search_by_key(&mask, |placement| placement.mask).is_ok()
    }

    /// Refuses a board that does not fit, and says why.
    pub fn check_fit(&self, board: &Position) -> Result<()> {
        Self::check_game(board.rules(), board.size())?;
        if self.fits(board) {
            return Ok(());
        }
        let mask = MaskedBoard::new(board, self.goal).mask();
        let needed = 16 - self.formation.free_cells();
        let goal = self.goal;
        if mask.large_tiles() != needed {
            let found = counted(mask.large_tiles(), "tile");
            refuse!("{board} does not fit {self}: it has {found} of {goal} or more, and needs {needed}");
        }
        refuse!(
            "{board} does not fit {self}: its tiles of {goal} or more lie as {mask}, which no turn or mirror image mends"
        )
    }

    /// The orientations in which a board fits. Where some of them have the goal's place beside the smallest
    /// large tile, only those count, since that is where the new tile is needed.
    #[inline]
    fn placements_of(&self, mask: Mask, board: &impl Board) -> impl Iterator<Item = &Placement> {
        let first = self.placements.partition_point(|placement| placement.mask < mask);
        let count = self.placements[first..].iter().take_while(|placement| placement.mask == mask).count();
        let fitting = &self.placements[first..first + count];
        let twin = (count > 1 && self.place != Mask::ALL)
            .then(|| smallest_large_tile(board, self.goal))
            .filter(|&twin| fitting.iter().any(|placement| placement.beside_place.overlaps(twin)));
        fitting.iter().filter(move |placement| twin.is_none_or(|twin| placement.beside_place.overlaps(twin)))
    }

    /// An afterstate of a real game, in each orientation in which it fits.
    #[inline]
    pub(crate) fn orientations(&self, after: &impl SearchBoard) -> impl Iterator<Item = Afterstate> {
        let masked = MaskedBoard::of(after, self.goal);
        self.placements_of(masked.mask(), after).map(move |placement| Afterstate {
            board: masked.turned(placement.symmetry),
            mask: placement.index,
        })
    }

    /// Whether an afterstate of a real game has the formation, and besides that the goal in its place.
    pub(crate) fn is_won(&self, after: &impl SearchBoard) -> bool {
        let large = MaskedBoard::of(after, self.goal).mask();
        let goals = after.codes().enumerate().filter(|&(_, code)| code == self.goal.code());
        goals.map(|(cell, _)| Mask::of_cell(cell)).any(|cell| {
            let mut fitting = self.placements_of(large.without(cell), after);
            fitting.any(|placement| self.place.overlaps(cell.turned(placement.symmetry)))
        })
    }

    /// What each push of a real board leads to, in each orientation in which the board fits.
    pub(crate) fn first_outcomes(&self, board: &Position) -> impl Iterator<Item = (Move, Outcome)> {
        let masked = MaskedBoard::new(board, self.goal);
        let pushes =
            Move::ALL.into_iter().filter_map(move |direction| Some((direction, masked.push(direction)?)));
        pushes.flat_map(move |(direction, after)| {
            let fitting = self.placements_of(masked.mask(), board);
            fitting.map(move |placement| (direction, self.outcome(after.turned(placement.symmetry))))
        })
    }

    /// Whether a move on a board that fits wins or loses at once. `None` if the game goes on.
    pub fn is_won_by(&self, board: &Position, played: Move) -> Option<bool> {
        let outcomes = || self.first_outcomes(board).filter(|&(direction, _)| direction == played);
        let is_won = outcomes().any(|(_, outcome)| matches!(outcome, Outcome::Won));
        (is_won || outcomes().all(|(_, outcome)| outcome.goes_on().is_none())).then_some(is_won)
    }

    /// Each move's value on a board that fits, in the best of the orientations that do. `value_of` is
    /// asked for the afterstates on which the game goes on.
    pub(crate) fn move_values<E>(
        &self,
        board: &Position,
        mut value_of: impl FnMut(Afterstate) -> Result<Value, E>,
    ) -> Result<[Option<Value>; 4], E> {
        let mut values = [None; 4];
        for (direction, outcome) in self.first_outcomes(board) {
            values[direction as usize] = values[direction as usize].max(Some(outcome.value(&mut value_of)?));
        }
        Ok(values)
    }

    /// What each push leads to, on a board in the orientation of the formation.
    #[inline]
    pub(crate) fn outcomes(&self, board: MaskedBoard) -> impl Iterator<Item = Outcome> {
        Move::ALL
            .into_iter()
            .filter_map(move |direction| board.push(direction))
            .map(|after| self.outcome(after))
    }

    /// The mean over an afterstate's spawns of the best push's value.
    pub(crate) fn look_ahead<E>(
        &self,
        after: Afterstate,
        mut value_of: impl FnMut(Afterstate) -> Result<Value, E>,
    ) -> Result<Value, E> {
        let mut sums = [0; 2];
        for (rarity, sum) in sums.iter_mut().enumerate() {
            for spawned in after.board.spawns(rarity) {
                let mut best = 0;
                for outcome in self.outcomes(spawned) {
                    best = best.max(outcome.value(&mut value_of)?);
                }
                *sum += u64::from(best);
            }
        }
        Ok(mean(sums, after.board.empty_cells(), self.chances))
    }

    /// The rules of the game: what becomes of a push that leaves this board.
    #[inline]
    fn outcome(&self, after: MaskedBoard) -> Outcome {
        let goals = Mask(after.cells_holding(self.goal.code()));
        match self.formation.masks().binary_search(&after.mask()) {
            Ok(mask) if goals.0 == 0 => Outcome::GoesOn(Afterstate { board: after, mask }),
            Ok(_) if goals.without(self.place).0 == 0 => Outcome::Won,
            _ => Outcome::Lost,
        }
    }

    /// Says which game a file is for.
    pub(crate) fn description(&self) -> String {
        let start = format!("{} {} {}", self.formation, self.goal, self.chances);
        if self.place == Mask::ALL { start } else { format!("{start} {}", self.place) }
    }

    /// The way back from a [`description`](Self::description).
    pub(crate) fn described(bytes: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(bytes).ok()?.split(' ');
        let formation = words.next()?.parse().ok()?;
        let goal = Goal::new(words.next()?.parse().ok()?).ok()?;
        let chances = words.next()?.parse().ok()?;
        let place = words.next().map_or(Ok(Place::Anywhere), str::parse).ok()?;
        Self::new(&formation, goal, place, chances).ok()
    }
}

impl fmt::Display for Endgame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.formation.masks() {
            [first, others @ ..] if others.len() > 2 && self.formation.known_name().is_none() => {
                write!(f, "{first} and {} more masks", others.len())?
            }
            _ => f.write_str(&self.formation.name())?,
        }
        write!(f, " with the goal {}", self.goal)?;
        match self.place() {
            Place::Anywhere => {}
            Place::Block => f.write_str(" in the block's sixth cell")?,
            place => write!(f, " at {place}")?,
        }
        if self.chances.is_usual() { Ok(()) } else { write!(f, " at a rare chance of {}", self.chances) }
    }
}
