//! The `expectimax` agent: the search over the heuristic or the plain score.

use arena2048_core::Result;
use arena2048_search::heuristic::Heuristic;
use arena2048_search::{Expectimax, ScoreEvaluator};

use crate::definition::AgentDef;
use crate::factory::AgentFactory;
use crate::load::LoadContext;
use crate::options::{OneOf, OptionDef, Options};
use crate::searching::{self, CUTOFF, Depths, TIME, depth_option};

pub const AGENT: AgentDef = AgentDef {
    name: "expectimax",
    about: "searches its moves and the spawns, and judges boards by a tuned heuristic",
    revision: 1,
    options: &[&DEPTH, &CUTOFF, &TIME, &EVAL],
    build,
};

const DEPTH: OptionDef<Depths> = depth_option(2);
const EVAL: OptionDef<OneOf<Eval>> = OptionDef {
    key: "eval",
    about: "heuristic, or score for points alone",
    values: OneOf(&[("heuristic", Eval::Heuristic), ("score", Eval::Score)]),
    default: Eval::Heuristic,
};

#[derive(Clone, Copy, PartialEq)]
enum Eval {
    Heuristic,
    Score,
}

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let limits = searching::limits(options, &DEPTH, context.size)?;
    Ok(match options.get(&EVAL) {
        Eval::Heuristic => {
            let mut factory =
                AgentFactory::of_advisor(move |play| Expectimax::new(Heuristic::tuned(), limits, &play.stop));
            factory.identity.trained_on = context.unless_usual_chances();
            factory
        }
        Eval::Score => AgentFactory::of_advisor(move |play| {
            Expectimax::new(ScoreEvaluator::default(), limits, &play.stop)
        }),
    })
}
