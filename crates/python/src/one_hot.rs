//! One-hot observations.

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
        // With its size known, a plane is one comparison and one store of a vector.
        let mut planes = Vec::with_capacity(codes.len() / 16 * usize::from(channels));
        for board in codes.as_chunks::<16>().0 {
            let board = board.map(|code| code.min(last));
            planes.extend((0..channels).map(|channel| board.map(|code| u8::from(code == channel))));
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
