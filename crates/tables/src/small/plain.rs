//! The plain solver: one thread, sorted vectors and binary search. It is the oracle of the tests
//! and the baseline of the benchmark.

use arena2048_core::Result;

use crate::small::packing::{Key, MAX_START_MASS, Packing};
use crate::small::{Problem, Solution};

/// Solves for the score and for each goal tile.
pub fn solve(problem: Problem, goals: &[u64]) -> Result<Solution> {
    let packing = Packing::new(problem.rules, problem.size, problem.chances)?;
    let layers = states(&packing);
    let reach = goals.iter().map(|&goal| Ok(value(&packing, &layers, Some(problem.rules.code(goal)?))));
    Ok(Solution {
        states: layers.iter().map(|layer| layer.len() as u64).sum(),
        expected_score: value(&packing, &layers, None),
        reach: reach.collect::<Result<_>>()?,
    })
}

/// The sorted states of each mass.
fn states(packing: &Packing) -> Vec<Vec<Key>> {
    let mut layers = vec![Vec::new(); MAX_START_MASS + 1];
    for (start, _) in packing.starts() {
        layers[packing.mass(start)].push(start);
    }
    let mut mass = 0;
    while mass < layers.len() {
        let mut layer = std::mem::take(&mut layers[mass]);
        layer.sort_unstable();
        layer.dedup();
        layer.shrink_to_fit();
        for &board in &layer {
            packing.pushes(board, |after, _| {
                // A spawn adds up to 2 to the mass.
                layers.resize(layers.len().max(mass + 3), Vec::new());
                for (code, _) in packing.possible_spawns() {
                    let spawned =
                        packing.empty_cells(after).map(|cell| packing.canonical(after | (cell * code)));
                    layers[mass + code as usize].extend(spawned);
                }
            });
        }
        layers[mass] = layer;
        mass += 1;
    }
    layers
}

/// The value of a fresh game: the probability of a tile with the code `goal`, or with `None` the score.
fn value(packing: &Packing, layers: &[Vec<Key>], goal: Option<u8>) -> f64 {
    let mut values = Values { packing, layers, goal, by_mass: vec![Vec::new(); layers.len()] };
    for mass in (0..layers.len()).rev() {
        values.by_mass[mass] = layers[mass].iter().map(|&state| values.state_value(mass, state)).collect();
    }
    let starts = packing.starts().into_iter();
    starts.map(|(start, probability)| probability * values.look_up(packing.mass(start), start)).sum()
}

/// The values of the states for one objective, which are found from the heaviest layer back.
struct Values<'a> {
    packing: &'a Packing,
    layers: &'a [Vec<Key>],
    goal: Option<u8>,
    /// Laid out as `layers`.
    by_mass: Vec<Vec<f64>>,
}

impl Values<'_> {
    fn look_up(&self, mass: usize, state: Key) -> f64 {
        let place = self.layers[mass].binary_search(&self.packing.canonical(state));
        self.by_mass[mass][place.expect("every successor was listed")]
    }

    /// The value of the best push.
    fn state_value(&self, mass: usize, state: Key) -> f64 {
        if self.goal.is_some_and(|goal| self.packing.largest_code(state) >= goal) {
            return 1.0;
        }
        let mut best = 0.0f64;
        self.packing.pushes(state, |after, points| {
            let reward = if self.goal.is_none() { points.into() } else { 0.0 };
            best = best.max(self.afterstate_value(mass, after) + reward);
        });
        best
    }

    /// The mean over the spawns.
    fn afterstate_value(&self, mass: usize, after: Key) -> f64 {
        let mut sum = 0.0;
        for cell in self.packing.empty_cells(after) {
            for (code, chance) in self.packing.possible_spawns() {
                sum += chance * self.look_up(mass + code as usize, after | (cell * code));
            }
        }
        sum / self.packing.empty_cells(after).count() as f64
    }
}
