//! Boards in JSON objects: a `board` field, or the `gameState` of gabrielecirulli/2048.

use arena2048_text::{Error, Result, refuse};
use serde_json::Value;

use crate::Rules;

pub enum Found<B> {
    /// The text of a `board` field, as in a bot's request or a line of our own output.
    Text(String),
    GameState(B),
}

/// Reads an object. `None` means that the JSON goes on past the text.
pub fn read<R: Rules>(text: &str, rules: R) -> Result<Option<Found<R::Board>>> {
    let object: Value = match serde_json::from_str(text) {
        Ok(object) => object,
        Err(error) if error.is_eof() => return Ok(None),
        Err(error) => refuse!("the game state is not valid JSON: {error}"),
    };
    Ok(Some(match &object["board"] {
        Value::String(board) if !board.contains('{') => Found::Text(board.clone()),
        board @ Value::Array(_) => Found::Text(board.to_string()),
        _ => Found::GameState(read_grid(&object["grid"], rules)?),
    }))
}

/// The web game lists columns, not rows.
fn read_grid<R: Rules>(grid: &Value, rules: R) -> Result<R::Board> {
    let Some(columns) = grid["cells"].as_array().filter(|columns| columns.iter().all(Value::is_array)) else {
        refuse!("this JSON has no `grid.cells`; give the web game's `gameState`, or a nested list")
    };
    let side = columns.len();
    let is_whole = |column: &Value| column.as_array().map(Vec::len) == Some(side);
    if grid["size"].as_f64() != Some(side as f64) || !columns.iter().all(is_whole) {
        refuse!("`grid.cells` is not a square of side `grid.size`");
    }
    let code = |x: usize, y: usize| {
        let code = match (&columns[x][y], columns[x][y]["value"].as_u64()) {
            (Value::Null, _) => Ok(0),
            (_, Some(tile)) => rules.code(tile),
            (_, None) => Err(Error::input("the cell has no whole `value`")),
        };
        code.map_err(|error| error.at(format!("grid.cells[{x}][{y}]")))
    };
    let codes = (0..side * side).map(|cell| code(cell % side, cell / side)).collect::<Result<_>>()?;
    rules.board(side, side, codes)
}
