//! The calls of the Train view. The page holds the line of play, and each call brings one board of it.

use arena2048_agents::IN_BROWSER;
use arena2048_agents::tables::Library;
use arena2048_core::{Board, Key, Move, Position, Purpose, Result, Stream, refuse};
use arena2048_session::drill::{Drill, Menu, NextTile, Trainer};
use arena2048_session::slides;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::agents::Agents;
use crate::supervisor::Supervisor;

/// A little over the table of `block` with the goal 256.
const MAX_TABLE_BYTES_IN_A_BROWSER: u64 = 350 << 20;

/// Without a `board`, one is dealt. Without a `drill`, the board's own is meant. With a `move`, that is played.
#[derive(Deserialize)]
pub struct Question {
    drill: Option<Drill>,
    rules: String,
    rare_chance: Option<String>,
    board: Option<String>,
    #[serde(rename = "move")]
    direction: Option<Move>,
    /// Without one, the player places the tile.
    next_tile: Option<NextTile>,
    /// Of whatever is random.
    seed: u32,
}

pub fn menu() -> Value {
    json!(Menu::new(if IN_BROWSER { MAX_TABLE_BYTES_IN_A_BROWSER } else { u64::MAX }))
}

pub fn drill(
    question: &Question,
    library: &dyn Library,
    agents: &Agents,
    supervisor: &impl Supervisor,
) -> Result<Value> {
    let rules = question.rules.parse()?;
    let board = question.board.as_deref().map(|board| Position::parse(board, rules)).transpose()?;
    let Some(drill) = question.drill.clone().or(board.as_ref().map(Drill::from_board)) else {
        refuse!("a drill or a board is needed")
    };
    let chances = question.rare_chance.as_deref().map(str::parse).transpose()?.unwrap_or_default();
    let context = agents.new_context();
    let stream = &mut Key::new(question.seed.into(), Purpose::Spawns).stream(0);
    supervisor.run(&context.stop, None, || {
        let mut trainer = Trainer::new(&drill, library, agents.analyzer(None, chances), &context)?;
        let board = board.map_or_else(|| trainer.deal(stream), Ok)?;
        match question.direction {
            Some(direction) => play(&mut trainer, &board, direction, question.next_tile, stream),
            None => Ok(json!({ "drill": drill, "board": board, "answer": trainer.answer(&board)? })),
        }
    })?
}

/// There is no answer for the next board if the drill is over, or its tile has yet to be placed.
fn play(
    trainer: &mut Trainer,
    board: &Position,
    played: Move,
    tile: Option<NextTile>,
    stream: &mut Stream,
) -> Result<Value> {
    let before = trainer.answer(board)?;
    let graded = trainer.grade(&before, played)?;
    let after = board.pushed(played).after;
    let tile = tile.filter(|_| graded.ending.is_none());
    let next = tile.map(|tile| trainer.spawned(&after, tile, stream)).transpose()?;
    let answer = next.map(|next| trainer.answer(&next)).transpose()?;
    Ok(
        json!({ "board": next.unwrap_or(after), "answer": answer, "graded": graded, "slides": slides(board, played) }),
    )
}
