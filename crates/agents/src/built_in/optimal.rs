//! The `optimal` agent: perfect play on a small board.

use std::sync::Arc;

use arena2048_core::{Error, Result, Turn};
use arena2048_search::Unit;
use arena2048_tables::small::{Objective, Problem, SmallGame, ValueTable};

use crate::definition::AgentDef;
use crate::factory::AgentFactory;
use crate::load::LoadContext;
use crate::options::{OptionDef, OptionType, Optional, Options};
use crate::roles::{Advisor, Decision};
use crate::shared::SharedTables;

pub(crate) const AGENT: AgentDef = AgentDef {
    name: "optimal",
    about: "plays perfectly, on boards of up to 9 cells; solved on first use, then cached",
    revision: 1,
    options: &[&GOAL],
    build,
};

const GOAL: OptionDef<Optional<Tiles>> = OptionDef {
    key: "goal",
    about: "play to reach this tile; else for the expected score",
    values: Optional(Tiles),
    default: None,
};

/// Any number. Whether it is a tile depends on the rules, which `build` knows.
struct Tiles;

impl OptionType for Tiles {
    type Value = u64;

    fn parse(&self, text: &str) -> Option<u64> {
        text.parse().ok()
    }

    fn spell(&self, tile: &u64) -> Option<String> {
        Some(tile.to_string())
    }

    fn expected(&self) -> String {
        "a tile, such as 256".into()
    }
}

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let (objective, unit) = match options.get(&GOAL) {
        Some(goal) => (Objective::reaching(goal, context.rules)?, Unit::Probability),
        None => (Objective::Score, Unit::Points),
    };
    let table = table(objective, context)?;
    Ok(AgentFactory::of_advisor(move |_| Optimal { table: table.clone(), unit }))
}

struct Optimal {
    table: Arc<ValueTable>,
    unit: Unit,
}

impl Advisor for Optimal {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        // Whatever keeps the table from answering lies in the board that it was given.
        let values = self.table.values(turn.board()).map_err(Error::input)?;
        Ok(Decision::best_of(values, self.unit))
    }
}

/// The table for a game: one that is in use, or the cached one, or else a new one.
pub fn table(objective: Objective, context: &LoadContext) -> Result<Arc<ValueTable>> {
    static TABLES: SharedTables<SmallGame, ValueTable> = SharedTables::new();
    let problem = Problem::of(context.variant())?;
    let game = SmallGame { problem, objective };
    TABLES.get_or_load(game, || game.table(&context.work))
}
