//! The `champion` agent: the strongest player for its time per move, on any board.

mod other_boards;
mod player;

use arena2048_core::Result;
use arena2048_ntuple::Model;
use arena2048_search::selective::Effort;
use arena2048_tables::endgame::book::Guide;

use crate::built_in::champion::player::Champion;
use crate::built_in_files::{BLOCK_NETWORK, SNAKE_NETWORK, built_in_books};
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::load::LoadContext;
use crate::options::{Number, OptionDef, Options};
use crate::weights::{WEIGHTS, built_in_model, users_model};

pub const AGENT: AgentDef = AgentDef {
    name: "champion",
    about: "the strongest player for its time, on any board",
    revision: 2,
    options: &[&LEVEL, &WEIGHTS],
    build,
};

const LEVEL: OptionDef<Number<usize>> = OptionDef {
    key: "level",
    about: "1 to 4; each searches more than the last",
    values: Number { what: "a whole number", range: 1..=Effort::LEVELS.len() },
    default: 3,
};

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let level = options.get(&LEVEL);
    let path = options.get(&WEIGHTS);
    if !context.variant().suits_bitboards() {
        return other_boards::build(level, path.as_deref(), context);
    }
    let effort = Effort::LEVELS[level - 1];
    let (model, snake_model) = match path {
        Some(path) => (users_model(&path, context)?, None),
        None => {
            (built_in_model(&BLOCK_NETWORK, context)?, Some(built_in_model(&SNAKE_NETWORK, context)?.shared))
        }
    };
    let books = built_in_books(context)?;
    let own_model = model.shared.clone();
    let make = move |play: &PlayContext| {
        let search = |model: &Model| model.search(play.backend, effort, &play.stop);
        Champion {
            guide: Guide::new(&books),
            checks_books: level > 2,
            search: search(&own_model),
            snake_search: snake_model.as_deref().map(search),
        }
    };
    Ok(model.recorded_in(AgentFactory::of_advisor(make)))
}
