//! Times opening a table and probing it: `probe_speed FILE BOARD`, where the board fits the table.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use arena2048_core::{Bitboard, Board, Error, Game, Move, Position, Result, Setup, Stop, refuse};
use arena2048_tables::endgame::{OnDemand, Probe, Table};

const GAMES: u64 = 1000;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, file, board] = &arguments[..] else { refuse!("give a table's file, and a board that fits it") };
    let start = Instant::now();
    let table = Table::open(file.as_ref()).map_err(Error::input)?;
    println!("opening: {:.1} ms", 1e3 * start.elapsed().as_secs_f64());

    let (fitting, others) = afterstates(table, board.parse()?)?;
    let table = Table::open(file.as_ref()).map_err(Error::input)?;
    for (what, boards) in [("a first probe", &fitting), ("the same again", &fitting), ("no fit", &others)] {
        let start = Instant::now();
        let answers = boards.iter().filter_map(|board| black_box(table.probe(board))).count();
        let nanoseconds = start.elapsed().as_nanos() / boards.len().max(1) as u128;
        println!("{what}: {nanoseconds} ns; {answers} of {} boards had a value", boards.len());
    }
    Ok(())
}

/// The afterstates of every legal move in games that the table plays: those that fit, and the others.
fn afterstates(table: Table, start: Position) -> Result<(Vec<Bitboard>, Vec<Bitboard>)> {
    let endgame = table.endgame().clone();
    endgame.check_fit(&start)?;
    let fits = |board: &Position| endgame.formation().fits(board, endgame.goal());
    let mut player = OnDemand::new(Arc::new(table));
    let mut boards = Vec::new();
    for index in 0..GAMES {
        let mut game = Game::new(&Setup::starting_from(start, 42), index);
        while !game.is_over() && fits(game.turn().board()) {
            let board = *game.turn().board();
            let values = player.move_values(&board, &Stop::default())?;
            boards.extend(
                board
                    .legal_moves()
                    .iter()
                    .filter_map(|direction| Bitboard::of(&board.pushed(direction).after)),
            );
            let value = |direction: &Move| values[*direction as usize].unwrap_or(0.0);
            let best = board.legal_moves().iter().max_by(|a, b| value(a).total_cmp(&value(b)));
            best.and_then(|best| game.play(best));
        }
    }
    Ok(boards.into_iter().partition(|&board| fits(&board.into())))
}
