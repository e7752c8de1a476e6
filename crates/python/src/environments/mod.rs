//! The state behind `VectorEnv`. The package holds a lock around every call.

mod episodes;
mod games;
mod saved;

use std::fs::File;
use std::path::{Path, PathBuf};

use arena2048_core::{Board, Position, Result, refuse};
use arena2048_formats::SetupRequest;
use arena2048_kernels::Backend;
use arena2048_runner::{StartBoards, stop_code};
use arena2048_storage::{shown, unreadable};
use numpy::ndarray::{Array2, Array3, Array4};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use self::episodes::{Episodes, Limits};
use crate::arrays::{Column, check_codes};
use crate::one_hot;
use crate::results::raise;
use crate::settings::Settings;

type Masks<'py> = Bound<'py, PyArray2<bool>>;
/// The observations, the action masks and the scores.
type Observed<'py> = (Bound<'py, PyAny>, Masks<'py>, Column<'py, f64>);
type Flags<'py> = Column<'py, bool>;
/// What is observed; the rewards; and which episodes terminated, were truncated, had an illegal action, and
/// reached any tile to stop at.
type Stepped<'py> = (Observed<'py>, Column<'py, f64>, Flags<'py>, Flags<'py>, Flags<'py>, Option<Flags<'py>>);

#[pyclass]
pub struct Environments(Episodes);

#[pymethods]
impl Environments {
    #[new]
    fn new(count: usize, settings: &str) -> PyResult<Self> {
        let make = || {
            let settings = Settings::parse(settings)?;
            let mut request = settings.setup()?;
            let path = settings.get::<Option<PathBuf>>("starts")?;
            let starts = path.map(|path| read_starts(&path, &request)).transpose()?;
            request.size = request.size.or(starts.as_ref().map(StartBoards::size));
            let setup = request.resolve(None)?;
            setup.start().iter().try_for_each(check_has_move)?;
            let limits = settings.fields::<Limits>()?;
            limits.stop_at.map(|tile| stop_code(tile, setup.rules())).transpose()?;
            Ok(Episodes::new(setup, starts, count, limits, Backend::from_environment()?))
        };
        make().map(Self).map_err(raise)
    }

    #[staticmethod]
    fn restore(text: &str) -> PyResult<Self> {
        Backend::from_environment().and_then(|backend| saved::restore(text, backend)).map(Self).map_err(raise)
    }

    fn save(&self) -> String {
        saved::save(&self.0)
    }

    fn shape(&self) -> (usize, usize) {
        let size = self.0.games.setup.size();
        (size.rows(), size.columns())
    }

    /// The first environment whose episode has ended, if any has.
    fn first_ended(&self) -> Option<usize> {
        self.0.ended.iter().position(|&has_ended| has_ended)
    }

    fn seeds(&self) -> Vec<u64> {
        self.0.sequences.iter().map(|sequence| sequence.seed).collect()
    }

    /// Sets any seeds, and starts the next game in these places. `starts` has the codes of no board, of
    /// one for all the places, or of one for each. An error changes nothing.
    fn reset(
        &mut self,
        places: Vec<usize>,
        shared_seed: Option<u64>,
        own_seeds: Vec<Option<u64>>,
        starts: &[u8],
    ) -> PyResult<()> {
        let games = &self.0.games;
        check_codes(starts, games.setup.rules()).map_err(raise)?;
        let starts: Vec<Position> =
            starts.chunks(games.setup.size().cells()).map(|codes| games.board_of(codes)).collect();
        starts.iter().try_for_each(check_has_move).map_err(raise)?;

        shared_seed.into_iter().for_each(|seed| self.0.share_seed(seed));
        self.0.own_seeds(&own_seeds);
        let mut starts = starts.iter().cycle();
        places.into_iter().for_each(|place| self.0.next_game(place, starts.next()));
        Ok(())
    }

    /// The boards are one-hot if there is a number of channels.
    fn observe<'py>(&self, py: Python<'py>, channels: Option<u8>) -> Observed<'py> {
        let (count, (rows, columns), codes) = (self.0.count(), self.shape(), &self.0.games.codes);
        let boards = match channels {
            None => Array3::from_shape_vec((count, rows, columns), codes.clone())
                .map(|boards| boards.into_pyarray(py).into_any()),
            Some(channels) => {
                let planes = one_hot::planes(codes, rows * columns, channels);
                Array4::from_shape_vec((count, channels.into(), rows, columns), planes)
                    .map(|boards| boards.into_pyarray(py).into_any())
            }
        };
        (boards.expect("whole boards"), self.masks(py), PyArray1::from_slice(py, &self.0.scores))
    }

    fn masks<'py>(&self, py: Python<'py>) -> Masks<'py> {
        Array2::from(self.0.masks()).into_pyarray(py)
    }

    /// Takes one action in each environment. `None` if the actions are wrong or in an unusual form: the
    /// package then names the fault or converts them.
    fn step<'py>(&mut self, actions: &Bound<'py, PyAny>, channels: Option<u8>) -> Option<Stepped<'py>> {
        let py = actions.py();
        let moves = usual_actions(actions).filter(|moves| moves.len() == self.0.count())?;
        let step = py.detach(|| self.0.step(moves));
        Some((
            self.observe(py, channels),
            step.rewards.into_pyarray(py),
            step.terminated.into_pyarray(py),
            step.truncated.into_pyarray(py),
            step.illegal.into_pyarray(py),
            step.reached.map(|reached| reached.into_pyarray(py)),
        ))
    }

    fn random_actions<'py>(&mut self, py: Python<'py>) -> Column<'py, u8> {
        self.0.random_actions().into_pyarray(py)
    }
}

fn read_starts(path: &Path, request: &SetupRequest) -> Result<StartBoards> {
    if request.start.is_some() {
        refuse!("start and starts both say where games start; give one");
    }
    let file = File::open(path).map_err(|error| unreadable(path, error))?;
    let starts =
        StartBoards::read(file, request.rules.unwrap_or_default()).map_err(|error| error.at(shown(path)))?;
    if let Some(size) = request.size.filter(|&size| size != starts.size()) {
        refuse!("the boards of starts are {} and the size is {size}; leave the size out", starts.size());
    }
    (0..starts.count()).try_for_each(|game| check_has_move(&starts.board_of(game)))?;
    Ok(starts)
}

fn check_has_move(start: &Position) -> Result<()> {
    if start.legal_moves().is_empty() {
        refuse!("no move is legal on the start board {start}, so no episode could take a step");
    }
    Ok(())
}

/// The actions of a contiguous array of uint8 or int64, if all are from 0 to 3.
fn usual_actions(actions: &Bound<'_, PyAny>) -> Option<Vec<u8>> {
    if let Ok(array) = actions.cast::<PyArray1<u8>>() {
        return array.to_vec().ok().filter(|moves| moves.iter().fold(0, |bits, number| bits | number) < 4);
    }
    let numbers = actions.cast::<PyArray1<i64>>().ok()?.to_vec().ok()?;
    let bits = numbers.iter().fold(0, |bits, number| bits | number);
    (0..4).contains(&bits).then(|| numbers.iter().map(|&number| number as u8).collect())
}
