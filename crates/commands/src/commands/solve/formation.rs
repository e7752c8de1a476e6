use std::time::Instant;

use arena2048_agents::tables;
use arena2048_core::text::{as_text, bytes, grouped, printable};
use arena2048_core::{Move, Position, Result, Setup, SpawnChances};
use arena2048_endgame::{Endgame, Formation, cache};
use arena2048_report::TextTable;
use arena2048_runner::Harness;
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct Solved {
    #[serde(skip)]
    title: String,
    formation: String,
    goal: u64,
    #[serde(with = "as_text", skip_serializing_if = "SpawnChances::is_usual")]
    rare_chance: SpawnChances,
    states: u64,
    #[serde(flatten)]
    answer: Answer,
    timing: Timing,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Board {
        #[serde(serialize_with = "by_name")]
        moves: [Option<f64>; 4],
    },
    Table {
        file: String,
        bytes: u64,
    },
}

#[derive(Serialize)]
struct Timing {
    seconds: f64,
}

fn by_name<S: Serializer>(moves: &[Option<f64>; 4], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Move::ALL.into_iter().zip(moves))
}

/// Solves one board, or else the whole table. `as_typed` is the endgame's formation as the user wrote it.
pub fn solve(
    as_typed: &Formation,
    endgame: &Endgame,
    start: Option<Position>,
    mebibytes: Option<u64>,
    harness: &Harness,
) -> Result<Solved> {
    let began = Instant::now();
    let (states, answer) = tables::solve(&harness.load_context(&Setup::default()), mebibytes, |building| {
        if let Some(board) = &start {
            let solution = endgame.solve_from(board, building)?;
            return Ok((solution.states, Answer::Board { moves: solution.moves }));
        }
        let folder = tables::folder()?;
        let table = cache::check_or_build(endgame, &folder, building)?;
        let file = cache::path(endgame, &folder).to_string_lossy().into();
        Ok((table.states(), Answer::Table { file, bytes: table.file_bytes() }))
    })?;
    Ok(Solved {
        title: endgame.to_string(),
        formation: as_typed.to_string(),
        goal: endgame.goal().tile(),
        rare_chance: endgame.chances(),
        states,
        answer,
        timing: Timing { seconds: began.elapsed().as_secs_f64() },
    })
}

impl Solved {
    pub fn table(&self) -> String {
        let mut table = TextTable::new(1, [self.title.clone(), "perfect play".into()]);
        table.add(["states".into(), grouped(self.states)]);
        match &self.answer {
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
}
