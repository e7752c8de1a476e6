//! The `champion` agent: the strongest player for its time per move.

mod player;

use arena2048_core::{Bitboard, Result, refuse};
use arena2048_ntuple::Model;
use arena2048_search::selective::Effort;
use arena2048_tables::endgame::book::Guide;

use crate::built_in::champion::player::Champion;
use crate::built_in_files::{BLOCK_NETWORK, SNAKE_NETWORK, built_in_books};
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::load::LoadContext;
use crate::options::{Number, OptionDef, Options};
use crate::shared::SharedTables;
use crate::weights::{WEIGHTS, built_in_model, users_weights};

pub const AGENT: AgentDef = AgentDef {
    name: "champion",
    about: "the strongest player: a searched network, and books for the hardest stages; 4x4 only",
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
    let LoadContext { rules, size, .. } = *context;
    if !Bitboard::suits(rules, size) {
        refuse!("it plays 4x4 under the 2048 rules, not {size} under {rules}; use expectimax");
    }
    let level = options.get(&LEVEL);
    let effort = Effort::LEVELS[level - 1];
    let ((model, weights), snake_model) = match options.get(&WEIGHTS) {
        Some(path) => {
            static MODELS: SharedTables<String, Model> = SharedTables::new();
            (users_weights(&path, context, &MODELS, |bytes| Model::decode(bytes, &context.work.stop))?, None)
        }
        None => (built_in_model(&BLOCK_NETWORK, context)?, Some(built_in_model(&SNAKE_NETWORK, context)?.0)),
    };
    let books = built_in_books(context)?;
    let make = move |play: &PlayContext| {
        let search = |model: &Model| model.search(play.backend, effort, &play.stop);
        Champion {
            guide: Guide::new(&books),
            checks_books: level > 2,
            search: search(&model),
            snake_search: snake_model.as_deref().map(search),
        }
    };
    let mut factory = AgentFactory::of_advisor(make.clone()).with_player(make);
    factory.identity.assets.push(weights);
    factory.identity.trained_on = context.unless_usual_chances();
    Ok(factory)
}
