//! The `ntuple` agent: a learned network, alone or under the search.

use std::sync::Arc;

use arena2048_core::text::printable;
use arena2048_core::{Bitboard, Game, Move, Position, Result, Turn, refuse};
use arena2048_ntuple::{
    MAX_FILE_BYTES, Network, NetworkEvaluator, Symmetries, WeightLookup, check_start, decode,
};
use arena2048_search::{Depth, Evaluator, Expectimax, MoveValues};
use arena2048_storage::hash_bytes;

use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::identity::Asset;
use crate::load::LoadContext;
use crate::options::{FilePath, OptionDef, OptionType, Optional, Options};
use crate::roles::{Advisor, Decision, NoMove, Player};
use crate::searching::{self, CUTOFF, Depths, TIME, depth_option};
use crate::shared::SharedTables;
use crate::weights::BuiltInWeights;

pub const AGENT: AgentDef = AgentDef {
    name: "ntuple",
    about: "judges boards by a learned n-tuple network, alone or under expectimax; 4x4 only",
    revision: 1,
    options: &[&WEIGHTS, &DEPTH, &CUTOFF, &TIME, &DOWNGRADE],
    build,
};

/// Revision 1 read networks without symmetries as if they had them.
const REVISION_WITHOUT_SYMMETRIES: u32 = 2;

const DEPTH: OptionDef<Depths> = depth_option(1);
const WEIGHTS: OptionDef<Optional<FilePath>> = OptionDef {
    key: "weights",
    about: "a file from `train` or TDL2048+; else the built-in network",
    values: Optional(FilePath),
    default: None,
};
const DOWNGRADE: OptionDef<Optional<LargeTiles>> = OptionDef {
    key: "downgrade",
    about: "from this tile on, see the large tiles halved; 16384 if built in, else 65536",
    values: Optional(LargeTiles),
    default: None,
};

struct LargeTiles;

impl OptionType for LargeTiles {
    type Value = u64;

    fn parse(&self, text: &str) -> Option<u64> {
        text.parse().ok().filter(|tile: &u64| tile.is_power_of_two() && (1024..=65536).contains(tile))
    }

    fn spell(&self, tile: &u64) -> Option<String> {
        Some(tile.to_string())
    }

    fn expected(&self) -> String {
        "a tile from 1024 to 65536".into()
    }
}

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    let LoadContext { rules, size, .. } = *context;
    if !Bitboard::suits(rules, size) {
        refuse!("networks play 4x4 under the 2048 rules, not {size} under {rules}; use expectimax");
    }
    let limits = searching::limits(options, &DEPTH, size)?;
    let path = options.get(&WEIGHTS);
    let downgrade = options.get(&DOWNGRADE).unwrap_or(if path.is_some() { 65536 } else { 16384 });
    options.default_to(&DOWNGRADE, Some(downgrade));

    let (network, hash) = match &path {
        Some(path) => {
            let bytes = context.read_asset(path, MAX_FILE_BYTES, check_start)?;
            shared_network(&bytes).map_err(|error| error.at(printable(path)))?
        }
        None => shared_network(BuiltInWeights::Ntuple.read(context)?)?,
    };
    let symmetries = network.layout().symmetries;
    let evaluator = move |play: &PlayContext| {
        NetworkEvaluator::new(WeightLookup::new(network.clone(), play.backend), downgrade)
    };
    let mut factory = if limits.depth == Depth::Fixed(1) {
        let one_ply = move |play: &PlayContext| OnePly { evaluator: evaluator(play), best_moves: Vec::new() };
        AgentFactory::of_advisor(one_ply.clone()).with_player(one_ply)
    } else {
        AgentFactory::of_advisor(move |play| Expectimax::new(evaluator(play), limits, &play.stop))
    };
    factory.identity.assets.push(Asset { role: WEIGHTS.key.into(), hash });
    factory.identity.trained_on = context.unless_usual_chances();
    if symmetries == Symmetries::None {
        factory.identity.revision = REVISION_WITHOUT_SYMMETRIES;
    }
    Ok(factory)
}

/// The network in a file, and the file's hash. Agents with the same weights share one copy.
fn shared_network(bytes: &[u8]) -> Result<(Arc<Network>, String)> {
    static NETWORKS: SharedTables<String, Network> = SharedTables::new();
    let hash = hash_bytes(bytes);
    Ok((NETWORKS.get_or_load(hash.clone(), || decode(bytes))?, hash))
}

/// Depth 1, which needs no search, and is fastest on many games at once.
struct OnePly {
    evaluator: NetworkEvaluator,
    best_moves: Vec<Option<Move>>,
}

impl OnePly {
    fn decision(&mut self, turn: &Turn) -> Decision {
        Decision::best_of(self.evaluator.move_values(turn.board()), self.evaluator.unit())
    }
}

impl Advisor for OnePly {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        Ok(self.decision(turn))
    }

    fn value_all(
        &mut self,
        boards: &[Position],
        _: &dyn Fn(&Position) -> Game,
        values: &mut Vec<MoveValues>,
    ) -> Result<()> {
        boards.chunks(self.batch_size()).for_each(|batch| self.evaluator.all_move_values(batch, values));
        Ok(())
    }
}

impl Player for OnePly {
    fn batch_size(&self) -> usize {
        16
    }

    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        self.best_moves.clear();
        self.evaluator.best_moves(turns.iter().map(|turn| turn.board()), &mut self.best_moves);
        for (index, turn) in turns.iter().enumerate() {
            moves.push(self.best_moves[index].unwrap_or_else(|| self.decision(turn).choice));
        }
        Ok(())
    }
}
