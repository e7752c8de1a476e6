//! How well the moves that an endgame table covers were played.

use arena2048_agents::tables::TableId;
use serde::Serialize;

use super::judged_move::JudgedMove;

/// Moves in a row that one endgame table covers.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Stretch {
    /// The number of its first move, from 1.
    pub first_move: u64,
    /// The number of its last.
    pub last_move: u64,
    /// The table.
    #[serde(flatten)]
    pub table: TableId,
    /// The best chance on its first board.
    pub first_chance: f64,
    /// The product, over its moves, of the played move's chance over the best move's.
    pub goodness_of_fit: f64,
}

impl Stretch {
    /// If a table has judged a move, adds it to the last of a game's stretches, or begins a new one with it.
    pub fn add_to(stretches: &mut Vec<Self>, judged: &JudgedMove) {
        let Some(table) = &judged.table else { return };
        let share_kept = 1.0 - judged.share();
        match stretches.last_mut().filter(|last| last.last_move + 1 == judged.number && last.table == *table)
        {
            Some(stretch) => {
                stretch.last_move = judged.number;
                stretch.goodness_of_fit *= share_kept;
            }
            None => stretches.push(Self {
                first_move: judged.number,
                last_move: judged.number,
                table: table.clone(),
                first_chance: judged.verdict.best_value,
                goodness_of_fit: share_kept,
            }),
        }
    }
}
