//! Plays games in one group of lanes, or bit-sliced in eight groups at once, which takes half the operations.

use super::lanes::{Lanes, STEPS};
use super::{Finished, Playouts, Start};
use crate::policy::Policy;
use crate::sliced::{GROUPS, Nibbles, SlicedBoards};
use crate::vector::Vector;

/// With fewer games for each lane, slicing loses more to the wait for the longest game than it gains.
const MIN_GAMES_PER_LANE: usize = 4;
/// Sixteen tiles of this code and a block's spawns add up to less than 65536, so no code outgrows four bits.
const MAX_SLICED_CODE: u8 = 11;

#[inline(always)]
pub fn play<V: Vector, const STOPS: bool>(
    settings: &Playouts,
    mut starts: impl Iterator<Item = Start>,
    mut finish: impl FnMut(Finished<'_>),
) {
    // Sliced boards count neither points nor merges.
    let slices = !STOPS
        && !matches!(settings.policy, Policy::Greedy(_))
        && starts.size_hint().0 >= MIN_GAMES_PER_LANE * GROUPS * V::LANES;
    let mut groups = Vec::new();
    for _ in 0..if slices { GROUPS } else { 1 } {
        groups.push(Lanes::<V>::new(settings));
    }
    loop {
        for lanes in &mut groups {
            lanes.refill(&mut starts, &mut finish);
        }
        // A group is idle only once there are no more games to start.
        groups.retain(Lanes::is_busy);
        if groups.is_empty() {
            return;
        }
        let mut fits_slices = slices;
        for lanes in &mut groups {
            lanes.begin_block();
            fits_slices = fits_slices && lanes.boards.has_no_code_over(MAX_SLICED_CODE);
        }
        if let Some(groups) = groups.first_chunk_mut().filter(|_| fits_slices) {
            play_sliced_block(groups);
        } else {
            for lanes in &mut groups {
                lanes.play_block::<STOPS>();
            }
        }
        for lanes in &mut groups {
            lanes.end_block();
        }
    }
}

/// As [`Lanes::play_block`]. Moves and spawns are still drawn in byte lanes, since that takes multiplications.
#[inline(always)]
fn play_sliced_block<V: Vector>(groups: &mut [Lanes<'_, V>; GROUPS]) {
    let mut boards = SlicedBoards::empty();
    boards.load(groups.each_ref().map(|lanes| &lanes.boards));
    let [mut moves, mut places, mut codes] = [[V::zero(); GROUPS]; 3];
    for step in 0..STEPS {
        for (group, &legal) in boards.legal_moves().bytes().iter().enumerate() {
            moves[group] = groups[group].choose(step, legal);
        }
        boards.push(Nibbles::of(moves));
        for (group, &tiles) in boards.tile_counts().bytes().iter().enumerate() {
            let spawns = groups[group].draw_spawns(step, V::splat(16).saturating_sub(tiles));
            (places[group], codes[group]) = (spawns.places, spawns.codes);
        }
        boards.spawn(Nibbles::of(places), Nibbles::of(codes));
    }
    boards.store(groups.each_mut().map(|lanes| &mut lanes.boards));
}
