//! Plays a book against its table.

use std::sync::Arc;

use arena2048_core::{Key, Position, Purpose, Result, Stop};
use rayon::prelude::*;

use crate::endgame::book::file::Book;
use crate::endgame::book::search::BookSearch;
use crate::endgame::game::Outcome;
use crate::endgame::on_demand::OnDemand;
use crate::endgame::probe::Probe;
use crate::endgame::table::Table;
use crate::endgame::value::{Value, probability};

/// One game that a book played, as its table judges it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Trial {
    /// The table's chance on the start board.
    pub chance: f64,
    /// The sum of what each move gave away. Its mean over games is how much less often the book wins.
    pub loss: f64,
    /// The moves played.
    pub moves: u64,
    /// Those whose afterstate is in the book.
    pub known_moves: u64,
}

/// Plays these many games from the start boards in turn. The table has the book's formation, and its goal or a
/// smaller one.
pub fn play_trials(
    book: &Arc<Book>,
    table: &Arc<Table>,
    starts: &[Position],
    games: u64,
    seed: u64,
    stop: &Stop,
) -> Result<Vec<Trial>> {
    let endgame = table.endgame();
    starts.iter().try_for_each(|start| endgame.check_fit(start))?;
    let play = |(search, values): &mut (BookSearch, OnDemand), game: u64| {
        let mut spawns = Key::new(seed, Purpose::Spawns).stream(game);
        let start = &starts[(game % starts.len() as u64) as usize];
        let mut outcomes: Vec<Outcome> = endgame.first_outcomes(start).map(|(_, outcome)| outcome).collect();
        let mut trial = Trial::default();
        loop {
            let exact = outcomes
                .iter()
                .map(|&outcome| values.value(outcome, stop))
                .collect::<Result<Vec<Value>>>()?;
            let best = exact.iter().copied().fold(0, Value::max);
            if trial.moves == 0 {
                trial.chance = probability(best);
            }
            let choice = search.choose_among(endgame, &outcomes);
            trial.loss += probability(best - choice.map_or(0, |index| exact[index]));
            let Some(Outcome::GoesOn(after)) = choice.map(|index| outcomes[index]) else {
                return stop.check().map(|()| trial);
            };
            trial.moves += 1;
            trial.known_moves += u64::from(book.get(after).is_some());
            let (code, place) = endgame.chances().draw(spawns.word(), after.board.empty_cells() as usize);
            let spawned = after.board.spawns(usize::from(code - 1)).nth(place);
            outcomes = spawned.into_iter().flat_map(|board| endgame.outcomes(board)).collect();
        }
    };
    let players = || (BookSearch::new(book.clone()), OnDemand::new(table.clone()));
    (0..games).into_par_iter().map_init(players, play).collect()
}
