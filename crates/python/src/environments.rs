//! The state behind `VectorEnv`: episodes, illegal actions, and the reset on the step after an end.

use arena2048_core::{Key, Purpose, Setup, Stream};
use arena2048_kernels::{Backend, Steps};
use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::games::Games;
use crate::results::raise;
use crate::settings::{self, setup_request};

type Column<'py, T> = Bound<'py, PyArray1<T>>;
/// The boards, the action mask and the scores.
type Observed<'py> = (Bound<'py, PyArray3<u8>>, Bound<'py, PyArray2<bool>>, Column<'py, f64>);
/// The rewards, and which episodes terminated, were truncated, and had an illegal action.
type Stepped<'py> = (Column<'py, f64>, Column<'py, bool>, Column<'py, bool>, Column<'py, bool>);

#[pyclass]
#[derive(Clone)]
pub struct Environments {
    setup: Setup,
    games: Games,
    indexes: Vec<u64>,
    scores: Vec<f64>,
    /// Illegal actions in a row.
    streaks: Vec<u32>,
    max_illegal: u32,
    ended: Vec<bool>,
    /// For `random_actions` alone.
    choices: Stream,
}

/// For each set of moves as bits, whether each move is in it.
const MASKS: [[bool; 4]; 16] = {
    let mut masks = [[false; 4]; 16];
    let mut bit = 0;
    while bit < 64 {
        masks[bit / 4][bit % 4] = (bit / 4) >> (bit % 4) & 1 == 1;
        bit += 1;
    }
    masks
};

#[pymethods]
impl Environments {
    #[new]
    fn new(count: usize, settings: &str, max_illegal: u32) -> PyResult<Self> {
        let setup = settings::parse(settings).and_then(|settings| setup_request(&settings)?.resolve(None));
        let setup = setup.map_err(raise)?;
        let games = Games::new(setup, count, Backend::from_environment().map_err(raise)?);
        if games.legal.contains(&0) {
            return Err(PyValueError::new_err(
                "no move is legal on the start board, so no episode could take a step",
            ));
        }
        Ok(Self {
            setup,
            games,
            indexes: (0..count as u64).collect(),
            scores: vec![0.0; count],
            streaks: vec![0; count],
            max_illegal,
            ended: vec![false; count],
            choices: Key::new(setup.seed(), Purpose::Agent).stream(u64::MAX),
        })
    }

    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> Self {
        self.clone()
    }

    fn shape(&self) -> (usize, usize) {
        (self.setup.size().rows(), self.setup.size().columns())
    }

    /// Starts the next game in each environment that is marked.
    fn restart(&mut self, marked: Vec<bool>) {
        for (place, is_marked) in (0..self.ended.len()).zip(marked) {
            if is_marked {
                self.next_game(place);
            }
        }
    }

    fn observe<'py>(&self, py: Python<'py>) -> Observed<'py> {
        let count = self.scores.len();
        let (rows, columns) = self.shape();
        let mask: Vec<[bool; 4]> =
            self.games.legal.iter().map(|&bits| MASKS[usize::from(bits & 15)]).collect();
        let boards =
            Array3::from_shape_vec((count, rows, columns), self.games.codes.clone()).expect("whole boards");
        (boards.into_pyarray(py), Array2::from(mask).into_pyarray(py), PyArray1::from_slice(py, &self.scores))
    }

    /// Takes one action from 0 to 3 for each environment.
    fn step<'py>(&mut self, py: Python<'py>, actions: PyReadonlyArray1<'py, u8>) -> PyResult<Stepped<'py>> {
        let mut moves = actions.to_vec()?;
        if moves.len() != self.scores.len() {
            return Err(PyValueError::new_err("there must be one action for each environment"));
        }
        let (rewards, [terminated, truncated, illegal]) = py.detach(|| self.advance(&mut moves));
        Ok((
            rewards.into_pyarray(py),
            terminated.into_pyarray(py),
            truncated.into_pyarray(py),
            illegal.into_pyarray(py),
        ))
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Column<'py, u8> {
        // Twelve slots share out evenly among one to four moves.
        let slots = MASKS.map(|mask| {
            let mut legal = (0..4u8).filter(|&number| mask[usize::from(number)]).cycle();
            [(); 12].map(|()| legal.next().unwrap_or(0))
        });
        let pick = |&bits: &u8| slots[usize::from(bits & 15)][self.choices.below(12) as usize];
        self.games.legal.iter().map(pick).collect::<Vec<_>>().into_pyarray(py)
    }
}

impl Environments {
    fn next_game(&mut self, place: usize) {
        self.indexes[place] += self.indexes.len() as u64;
        self.games.start(place, self.indexes[place]);
        self.scores[place] = 0.0;
        self.streaks[place] = 0;
        self.ended[place] = false;
    }

    fn advance(&mut self, moves: &mut [u8]) -> (Vec<f64>, [Vec<bool>; 3]) {
        let mut illegal = vec![false; moves.len()];
        for (((number, illegal), &legal), &ended) in
            moves.iter_mut().zip(&mut illegal).zip(&self.games.legal).zip(&self.ended)
        {
            // This is `1 << number`, in a form that SSE2 can vectorize.
            let bit = u8::from(*number == 0)
                | u8::from(*number == 1) << 1
                | u8::from(*number == 2) << 2
                | u8::from(*number == 3) << 3;
            *illegal = (legal & bit == 0) & !ended;
            *number = if *illegal | ended { Steps::STAY } else { *number };
        }
        let rewards = self.games.step(moves);
        for (score, reward) in self.scores.iter_mut().zip(&rewards) {
            *score += reward;
        }
        for (streak, &is_illegal) in self.streaks.iter_mut().zip(&illegal) {
            *streak = if is_illegal { *streak + 1 } else { 0 };
        }
        for place in 0..moves.len() {
            if self.ended[place] {
                self.next_game(place);
            }
        }
        let terminated: Vec<bool> = self.games.legal.iter().map(|&legal| legal == 0).collect();
        let truncated: Vec<bool> = self.streaks.iter().map(|&streak| streak >= self.max_illegal).collect();
        self.ended =
            terminated.iter().zip(&truncated).map(|(terminated, truncated)| terminated | truncated).collect();
        (rewards, [terminated, truncated, illegal])
    }
}
