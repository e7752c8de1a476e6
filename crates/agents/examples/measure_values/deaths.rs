//! Takes games through every bucket of the tile sum together, on streams that no tournament uses. Those that end are
//! replaced by copies of the others, so late buckets are measured as well as early ones.

use arena2048_agents::champion::Champion;
use arena2048_core::{Board, Key, Position, Purpose, Rules, SPAWN_CHANCES, Setup, Size, first_board};
use arena2048_search::selective::Calibration;

/// The games that end in each bucket, for as far as any game gets.
pub fn measure(champion: &mut Champion, size: Size, games: usize) -> impl Iterator<Item = usize> {
    let mut spawns = Key::new(1, Purpose::TrainingSpawns).stream(0);
    let setup = Setup::new(Rules::Doubling, size, 1);
    let mut boards: Vec<Position> = (0..games).map(|_| first_board(&setup, &mut spawns)).collect();
    let buckets = (2 << size.cells()).max(2048) / Calibration::BUCKET_WIDTH;
    (1..=buckets).map(move |bucket| {
        for board in &mut boards {
            while board.can_move() && board.mass() < bucket * Calibration::BUCKET_WIDTH {
                let after = board.pushed(champion.choose(board, SPAWN_CHANCES)).after;
                *board = SPAWN_CHANCES.spawned(&after, spawns.word());
            }
        }
        boards.retain(Board::can_move);
        let survivors = boards.len();
        while (1..games).contains(&boards.len()) {
            boards.push(boards[spawns.below(survivors as u32) as usize]);
        }
        games - survivors
    })
}
