//! The `champion` agent: the strongest player for its time per move, on any board.

mod advice;
mod other_boards;
mod player;
pub mod values;

use std::sync::Arc;

use arena2048_core::{Result, refuse};
use arena2048_ntuple::Model;
use arena2048_search::selective::Effort;
use arena2048_tables::endgame::book::Guide;

use crate::built_in_files::{BLOCK_NETWORK, SNAKE_NETWORK, built_in_books, network_for};
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::load::LoadContext;
use crate::options::{Number, OptionDef, Options};
use crate::weights::{WEIGHTS, Weights, built_in_model, users_model};
pub use player::Champion;
use values::{Forecast, Measured};

pub(crate) const AGENT: AgentDef = AgentDef {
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
    let (model, make) = with_network(level, path.as_deref(), context)?;
    Ok(model.recorded_in(AgentFactory::of_advisor(make)))
}

/// The built-in champion of a game that has a network, for those who measure its values.
pub fn of_level(level: usize, context: &LoadContext) -> Result<Champion> {
    Ok(with_network(level, None, context)?.1(&PlayContext::default()))
}

/// The network at `path` or else the built-in one, and what makes each thread's champion with it.
fn with_network(
    level: usize,
    path: Option<&str>,
    context: &LoadContext,
) -> Result<(Weights<Model>, impl Fn(&PlayContext) -> Champion + Send + Sync + use<>)> {
    let variant = context.variant();
    let mut effort = Effort::LEVELS[level - 1];
    let mut gain_per_point = 0.0;
    let (model, snake_model) = match (path, network_for(variant)) {
        (Some(path), _) => (users_model(path, context)?, None),
        (None, _) if variant.suits_bitboards() => {
            (built_in_model(&BLOCK_NETWORK, context)?, Some(built_in_model(&SNAKE_NETWORK, context)?.shared))
        }
        (None, Some(file)) => {
            effort.threshold *= file.threshold_factor;
            gain_per_point = file.gain_per_point;
            (built_in_model(file, context)?, None)
        }
        (None, None) => refuse!("no network for {variant} is built in"),
    };
    let books = if variant.suits_bitboards() { built_in_books(context)? } else { Vec::new() };
    let measured = Measured::of(variant).filter(|_| path.is_none());
    let forecast = measured.map(|measured| Arc::new(Forecast::new(&measured.deaths, context.chances)));

    let own_model = model.shared.clone();
    let make = move |play: &PlayContext| {
        let search = |model: &Model| model.search(play.backend, effort, &play.stop);
        Champion {
            guide: Guide::new(&books),
            checks_books: level > 2,
            search: search(&own_model),
            snake_search: snake_model.as_deref().map(search),
            gain_per_point,
            forecast: forecast.clone(),
            fit: measured.and_then(|measured| measured.fit.as_ref()),
        }
    };
    Ok((model, make))
}
