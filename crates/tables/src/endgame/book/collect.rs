//! Makes a book: follows the table's own play from the start boards, and keeps the likeliest boards.
//!
//! No game is played. Each afterstate has the exact chance that a game comes to it, and hands that on to the
//! best move after each of its spawns. The chances are integers, so the threads' order changes nothing.

use std::cmp::Reverse;
use std::sync::Arc;

use arena2048_core::text::bytes;
use arena2048_core::{Position, Result, Rules, Size, Stop, WideBoard, refuse};
use arena2048_kernels::{News, Work};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::endgame::book::file::{Book, Entry, MAX_BYTES, encode};
use crate::endgame::book::guesses;
use crate::endgame::book::key::key;
use crate::endgame::game::{Afterstate, Endgame, Outcome};
use crate::endgame::on_demand::OnDemand;
use crate::endgame::probe::Probe;
use crate::endgame::table::Table;
use crate::endgame::value::{Value, to_stored};

/// The chance 1.
const ALL_GAMES: u64 = 1 << 44;
const MIN_BYTES: u64 = 10_000;
/// The afterstates that one thread follows at a time.
const CHUNK: usize = 1024;

/// An afterstate that the table's play comes to.
#[derive(Clone, Copy)]
struct Visit {
    after: Afterstate,
    value: Value,
    chance: u64,
}

/// A book of at most `size` bytes, for games from these boards. Its threads are those of the current rayon pool.
pub fn make(table: &Arc<Table>, starts: &[Position], size: u64, work: &Work) -> Result<Book> {
    check_size(size)?;
    // Mostly, more boards have this chance than the book has room for.
    let mut least_chance = ALL_GAMES / size / 4;
    let mut found = 0;
    loop {
        let visits = follow(table, starts, least_chance, work)?;
        let are_all_found = std::mem::replace(&mut found, visits.len()) == visits.len();
        let book = keep_likeliest(table, visits, size, &work.stop)?;
        if book.boards() < found || are_all_found {
            return Ok(book);
        }
        least_chance = (least_chance / 16).max(1);
    }
}

/// The book of as many of these afterstates as fit its size.
fn keep_likeliest(table: &Arc<Table>, mut visits: Vec<Visit>, size: u64, stop: &Stop) -> Result<Book> {
    let endgame = table.endgame();
    visits.par_sort_unstable_by_key(|visit| (Reverse(visit.chance), visit.after));

    let mut ceilings = Vec::new();
    for visit in &visits {
        let layer = visit.after.board.layer();
        ceilings.resize(ceilings.len().max(layer + 1), 0);
        ceilings[layer] = ceilings[layer].max(to_stored(visit.value));
    }
    (1..ceilings.len()).for_each(|layer| ceilings[layer] = ceilings[layer].max(ceilings[layer - 1]));

    let likeliest: Vec<Afterstate> = visits.iter().take(size as usize / 8).map(|visit| visit.after).collect();
    let guesses = guesses::measure(table, &likeliest, &ceilings, stop)?;

    // No board takes less than a byte.
    let entry = |visit: &Visit| Entry { key: key(endgame, visit.after), stored: to_stored(visit.value) };
    let mut ranked: Vec<(Entry, usize)> = visits.iter().map(entry).zip(0..size as usize).collect();
    ranked.par_sort_unstable_by_key(|(entry, _)| entry.key);
    let mut count = ranked.len();
    loop {
        stop.check()?;
        let entries: Vec<Entry> =
            ranked.iter().filter(|&&(_, rank)| rank < count).map(|&(entry, _)| entry).collect();
        let file = encode(endgame, &ceilings, &guesses, &entries);
        if file.len() as u64 <= size {
            return Book::trusted(file.into());
        }
        // Fewer boards take a little more room each, so this comes down to the size from above.
        count = (count as u64 * (size - size / 1000) / file.len() as u64) as usize;
    }
}

/// The boards with the large tiles on the first mask, and two 2s.
pub fn plain_starts(endgame: &Endgame) -> Vec<Position> {
    let free = endgame.formation().masks()[0].free_cells();
    let start = |twos: [usize; 2]| {
        let large = |cell: usize| endgame.goal().code() + 16 - cell as u8;
        let code = |cell| if free.contains(&cell) { u8::from(twos.contains(&cell)) } else { large(cell) };
        WideBoard::new(Rules::Doubling, Size::FOUR_BY_FOUR, (0..16).map(code)).into()
    };
    free.iter()
        .enumerate()
        .flat_map(|(index, &one)| free[..index].iter().map(move |&other| [one, other]))
        .map(start)
        .collect()
}

/// Refuses a size that no book can have.
pub fn check_size(size: u64) -> Result<()> {
    if !(MIN_BYTES..=MAX_BYTES).contains(&size) {
        refuse!("a book cannot take {}; give a size from 10 kB to 50 MB, such as 2MB", bytes(size));
    }
    Ok(())
}

/// Every afterstate whose chance is at least `least`, as far as such afterstates lead to it.
fn follow(table: &Arc<Table>, starts: &[Position], least: u64, work: &Work) -> Result<Vec<Visit>> {
    let endgame = table.endgame();
    let mut layers: Vec<FxHashMap<Afterstate, Visit>> = Vec::new();
    let mut values = OnDemand::new(table.clone());
    for start in starts {
        endgame.check_fit(start)?;
        let outcomes = endgame.first_outcomes(start).map(|(_, outcome)| outcome);
        add(&mut layers, best_move(outcomes, ALL_GAMES / starts.len() as u64, &mut values, &work.stop)?);
    }

    let weights = [endgame.chances().common(), endgame.chances().rare()].map(u128::from);
    let follow_some = |visits: &[Visit]| {
        let mut values = OnDemand::new(table.clone());
        let mut next = Vec::new();
        for Visit { after, chance, .. } in visits {
            let total = u128::from(after.board.empty_cells() * endgame.chances().total());
            for (rarity, weight) in weights.into_iter().enumerate() {
                let chance = (u128::from(*chance) * weight / total) as u64;
                for spawned in after.board.spawns(rarity) {
                    next.extend(best_move(endgame.outcomes(spawned), chance, &mut values, &work.stop)?);
                }
            }
        }
        work.stop.check().map(|()| next)
    };
    let mut all = Vec::new();
    let mut layer = 0;
    while let Some(found) = layers.get_mut(layer).map(std::mem::take) {
        let mut visits: Vec<Visit> = found.into_values().filter(|visit| visit.chance >= least).collect();
        // Boards that are alike lead to the same parts of the table.
        visits.sort_unstable_by_key(|visit| visit.after);
        let next = visits.par_chunks(CHUNK).map(follow_some).collect::<Result<Vec<_>>>()?;
        add(&mut layers, next.into_iter().flatten());
        all.extend(visits);
        layer += 1;
        work.report(News::Status(&format!(
            "making the book: at a sum of {}, of about {}",
            2 * layer,
            endgame.goal()
        )));
    }
    Ok(all)
}

/// The best of these pushes, if the game goes on after it with some hope. The first wins a tie, as it does in play.
fn best_move(
    outcomes: impl Iterator<Item = Outcome>,
    chance: u64,
    values: &mut OnDemand,
    stop: &Stop,
) -> Result<Option<Visit>> {
    let (mut best, mut value) = (Outcome::Lost, 0);
    for outcome in outcomes {
        let other = values.value(outcome, stop)?;
        if other > value {
            (best, value) = (outcome, other);
        }
    }
    Ok(best.goes_on().map(|after| Visit { after, value, chance }))
}

fn add(layers: &mut Vec<FxHashMap<Afterstate, Visit>>, visits: impl IntoIterator<Item = Visit>) {
    for visit in visits {
        let layer = visit.after.board.layer();
        layers.resize_with(layers.len().max(layer + 1), FxHashMap::default);
        layers[layer].entry(visit.after).or_insert(Visit { chance: 0, ..visit }).chance += visit.chance;
    }
}
