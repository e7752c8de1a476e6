//! The `champion` agent: the strongest player for its time per move.

use arena2048_core::{Bitboard, Move, Result, Turn, refuse};
use arena2048_ntuple::Model;
use arena2048_search::Evaluator;
use arena2048_search::selective::{Advice, Effort, Selective};

use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::load::LoadContext;
use crate::options::{Number, OptionDef, Options};
use crate::roles::{Advisor, Decision, NoMove, Player};
use crate::shared::SharedTables;
use crate::weights::{WEIGHTS, built_in_model, users_weights};

pub const AGENT: AgentDef = AgentDef {
    name: "champion",
    about: "the strongest player: a learned network, searched deeply where the board is dangerous; 4x4 only",
    revision: 1,
    options: &[&LEVEL, &WEIGHTS],
    build,
};

const LEVEL: OptionDef<Number<usize>> = OptionDef {
    key: "level",
    about: "1 to 4; each is stronger than the last, and takes six to twelve times as long",
    values: Number { what: "a whole number", range: 1..=Effort::LEVELS.len() },
    default: 3,
};

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let LoadContext { rules, size, .. } = *context;
    if !Bitboard::suits(rules, size) {
        refuse!("it plays 4x4 under the 2048 rules, not {size} under {rules}; use expectimax");
    }
    let effort = Effort::LEVELS[options.get(&LEVEL) - 1];
    let (model, weights) = match options.get(&WEIGHTS) {
        Some(path) => {
            static MODELS: SharedTables<String, Model> = SharedTables::new();
            users_weights(&path, context, &MODELS, |bytes| Model::decode(bytes, &context.work.stop))?
        }
        None => built_in_model(context)?,
    };
    let make = move |play: &PlayContext| model.search(play.backend, effort, &play.stop);
    let mut factory = AgentFactory::of_advisor(make.clone()).with_player(make);
    factory.identity.assets.push(weights);
    factory.identity.trained_on = context.unless_usual_chances();
    Ok(factory)
}

impl<E: Evaluator> Advisor for Selective<E> {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let Advice { choice, values, unit } = self.advise(turn.board(), turn.chances());
        Ok(Decision { choice, values, unit })
    }

    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        Ok(self.choose(turn.board(), turn.chances()))
    }
}

impl<E: Evaluator> Player for Selective<E> {
    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        moves.extend(turns.iter().map(|turn| self.choose(turn.board(), turn.chances())));
        Ok(())
    }
}
