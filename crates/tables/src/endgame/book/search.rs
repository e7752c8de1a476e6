//! Plays from a book, and searches from the boards that it lacks until it is back in the book.
//!
//! Where the book has one of the moves, another must be *proved* better: a line of play that does not come back
//! counts as lost. Any guess there would sooner or later lure the player away from a good move. Only where the book
//! has none of the moves does a deeper search count such a line by a guess.
//!
//! Most boards that the book lacks follow a bad move. The search drops one as soon as its spawns so far show that
//! it cannot beat the best so far (Ballard's Star1), which mostly takes one spawn.

use std::borrow::Cow;
use std::sync::Arc;

use arena2048_core::{Move, Position};
use arena2048_search::{MoveValues, Unit};
use rustc_hash::FxHashMap;

use crate::endgame::book::file::Book;
use crate::endgame::game::{Afterstate, Endgame, Outcome};
use crate::endgame::masked::MaskedBoard;
use crate::endgame::probe::Probe;
use crate::endgame::value::{Value, WON, mean, probability};

/// The spawns that a search looks at where the book has one of the moves, as it does 99 times in 100.
const DEPTH_TO_PROVE: u32 = 2;
/// Those from which the other moves' values are then estimated.
const DEPTH_TO_ESTIMATE: u32 = 4;
/// Those where the book has none of the moves.
const DEPTH_TO_RETURN: u32 = 6;
/// What the common and the rare tile count towards those.
const SPAWN_COSTS: [u32; 2] = [1, 2];
/// With this many empty cells, a spawn counts one more. Such a board is safe, and has many spawns.
const MANY_CELLS: u32 = 4;
/// A guess is out of this many tenths of the best value in sight. A search goes wherever its guesses are too high,
/// so they must rather be too low.
const TENTHS_TO_GUESS: Value = 8;
/// A game makes its goal within this many layers after the one whose tiles add up to it.
const LAYERS_TO_MERGE: usize = 16;

/// One thread's player. Its answer for a board never depends on an earlier one.
pub struct BookSearch {
    book: Arc<Book>,
    /// What the current search has found out.
    seen: FxHashMap<MaskedBoard, Seen>,
}

#[derive(Clone, Copy)]
enum Seen {
    InBook(Value),
    Lacking,
    Searched { depth: u32, value: Value, is_exact: bool },
}

impl BookSearch {
    /// Plays from this book.
    pub fn new(book: Arc<Book>) -> Self {
        Self { book, seen: FxHashMap::default() }
    }

    /// Its book.
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// What the values of a board's moves mean. For a smaller goal than the book's own, they only rank them.
    pub fn unit_on(&self, board: &Position) -> Unit {
        let is_own = |endgame: Cow<Endgame>| endgame.goal() == self.book.endgame().goal();
        if self.book.endgame_on(board).is_some_and(is_own) { Unit::Probability } else { Unit::None }
    }

    /// Each move's value for the goal of [`Probe::endgame_on`]. `None` if the board does not fit.
    pub fn move_values(&mut self, board: &Position) -> Option<MoveValues> {
        let endgame = self.book.endgame_on(board)?;
        let (moves, outcomes): (Vec<Move>, Vec<Outcome>) = endgame.first_outcomes(board).unzip();
        let mut values = [None; 4];
        for (direction, value) in
            moves.into_iter().zip(Tree::new(&self.book, &endgame, &mut self.seen).values(&outcomes))
        {
            values[direction as usize] = values[direction as usize].max(Some(value));
        }
        Some(values.map(|value| value.map(probability)))
    }

    /// The first of the moves with the highest of those values, unless all are 0. It is much quicker to find.
    pub fn choose(&mut self, board: &Position) -> Option<Move> {
        self.best(board).map(|(choice, _)| choice)
    }

    /// That move, and its value.
    pub fn best(&mut self, board: &Position) -> Option<(Move, f64)> {
        let endgame = self.book.endgame_on(board)?;
        let (moves, outcomes): (Vec<Move>, Vec<Outcome>) = endgame.first_outcomes(board).unzip();
        let (index, value) = Tree::new(&self.book, &endgame, &mut self.seen).choose(&outcomes)?;
        Some((moves[index], probability(value)))
    }

    /// The same among these pushes, for this goal.
    pub(crate) fn choose_among(&mut self, endgame: &Endgame, outcomes: &[Outcome]) -> Option<usize> {
        Tree::new(&self.book, endgame, &mut self.seen).choose(outcomes).map(|(index, _)| index)
    }
}

/// How a search counts a board at its end that the book lacks.
#[derive(Clone, Copy)]
enum Guess {
    Lost,
    /// As the book's guess for such a board, if the best in sight has this value.
    Below(Value),
}

/// One search. `floor` is the value that a board must beat to matter. A result that is no higher is only an
/// upper bound, and any other is exact.
struct Tree<'a> {
    book: &'a Book,
    endgame: &'a Endgame,
    /// The book's value that counts as a win: for a smaller goal, the highest that a game has on making it.
    certainty: Value,
    guess: Guess,
    seen: &'a mut FxHashMap<MaskedBoard, Seen>,
}

impl<'a> Tree<'a> {
    fn new(book: &'a Book, endgame: &'a Endgame, seen: &'a mut FxHashMap<MaskedBoard, Seen>) -> Self {
        // Clearing takes as long as the map is large, so one hard move must not slow all that follow.
        seen.clear();
        seen.shrink_to(256);
        let is_own_goal = endgame.goal() == book.endgame().goal();
        let certainty =
            if is_own_goal { WON } else { book.ceiling(goal_layer(endgame) + LAYERS_TO_MERGE).max(1) };
        Self { book, endgame, certainty, guess: Guess::Lost, seen }
    }

    /// The best value that needs no search, and the depth for the others.
    fn prepare(&mut self, outcomes: &[Outcome]) -> (Value, u32) {
        let known = outcomes.iter().filter_map(|&outcome| self.known(outcome)).max().unwrap_or(0);
        if known > 0 {
            return (known, DEPTH_TO_PROVE);
        }
        let layer =
            outcomes.iter().find_map(|outcome| outcome.goes_on()).map_or(0, |after| after.board.layer());
        self.guess = Guess::Below(scaled(self.book.ceiling(layer), self.certainty));
        (0, DEPTH_TO_RETURN)
    }

    fn values(&mut self, outcomes: &[Outcome]) -> Vec<Value> {
        let (known, depth) = self.prepare(outcomes);
        let mut values: Vec<Value> = outcomes.iter().map(|&outcome| self.value(outcome, depth, 0)).collect();
        if known > 0 {
            // What was proved of the other moves is far too low to show.
            self.seen.retain(|_, seen| !matches!(seen, Seen::Searched { .. }));
            self.guess = Guess::Below(known);
            for (value, &outcome) in values.iter_mut().zip(outcomes).filter(|(value, _)| **value < known) {
                *value = self.value(outcome, DEPTH_TO_ESTIMATE, 0).min(known - 1);
            }
        }
        values
    }

    fn choose(&mut self, outcomes: &[Outcome]) -> Option<(usize, Value)> {
        let (known, depth) = self.prepare(outcomes);
        let (mut choice, mut floor) = (None, known.saturating_sub(1));
        for (index, &outcome) in outcomes.iter().enumerate() {
            let value = self.value(outcome, depth, floor);
            if value > floor {
                (choice, floor) = (Some(index), value);
            }
        }
        Some((choice?, floor))
    }

    /// The value of a push that needs no search.
    fn known(&mut self, outcome: Outcome) -> Option<Value> {
        match outcome.value(|after| Err(self.look_up(after))) {
            Ok(value) | Err(Seen::InBook(value)) => Some(value),
            Err(_) => None,
        }
    }

    fn look_up(&mut self, after: Afterstate) -> Seen {
        let (book, certainty) = (self.book, self.certainty);
        let probe = || book.get(after).map_or(Seen::Lacking, |value| Seen::InBook(scaled(value, certainty)));
        *self.seen.entry(after.board).or_insert_with(probe)
    }

    fn value(&mut self, outcome: Outcome, depth: u32, floor: Value) -> Value {
        let after = match outcome {
            Outcome::Lost => return 0,
            Outcome::Won => return WON,
            Outcome::GoesOn(after) => after,
        };
        match self.look_up(after) {
            Seen::InBook(value) => value,
            Seen::Searched { depth: same, value, is_exact }
                if same == depth && (is_exact || value <= floor) =>
            {
                value
            }
            _ if depth == 0 => match self.guess {
                Guess::Lost => 0,
                Guess::Below(whole) => self
                    .book
                    .guess(after, whole.min(self.ceiling(after.board.layer())) / 10 * TENTHS_TO_GUESS),
            },
            _ => {
                let value = self.mean_over_spawns(after.board, depth, floor);
                self.seen.insert(after.board, Seen::Searched { depth, value, is_exact: value > floor });
                value
            }
        }
    }

    fn mean_over_spawns(&mut self, after: MaskedBoard, depth: u32, floor: Value) -> Value {
        let (cells, chances) = (after.empty_cells(), self.endgame.chances());
        let weights = [chances.common(), chances.rare()].map(u64::from);
        let ceiling = self.ceiling(after.layer() + 2 * depth as usize);
        // The sums start as if every spawn were as good as can be, and fall as the spawns are searched.
        let mut sums = [u64::from(cells) * u64::from(ceiling); 2];
        let to_beat = (u64::from(floor) + 1) * u64::from(cells * chances.total());
        for (rarity, cost) in SPAWN_COSTS.into_iter().enumerate().filter(|&(rarity, _)| weights[rarity] > 0) {
            for spawned in after.spawns(rarity) {
                let Some(spare) = (sums[0] * weights[0] + sums[1] * weights[1]).checked_sub(to_beat) else {
                    return mean(sums, cells, chances);
                };
                let floor = u64::from(ceiling).saturating_sub(spare / weights[rarity] + 1) as Value;
                let best = self.best_push(
                    spawned,
                    depth.saturating_sub(cost + u32::from(cells >= MANY_CELLS)),
                    floor,
                );
                sums[rarity] -= u64::from(ceiling.saturating_sub(best));
            }
        }
        mean(sums, cells, chances)
    }

    fn best_push(&mut self, board: MaskedBoard, depth: u32, floor: Value) -> Value {
        let endgame = self.endgame;
        // The known pushes come first, since they raise the floor for the others.
        let (mut best, mut unknown, mut count) = (0, [Outcome::Lost; 4], 0);
        for outcome in endgame.outcomes(board) {
            match self.known(outcome) {
                Some(value) => best = best.max(value),
                None => (unknown[count], count) = (outcome, count + 1),
            }
        }
        unknown[..count]
            .iter()
            .fold(best, |best, &outcome| best.max(self.value(outcome, depth, floor.max(best))))
    }

    /// No board of this layer or an earlier one is worth more.
    fn ceiling(&self, layer: usize) -> Value {
        if layer >= goal_layer(self.endgame) { WON } else { scaled(self.book.ceiling(layer), self.certainty) }
    }
}

/// The first layer in which the goal can be made.
fn goal_layer(endgame: &Endgame) -> usize {
    endgame.goal().tile() as usize / 2
}

fn scaled(value: Value, certainty: Value) -> Value {
    (u64::from(value) * u64::from(WON) / u64::from(certainty)).min(WON.into()) as Value
}
