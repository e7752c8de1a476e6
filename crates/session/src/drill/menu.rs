//! The drills that a player is offered.

use arena2048_tables::Cached;
use arena2048_tables::endgame::{Estimate, Formation};
use serde::Serialize;

use super::Drill;

/// Each formation's name, and what players call it.
const FORMATIONS: [(&str, &str); 5] =
    [("block", "L3"), ("row", "442"), ("loose-block", "L3f"), ("t", "T"), ("five", "Five")];
const GOALS: [u64; 6] = [32, 64, 128, 256, 512, 1024];

/// Each step's title, its drill's formation and goal, and what it teaches.
const LADDER: [(&str, Option<&str>, u64, &str); 7] = [
    (
        "Keep a corner: 2048",
        None,
        2048,
        "Leave the largest tile in its corner, and build the next one beside the smallest.",
    ),
    (
        "Fill the top row: 2048",
        Some("row"),
        32,
        "A full row cannot slide. The two tiles under it can, so fill their row before you move right.",
    ),
    (
        "Never move down: 4096",
        Some("row"),
        64,
        "Keep a merge at hand, so that no spawn leaves only the move that breaks your row.",
    ),
    (
        "Hold a block: 4096",
        Some("block"),
        64,
        "A block leaves more room than a row, but you must keep the cells beside it filled.",
    ),
    (
        "Build in order: 8192",
        Some("block"),
        128,
        "With more tiles in the making, each has to lie next to the one that it will join.",
    ),
    (
        "Make a block: five large tiles",
        Some("five"),
        512,
        "Make the new tile in the one cell that turns five large tiles into a block.",
    ),
    (
        "The gate: 32768",
        Some("loose-block"),
        512,
        "Make 512 in ten cells. The block may slide, if it comes back. Perfect play fails one time in seven.",
    ),
];

/// A drill, and what it needs.
#[derive(Clone, Debug, Serialize)]
pub struct Offer {
    drill: Drill,
    /// What players call its formation.
    name: Option<&'static str>,
    /// That formation's first mask.
    mask: Option<String>,
    table: Option<TableNeeded>,
}

#[derive(Clone, Debug, Serialize)]
struct TableNeeded {
    name: String,
    /// About its size.
    bytes: u64,
}

#[derive(Clone, Debug, Serialize)]
struct Step {
    title: &'static str,
    lesson: &'static str,
    drill: Drill,
}

/// All drills, and those that make a ladder for a beginner.
#[derive(Clone, Debug, Serialize)]
pub struct Menu {
    offers: Vec<Offer>,
    ladder: Vec<Step>,
}

impl Menu {
    /// It leaves out any table of more bytes than these.
    pub fn new(max_table_bytes: u64) -> Self {
        let mut offers = Vec::new();
        for (formation, name) in FORMATIONS {
            let mask = formation.parse::<Formation>().ok().map(|masks| masks.to_string());
            let mask = mask.and_then(|masks| masks.split('+').next().map(String::from));
            for drill in GOALS.map(|goal| Drill::in_formation(formation, goal)) {
                let by_table = Drill { by_book: false, ..drill.clone() };
                let endgame = by_table.endgame().ok().flatten();
                let table = endgame
                    .map(|game| TableNeeded { name: game.name(), bytes: Estimate::of(&game).file_bytes });
                let offer = |drill, table| Offer { drill, name: Some(name), mask: mask.clone(), table };
                offers.extend(drill.by_book.then(|| offer(drill, None)));
                offers.extend(
                    table
                        .filter(|table| table.bytes <= max_table_bytes)
                        .map(|table| offer(by_table, Some(table))),
                );
            }
        }
        let ladder = LADDER.map(|(title, formation, goal, lesson)| {
            let free = Drill { formation: None, goal, by_book: false };
            Step {
                title,
                lesson,
                drill: formation.map_or(free, |formation| Drill::in_formation(formation, goal)),
            }
        });
        Self { offers, ladder: ladder.into() }
    }
}
