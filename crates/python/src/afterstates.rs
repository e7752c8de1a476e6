//! All four pushes of many boards.

use arena2048_core::{Bitboard, Board, Result, Rules, Size, WideBoard};
use arena2048_kernels::{Backend, Steps};
use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::{Column, check_codes};
use crate::results::raise;

/// By board and then by move: the codes after it, its points, and whether it is legal.
type Pushes = (Vec<u8>, Vec<i64>, Vec<bool>);

#[pyfunction]
pub fn afterstates<'py>(
    py: Python<'py>,
    codes: PyReadonlyArray1<'py, u8>,
    shape: (usize, usize),
    rules: &str,
) -> PyResult<(Column<'py, u8>, Column<'py, i64>, Column<'py, bool>)> {
    let codes = codes.to_vec()?;
    let (after, points, legal) =
        py.detach(|| pushes(&codes, rules.parse()?, Size::new(shape.0, shape.1)?)).map_err(raise)?;
    Ok((after.into_pyarray(py), points.into_pyarray(py), legal.into_pyarray(py)))
}

fn pushes(codes: &[u8], rules: Rules, size: Size) -> Result<Pushes> {
    let backend = Backend::from_environment()?;
    let largest = check_codes(codes, rules)?;
    if Bitboard::suits(rules, size) && largest <= Steps::MAX_CODE && backend != Backend::SCALAR {
        return Ok(in_lanes(codes.as_chunks().0, backend));
    }
    let mut after = Vec::new();
    let mut points = Vec::new();
    let mut legal = Vec::new();
    for board in codes.chunks(size.cells()).map(|codes| WideBoard::new(rules, size, codes.iter().copied())) {
        for push in board.pushes() {
            after.extend(push.after.as_codes());
            points.push(push.points as i64);
            legal.push(push.after != board);
        }
    }
    Ok((after, points, legal))
}

/// Without a spawn, an illegal push changes nothing and scores nothing, so all four can be taken.
fn in_lanes(boards: &[[u8; 16]], backend: Backend) -> Pushes {
    let mut after = boards.iter().map(|&board| [board; 4]).collect::<Vec<_>>().into_flattened();
    let moves = [0, 1, 2, 3].repeat(boards.len());
    let mut points = vec![0; after.len()];
    let mut unused = vec![0; after.len()];
    Steps { boards: &mut after, moves: &moves, words: None, points: &mut points, legal: &mut unused }
        .take(backend);
    let legal = after.iter().enumerate().map(|(place, after)| *after != boards[place / 4]).collect();
    (after.into_flattened(), points.into_iter().map(i64::from).collect(), legal)
}
