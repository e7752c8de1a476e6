//! The line that a bot reads, and the one that it answers with.

use std::collections::BTreeMap;
use std::fmt::{self, Write};
use std::time::Duration;

use arena2048_agents::Decision;
use arena2048_core::text::{printable, quoted};
use arena2048_core::{Board, Move, Result, Turn, refuse};
use serde::Deserialize;

/// Written by hand, since this is most of the referee's own time for a move.
pub fn write_request(text: &mut String, turn: &Turn, seed: u32, time_left: Option<Duration>) -> fmt::Result {
    let columns = turn.board().size().columns();
    text.clear();
    write!(text, r#"{{"game":{},"turn":{},"board":[["#, turn.game(), turn.number())?;
    for (cell, tile) in turn.board().tiles().enumerate() {
        if cell > 0 {
            text.push_str(if cell % columns == 0 { "],[" } else { "," });
        }
        text.push_str(itoa::Buffer::new().format(tile));
    }
    write!(text, r#"]],"score":{},"legal":["#, turn.score())?;
    for (index, direction) in turn.legal().iter().enumerate() {
        text.extend([if index == 0 { "\"" } else { ",\"" }, direction.name(), "\""]);
    }
    write!(text, r#"],"bot_seed":{seed}"#)?;
    if !turn.chances().is_usual() {
        write!(text, r#","rare_chance":{:?}"#, turn.chances().probabilities()[1])?;
    }
    if let Some(time) = time_left {
        write!(text, r#","time_left_ms":{}"#, time.as_millis())?;
    }
    writeln!(text, "}}")
}

#[derive(Deserialize)]
struct Answer {
    #[serde(rename = "move")]
    choice: String,
    values: Option<BTreeMap<String, Option<f64>>>,
}

/// The move of an answer, and any values that it gives the legal moves. An error goes on from "its answer".
pub fn read_answer(line: &str, turn: &Turn) -> Result<Decision> {
    if !line.starts_with('{') {
        return Ok(Decision::without_values(line.parse()?));
    }
    // Python's `json` writes these words, which JSON does not have.
    let json = ["-Infinity", "Infinity", "NaN"]
        .iter()
        .fold(line.to_string(), |json, word| json.replace(word, "null"));
    let answer: Answer = match serde_json::from_str(&json) {
        Ok(answer) => answer,
        Err(error) => refuse!(
            r#"{} is not like {{"move":"left","values":{{"left":1.5}}}}: {}"#,
            quoted(line),
            printable(&error.to_string())
        ),
    };
    let mut decision = Decision::without_values(answer.choice.parse()?);
    for (name, value) in answer.values.unwrap_or_default() {
        let direction: Move = name.parse()?;
        decision.values[direction as usize] = value.filter(|_| turn.legal().contains(direction));
    }
    Ok(decision)
}

#[cfg(test)]
mod tests {
    use arena2048_core::{Game, Setup};

    use super::*;

    #[test]
    fn values_are_numbers_of_legal_moves() {
        // Right is illegal in this turn.
        let game = Game::new(&Setup::default(), 0);
        let read = |line| read_answer(line, game.turn()).map(|decision| (decision.choice, decision.values));
        let line = r#"{"depth":3,"move":"L","values":{"left":1.5,"UP":-2,"right":7,"d":-Infinity}}"#;
        assert_eq!(read(line), Ok((Move::Left, [Some(-2.0), None, None, Some(1.5)])));
        assert_eq!(read(r#"{"move":"up","values":null}"#), Ok((Move::Up, [None; 4])));
        for (line, complaint) in [
            (r#"{"move":"up","values":{"up":"\u001b[2J"}}"#, "expected f64"),
            (r#"{"move":"up","values":{"\u001b[2J":1}}"#, "is not a move"),
            (r#"{"values":{}}"#, "missing field `move`"),
            ("{'move': 'up'}", "is not like"),
        ] {
            let error = read(line).unwrap_err().to_string();
            assert!(error.contains(complaint) && !error.contains('\u{1b}'), "{error}");
        }
    }
}
