//! What a search counts a board as, if it has not come back to the book by its last move.

use std::sync::Arc;

use arena2048_core::{Key, Purpose, Result, Stop};

use crate::endgame::game::{Afterstate, Outcome};
use crate::endgame::on_demand::OnDemand;
use crate::endgame::probe::Probe;
use crate::endgame::table::Table;
use crate::endgame::value::{Value, from_stored};

/// Boards with this many empty cells or more are alike.
const MANY_EMPTY_CELLS: usize = 5;
/// A guess is a share of its layer's ceiling, out of this.
pub const WHOLE: u64 = u8::MAX as u64;
const WALKS: usize = 20_000;
/// A rarer kind counts as lost.
const MIN_SAMPLES: usize = 100;
const MOVES_A_WALK: usize = 4;

/// Boards of one kind have the same mask and as many empty cells.
#[inline]
pub fn kind_of(after: Afterstate) -> usize {
    after.mask * MANY_EMPTY_CELLS + (after.board.empty_cells() as usize).clamp(1, MANY_EMPTY_CELLS) - 1
}

pub fn kinds(masks: usize) -> usize {
    masks * MANY_EMPTY_CELLS
}

/// For each kind, the lower quartile of the boards that a few random moves lead to from these.
pub fn measure(table: &Arc<Table>, boards: &[Afterstate], ceilings: &[u16], stop: &Stop) -> Result<Vec<u8>> {
    let endgame = table.endgame();
    let mut values = OnDemand::new(table.clone());
    let mut random = Key::new(0, Purpose::Spawns).stream(0);
    let mut shares = vec![Vec::new(); kinds(endgame.formation().masks().len())];
    for &start in boards.iter().step_by(boards.len() / WALKS + 1) {
        let mut after = start;
        for _ in 0..MOVES_A_WALK {
            let (code, place) = endgame.chances().draw(random.word(), after.board.empty_cells() as usize);
            let spawned = after.board.spawns(usize::from(code - 1)).nth(place).into_iter();
            let next: Vec<_> =
                spawned.flat_map(|board| endgame.outcomes(board)).filter_map(Outcome::goes_on).collect();
            let Some(&next) = next.get(random.below(next.len() as u32) as usize) else { break };
            after = next;
            let ceiling: Value = from_stored(*ceilings.get(after.board.layer()).unwrap_or(&u16::MAX).max(&1));
            let value = values.value(Outcome::GoesOn(after), stop)?.min(ceiling);
            shares[kind_of(after)].push((u64::from(value) * WHOLE / u64::from(ceiling)) as u8);
        }
    }
    let lower_quartile = |mut shares: Vec<u8>| {
        shares.sort_unstable();
        if shares.len() < MIN_SAMPLES { 0 } else { shares[shares.len() / 4] }
    };
    Ok(shares.into_iter().map(lower_quartile).collect())
}
