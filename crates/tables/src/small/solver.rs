//! Finds the reachable boards layer by layer, and then their values from the last layer back.
//!
//! Each value is a sum in a fixed order, so threads change no digit.

use arena2048_core::{Error, Result, refuse};
use arena2048_kernels::News;
use rayon::prelude::*;

use crate::context::BuildContext;
use crate::small::objective::Objective;
use crate::small::packing::{Key, MAX_START_MASS, Packing};
use crate::small::problem::Problem;
use crate::small::sets::{Buckets, CHUNK, ValueMap};
use crate::small::table::ValueTable;
use crate::small::table_file::{Layer, TableFile};

const MAX_GOALS: usize = 32;
/// An estimate of a layer's working memory, for each afterstate in the two layers before it.
const WORKING_BYTES: usize = 160;
/// What each objective adds to [`WORKING_BYTES`].
const WORKING_BYTES_PER_OBJECTIVE: usize = 64;
/// The starts' probabilities add up to 1 only to within rounding, so a probability this near 1 is 1.
const ROUNDING_ERROR: f64 = 1e-14;

/// What perfect play achieves.
#[derive(Clone, Debug, PartialEq)]
pub struct Solution {
    /// The reachable boards after a spawn, dead ones included, up to symmetry.
    pub states: u64,
    /// The best expected score.
    pub expected_score: f64,
    /// For each goal, the best probability of a tile at least that large.
    pub reach: Vec<f64>,
}

impl Problem {
    /// Solves for the score and for each goal tile.
    pub fn solve(self, goals: &[u64], context: &BuildContext) -> Result<Solution> {
        if goals.len() > MAX_GOALS {
            refuse!("there are {} goals; give at most {MAX_GOALS}", goals.len());
        }
        let mut objectives = vec![Objective::Score];
        for &goal in goals {
            objectives.push(Objective::reaching(goal, self.rules)?);
        }
        let packing = Packing::new(self.rules, self.size, self.chances)?;
        let (layers, states) = reachable(&packing, objectives.len(), context)?;
        let values = value_layers(&packing, &objectives, layers, context, |_, _| ())?;
        Ok(Solution { states, expected_score: values[0], reach: values[1..].to_vec() })
    }

    /// Solves for one objective, and keeps every value.
    pub fn tabulate(self, objective: Objective, context: &BuildContext) -> Result<ValueTable> {
        let packing = Packing::new(self.rules, self.size, self.chances)?;
        let (layers, _) = reachable(&packing, 1, context)?;
        let mut kept = Vec::new();
        value_layers(&packing, &[objective], layers, context, |keys, values| {
            kept.push(Layer::sorted(keys, values))
        })?;
        kept.reverse();
        let file = TableFile::new(&packing, objective, kept)?;
        Ok(ValueTable::new(packing, objective, file))
    }
}

/// The boards of one mass: after a spawn, and after the push that follows.
#[derive(Default)]
pub struct Boards {
    pub states: Vec<Key>,
    pub afterstates: Vec<Key>,
}

/// The boards of each mass, and the number of states.
fn reachable(packing: &Packing, objectives: usize, context: &BuildContext) -> Result<(Vec<Boards>, u64)> {
    let starts = packing.starts();
    // No state has a mass of 0 or 1.
    let mut layers = vec![Boards::default(), Boards::default()];
    let mut state_count = 0;
    let mut key_count = 0;
    loop {
        // 1. A layer's states are starts, or spawns on the afterstates of the two layers before it.
        let mass = layers.len();
        let parent_count = layers[mass - 1].afterstates.len() + layers[mass - 2].afterstates.len();
        if mass > MAX_START_MASS && parent_count == 0 {
            return Ok((layers, state_count));
        }
        context.work.stop.check()?;

        // 2. Check that there is room to work on this layer, now and on the way back. A table's values need
        // no more, since they take the place of the states.
        let working_bytes = parent_count * (WORKING_BYTES + WORKING_BYTES_PER_OBJECTIVE * objectives);
        if (key_count * size_of::<Key>() + working_bytes) as u64 > context.memory_limit {
            return Err(over_memory_limit(packing, context.memory_limit, state_count));
        }

        // 3. List its boards.
        let starts: Vec<Key> =
            starts.iter().map(|&(key, _)| key).filter(|&key| packing.mass(key) == mass).collect();
        let layer = next_layer(packing, &starts, [1, 2].map(|back| &layers[mass - back].afterstates[..]));
        state_count += layer.states.len() as u64;
        key_count += layer.states.len() + layer.afterstates.len();
        layers.push(layer);
        context.work.report(News::Progress {
            task: "states",
            done: state_count,
            total: None,
            detail: "finding more",
        });
    }
}

/// The layer of these starts. `parents` are the afterstates whose mass is one less, and two less.
pub fn next_layer(packing: &Packing, starts: &[Key], parents: [&[Key]; 2]) -> Boards {
    let mut spawned = Buckets::of(starts, |start, found| found.add(start));
    for (code, _) in packing.possible_spawns() {
        spawned.extend(Buckets::of(parents[code as usize - 1], |after, found| {
            for cell in packing.empty_cells(after) {
                found.add(packing.canonical(after | (cell * code)));
            }
        }));
    }
    let states = Buckets::distinct(&spawned);
    let pushed = Buckets::of(&states, |state, found| packing.pushes(state, |after, _| found.add(after)));
    Boards { states, afterstates: Buckets::distinct(&pushed) }
}

fn over_memory_limit(packing: &Packing, memory_limit: u64, state_count: u64) -> Error {
    let Packing { rules, size, .. } = packing;
    let limit = memory_limit >> 20;
    let cause = format!(
        "{rules} on {size} needs more than the memory limit of {limit} MiB, after {state_count} states"
    );
    Error::failed(cause).advise("try a smaller board, or allow it more memory, also in `ulimit -v`")
}

/// Hands each layer's afterstates and their values to `keep`, the heaviest first, and returns the
/// values of a fresh game.
fn value_layers(
    packing: &Packing,
    objectives: &[Objective],
    mut layers: Vec<Boards>,
    context: &BuildContext,
    mut keep: impl FnMut(&[Key], &[f64]),
) -> Result<Vec<f64>> {
    let total = layers.iter().map(|layer| layer.afterstates.len() as u64).sum();
    let mut done = 0;
    let starts = packing.starts();
    let width = objectives.len();
    let mut fresh_game = vec![0.0; width];
    // The values of the states whose mass is one more, and two more, than the current layer's.
    let mut heavier = [ValueMap::new(&[], &[], width), ValueMap::new(&[], &[], width)];
    while let Some(layer) = layers.pop() {
        context.work.stop.check()?;
        let mass = layers.len();
        let (values, _) = value_layer(packing, objectives, &layer, &mut heavier);
        keep(&layer.afterstates, &values);

        // The starts in this layer add to the value of a fresh game.
        for &(start, probability) in starts.iter().filter(|&&(start, _)| packing.mass(start) == mass) {
            for (sum, value) in fresh_game.iter_mut().zip(heavier[0].rows(&[start])) {
                *sum += probability * value;
            }
        }
        done += layer.afterstates.len() as u64;
        context.work.report(News::Progress { task: "values", done, total: Some(total), detail: "" });
    }
    for (&objective, value) in objectives.iter().zip(&mut fresh_game) {
        if objective != Objective::Score && *value > 1.0 - ROUNDING_ERROR {
            *value = 1.0;
        }
    }
    Ok(fresh_game)
}

/// The values of a layer's afterstates, in their order and by key. `heavier` has those of the states in the next two
/// layers, and is moved on to begin with this one's.
pub fn value_layer(
    packing: &Packing,
    objectives: &[Objective],
    Boards { states, afterstates }: &Boards,
    heavier: &mut [ValueMap; 2],
) -> (Vec<f64>, ValueMap) {
    // An afterstate is worth the mean over its spawns.
    let width = objectives.len();
    let values = in_chunks(afterstates, width, |afterstates, values| {
        average_spawns(packing, heavier, afterstates, values)
    });
    let by_key = ValueMap::new(afterstates, &values, width);

    // A state is worth its best push.
    let of_states =
        in_chunks(states, width, |states, values| best_pushes(packing, objectives, &by_key, states, values));
    heavier.swap(0, 1);
    heavier[0] = ValueMap::new(states, &of_states, width);
    (values, by_key)
}

/// A row of values for each key, filled in on all threads.
fn in_chunks(keys: &[Key], width: usize, fill: impl Fn(&[Key], &mut [f64]) + Sync) -> Vec<f64> {
    let mut values = vec![0.0; keys.len() * width];
    keys.par_chunks(CHUNK)
        .zip(values.par_chunks_mut(CHUNK * width))
        .for_each(|(keys, values)| fill(keys, values));
    values
}

/// Fills each afterstate's row of `values` with the mean over its spawns. `heavier` holds the states
/// that the common and the rare spawn lead to.
fn average_spawns(packing: &Packing, heavier: &[ValueMap; 2], afterstates: &[Key], values: &mut [f64]) {
    // The states are listed first and looked up together. A state's parent is the index of its afterstate.
    let spawns: Vec<_> = packing.possible_spawns().collect();
    let mut parents = Vec::new();
    let mut spawned = [Vec::new(), Vec::new()];
    let mut empty_counts = vec![0.0; afterstates.len()];
    for (parent, &after) in afterstates.iter().enumerate() {
        for cell in packing.empty_cells(after) {
            parents.push(parent);
            empty_counts[parent] += 1.0;
            for &(code, _) in &spawns {
                spawned[code as usize - 1].push(packing.canonical(after | (cell * code)));
            }
        }
    }
    let common = heavier[0].rows(&spawned[0]);
    let rare = heavier[1].rows(&spawned[1]);

    let [(_, common_chance), (_, rare_chance)] = packing.spawn_chances();
    let width = values.len() / afterstates.len();
    for column in 0..width {
        for (row, parent) in parents.iter().enumerate() {
            let place = row * width + column;
            let sum = &mut values[parent * width + column];
            // A spawn that cannot happen has no states.
            *sum += common_chance * common.get(place).unwrap_or(&0.0);
            *sum += rare_chance * rare.get(place).unwrap_or(&0.0);
        }
        for (parent, empty_count) in empty_counts.iter().enumerate() {
            values[parent * width + column] /= empty_count;
        }
    }
}

/// Fills each state's row of `values` with the value of its best push.
fn best_pushes(
    packing: &Packing,
    objectives: &[Objective],
    afterstate_values: &ValueMap,
    states: &[Key],
    values: &mut [f64],
) {
    // The afterstates are listed first and looked up together. A push's parent is the index of its state.
    let mut pushes = Vec::new();
    let mut afterstates = Vec::new();
    for (parent, &state) in states.iter().enumerate() {
        packing.pushes(state, |after, points| {
            pushes.push((parent, points));
            afterstates.push(after);
        });
    }
    let rows = afterstate_values.rows(&afterstates);

    let width = objectives.len();
    for (column, objective) in objectives.iter().enumerate() {
        for (parent, &state) in states.iter().enumerate() {
            values[parent * width + column] = objective.terminal_value(packing, state);
        }
        for (row, &(parent, points)) in pushes.iter().enumerate() {
            let best = &mut values[parent * width + column];
            *best = best.max(objective.reward(points) + rows[row * width + column]);
        }
    }
}
