//! Finds the reachable boards layer by layer, and then their values from the last layer back.
//!
//! Each value is a sum in a fixed order, so threads change no digit.

use arena2048_core::{Error, Result, Stop, refuse};
use rayon::prelude::*;

use crate::packing::{Key, Packing, SPAWNS};
use crate::problem::Problem;
use crate::sets::{Buckets, CHUNK, Known};
use crate::table::{Layer, Objective, ValueTable};

const MAX_GOALS: usize = 32;

/// How far the work has come.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// This many states have been found so far.
    Found(u64),
    /// This many afterstates, of that many, have their values.
    Valued(u64, u64),
}

/// What bounds and follows the work, which runs on the current rayon pool.
pub struct SolveContext<'a> {
    /// The bytes that the tables may take.
    pub memory_limit: u64,
    /// Ends the work.
    pub stop: &'a Stop,
    /// Hears of each layer.
    pub progress: &'a (dyn Fn(Progress) + Sync),
}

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
    pub fn solve(self, goals: &[u64], context: &SolveContext<'_>) -> Result<Solution> {
        if goals.len() > MAX_GOALS {
            refuse!("there are {} goals; give at most {MAX_GOALS}", goals.len());
        }
        let objectives = goals.iter().map(|&goal| Objective::reaching(goal, self.rules));
        let objectives = [Ok(Objective::Score)].into_iter().chain(objectives).collect::<Result<Vec<_>>>()?;
        let packing = Packing::new(self.rules, self.size)?;
        let (layers, states) = reachable(&packing, objectives.len(), context)?;
        let values = value_layers(&packing, &objectives, layers, context, |_, _| ())?;
        Ok(Solution { states, expected_score: values[0], reach: values[1..].to_vec() })
    }

    /// Solves for one objective, and keeps every value.
    pub fn tabulate(self, objective: Objective, context: &SolveContext<'_>) -> Result<ValueTable> {
        let packing = Packing::new(self.rules, self.size)?;
        let (layers, _) = reachable(&packing, 1, context)?;
        let mut kept = Vec::new();
        value_layers(&packing, &[objective], layers, context, |keys, values| {
            kept.push(Layer::sorted(keys, values))
        })?;
        kept.reverse();
        Ok(ValueTable::new(packing, objective, kept))
    }
}

/// The boards of one mass: after a spawn, and after the push that follows.
#[derive(Default)]
struct Boards {
    states: Vec<Key>,
    afterstates: Vec<Key>,
}

/// The boards of each mass, and the number of states.
fn reachable(packing: &Packing, objectives: usize, context: &SolveContext<'_>) -> Result<(Vec<Boards>, u64)> {
    let (starts, mut layers) = (packing.starts(), vec![Boards::default(), Boards::default()]);
    let (mut found, mut kept) = (0, 0);
    while layers.len() <= 4 || layers.iter().rev().take(2).any(|layer| !layer.afterstates.is_empty()) {
        context.stop.check()?;
        let mass = layers.len();
        // Room for the work on this layer, now or on the way back. A table's values then take the
        // place of the states.
        let working = (layers[mass - 1].afterstates.len() + layers[mass - 2].afterstates.len())
            * (160 + 64 * objectives);
        if (kept * size_of::<Key>() + working) as u64 > context.memory_limit {
            let (rules, size, limit) = (packing.rules, packing.size, context.memory_limit >> 20);
            let cause = format!(
                "{rules} on {size} needs more than the memory limit of {limit} MiB, after {found} states"
            );
            return Err(Error::failed(cause).advise("try a smaller board"));
        }
        let starts: Vec<Key> =
            starts.iter().map(|&(key, _)| key).filter(|&key| packing.mass(key) == mass).collect();
        let mut spawned = Buckets::of(&starts, |start, found| found.add(start));
        for (code, _) in SPAWNS {
            spawned.extend(Buckets::of(&layers[mass - code as usize].afterstates, |after, found| {
                packing
                    .empty_cells(after)
                    .for_each(|cell| found.add(packing.canonical(after | (cell * code))));
            }));
        }
        let states = Buckets::distinct(&spawned);
        let afterstates = Buckets::distinct(&Buckets::of(&states, |state, found| {
            packing.pushes(state, |after, _| found.add(after))
        }));
        (found, kept) = (found + states.len() as u64, kept + states.len() + afterstates.len());
        layers.push(Boards { states, afterstates });
        (context.progress)(Progress::Found(found));
    }
    Ok((layers, found))
}

/// Hands each layer's afterstates and their values to `keep`, the heaviest first, and returns the
/// values of a fresh game.
fn value_layers(
    packing: &Packing,
    objectives: &[Objective],
    mut layers: Vec<Boards>,
    context: &SolveContext<'_>,
    mut keep: impl FnMut(&[Key], &[f64]),
) -> Result<Vec<f64>> {
    let (total, mut done) = (layers.iter().map(|layer| layer.afterstates.len() as u64).sum(), 0);
    let (starts, width) = (packing.starts(), objectives.len());
    let mut fresh = vec![0.0; width];
    let mut heavier = [(); 2].map(|()| Known::new(&[], &[], width));
    while let Some(Boards { states, afterstates }) = layers.pop() {
        context.stop.check()?;
        let values = in_chunks(&afterstates, width, |afterstates, values| {
            average_spawns(packing, &heavier, afterstates, values)
        });
        keep(&afterstates, &values);
        let known = Known::new(&afterstates, &values, width);
        let values = in_chunks(&states, width, |states, values| {
            best_pushes(packing, objectives, &known, states, values)
        });
        heavier.swap(0, 1);
        heavier[0] = Known::new(&states, &values, width);
        for &(start, probability) in starts.iter().filter(|&&(start, _)| packing.mass(start) == layers.len())
        {
            fresh
                .iter_mut()
                .zip(heavier[0].rows(&[start]))
                .for_each(|(sum, value)| *sum += probability * value);
        }
        done += afterstates.len() as u64;
        (context.progress)(Progress::Valued(done, total));
    }
    // The starts' probabilities add up to 1 only to within rounding.
    Ok(objectives
        .iter()
        .zip(fresh)
        .map(
            |(&objective, value)| {
                if objective != Objective::Score && value > 1.0 - 1e-14 { 1.0 } else { value }
            },
        )
        .collect())
}

/// A row of values for each key, filled in on all threads.
fn in_chunks(keys: &[Key], width: usize, fill: impl Fn(&[Key], &mut [f64]) + Sync) -> Vec<f64> {
    let mut values = vec![0.0; keys.len() * width];
    keys.par_chunks(CHUNK)
        .zip(values.par_chunks_mut(CHUNK * width))
        .for_each(|(keys, values)| fill(keys, values));
    values
}

/// `heavier` holds the states that the common and the rare spawn lead to.
fn average_spawns(packing: &Packing, heavier: &[Known; 2], afterstates: &[Key], values: &mut [f64]) {
    let (mut owners, mut spawned, mut cells) =
        (Vec::new(), [Vec::new(), Vec::new()], vec![0.0; afterstates.len()]);
    for (owner, &after) in afterstates.iter().enumerate() {
        for cell in packing.empty_cells(after) {
            owners.push(owner);
            cells[owner] += 1.0;
            spawned
                .iter_mut()
                .zip(SPAWNS)
                .for_each(|(states, (code, _))| states.push(packing.canonical(after | (cell * code))));
        }
    }
    let (width, [common, rare]) =
        (values.len() / afterstates.len(), [0, 1].map(|spawn| heavier[spawn].rows(&spawned[spawn])));
    for column in 0..width {
        for (row, owner) in owners.iter().enumerate() {
            let (sum, place) = (&mut values[owner * width + column], row * width + column);
            *sum = *sum + SPAWNS[0].1 * common[place] + SPAWNS[1].1 * rare[place];
        }
        cells.iter().enumerate().for_each(|(owner, cells)| values[owner * width + column] /= cells);
    }
}

fn best_pushes(
    packing: &Packing,
    objectives: &[Objective],
    known: &Known,
    states: &[Key],
    values: &mut [f64],
) {
    let (mut pushes, mut afterstates) = (Vec::new(), Vec::new());
    for (owner, &state) in states.iter().enumerate() {
        packing.pushes(state, |after, points| {
            pushes.push((owner, points));
            afterstates.push(after);
        });
    }
    let (width, rows) = (objectives.len(), known.rows(&afterstates));
    for (column, objective) in objectives.iter().enumerate() {
        states
            .iter()
            .enumerate()
            .for_each(|(owner, &state)| values[owner * width + column] = objective.standing(packing, state));
        for (row, &(owner, points)) in pushes.iter().enumerate() {
            let best = &mut values[owner * width + column];
            *best = best.max(objective.reward(points) + rows[row * width + column]);
        }
    }
}
