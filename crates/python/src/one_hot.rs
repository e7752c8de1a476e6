//! One-hot observations.

use std::array::from_fn;

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::arrays::Column;

#[pyfunction]
pub fn one_hot<'py>(
    codes: PyReadonlyArray1<'py, u8>,
    cells: usize,
    channels: u8,
) -> PyResult<Column<'py, u8>> {
    Ok(planes(&codes.to_vec()?, cells, channels).into_pyarray(codes.py()))
}

/// For each board and each channel, which cells have that code. The last channel has the larger codes too.
pub fn planes(codes: &[u8], cells: usize, channels: u8) -> Vec<u8> {
    let last = channels.saturating_sub(1);
    if cells == 16 {
        // With its channel read from memory, the compiler makes a plane one comparison and one store of a vector.
        let by_channel: Vec<[u8; 16]> = (0..channels).map(|channel| [channel; 16]).collect();
        let mut planes: Vec<[u8; 16]> = Vec::with_capacity(codes.len() / 16 * by_channel.len());
        for board in codes.as_chunks::<16>().0 {
            let board = board.map(|code| code.min(last));
            planes.extend(
                by_channel.iter().map(|channel| from_fn(|cell| u8::from(board[cell] == channel[cell]))),
            );
        }
        return planes.into_flattened();
    }
    let mut planes = vec![0; codes.len() * usize::from(channels)];
    for (board, planes) in codes.chunks(cells).zip(planes.chunks_mut(cells * usize::from(channels))) {
        for (cell, &code) in board.iter().enumerate() {
            planes[usize::from(code.min(last)) * cells + cell] = 1;
        }
    }
    planes
}
