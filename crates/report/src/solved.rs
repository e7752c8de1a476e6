use arena2048_core::Move;
use arena2048_core::text::{bytes, grouped, printable};
use arena2048_tables::{Answer, FormationSolved, SmallBoardSolved, Solved};

use crate::text_table::TextTable;

/// What `solve` found, as a table.
pub fn solved(solved: &Solved) -> String {
    match solved {
        Solved::SmallBoard(solved) => small_board(solved),
        Solved::Formation(solved) => formation(solved),
    }
}

fn small_board(solved: &SmallBoardSolved) -> String {
    let mut table =
        TextTable::new(1, [format!("{} on {}", solved.rules, solved.size), "perfect play".into()]);
    if !solved.rare_chance.is_usual() {
        table.add(["rare chance".into(), solved.rare_chance.to_string()]);
    }
    table.add(["states".into(), grouped(solved.states)]);
    table.add(["expected score".into(), format!("{:.9}", solved.expected_score)]);
    for (tile, chance) in &solved.reach {
        table.add([format!("chance of {tile}"), format!("{chance:.12}")]);
    }
    table.text()
}

fn formation(solved: &FormationSolved) -> String {
    let mut table = TextTable::new(1, [solved.endgame.to_string(), "perfect play".into()]);
    table.add(["states".into(), grouped(solved.states)]);
    match &solved.answer {
        Answer::Board { moves } => {
            for (direction, chance) in Move::ALL.into_iter().zip(moves) {
                let chance = chance.map_or("illegal".into(), |chance| format!("{chance:.6}"));
                table.add([format!("chance after {direction}"), chance]);
            }
            table.text()
        }
        Answer::Table { file, bytes: size } => {
            table.add(["size".into(), bytes(*size)]);
            format!("{}The table is in {}\n", table.text(), printable(file))
        }
    }
}
