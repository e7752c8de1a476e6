//! The `ntuple` agent: a learned network, alone or under the search.

use std::sync::Arc;

use arena2048_core::{Board, Game, Move, Position, Result, Turn, refuse};
use arena2048_ntuple::{Model, Network, NetworkEvaluator, Symmetries, WeightLookup};
use arena2048_search::{Depth, Evaluator, Expectimax, Limits, MoveValues, Unit};

use crate::built_in_files::network_for;
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::load::LoadContext;
use crate::options::{OptionDef, OptionType, Options};
use crate::roles::{Advisor, Decision, NoMove, Player};
use crate::searching::{self, CUTOFF, Depths, TIME, depth_option};
use crate::weights::{WEIGHTS, built_in_model, users_network};

pub const AGENT: AgentDef = AgentDef {
    name: "ntuple",
    about: "judges boards by a learned n-tuple network, alone or under expectimax; up to 16 cells",
    revision: 3,
    options: &[&WEIGHTS, &DEPTH, &CUTOFF, &TIME, &DOWNGRADE],
    build,
};

/// The last revision that changed the games of a user's network. Runs with that network replay from there on.
fn revision_with(network: &Network) -> u32 {
    if network.layout().symmetries == Symmetries::None { 2 } else { 1 }
}

const DEPTH: OptionDef<Depths> = depth_option(1);
const DOWNGRADE: OptionDef<LargeTiles> = OptionDef {
    key: "downgrade",
    about: "from this tile on, see the large tiles halved",
    values: LargeTiles,
    default: 65536,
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
    let limits = searching::limits(options, &DEPTH, context.size)?;
    let downgrade = options.get(&DOWNGRADE);
    if let Some(path) = options.get(&WEIGHTS) {
        let network = users_network(&path, context)?;
        let mut factory = play_with(network.shared.clone(), limits, downgrade, None);
        factory.identity.revision = revision_with(&network.shared);
        return Ok(network.recorded_in(factory));
    }
    let Some(file) = network_for(context.variant()) else {
        refuse!(
            "no network for {} is built in; train one and name it as weights=FILE, or use champion",
            context.variant()
        )
    };
    let model = built_in_model(file, context)?;
    let final_points = file.final_points.lines().flat_map(str::parse).collect();
    let scale = Scale { model: model.shared.clone(), final_points, downgrade };
    let mut factory = play_with(model.shared.network.clone(), limits, downgrade, Some(scale));
    factory.identity.revision = AGENT.revision;
    Ok(model.recorded_in(factory))
}

fn play_with(network: Arc<Network>, limits: Limits, downgrade: u64, scale: Option<Scale>) -> AgentFactory {
    let evaluator = move |play: &PlayContext| {
        NetworkEvaluator::new(WeightLookup::new(network.clone(), play.backend), downgrade)
    };
    if limits.depth == Depth::Fixed(1) {
        let one_ply = move |play: &PlayContext| OnePly { evaluator: evaluator(play), best_moves: Vec::new() };
        factory_of(one_ply.clone(), scale).with_player(one_ply)
    } else {
        factory_of(move |play| Expectimax::new(evaluator(play), limits, &play.stop), scale)
    }
}

fn factory_of<A: Advisor + 'static>(
    make: impl Fn(&PlayContext) -> A + Send + Sync + 'static,
    scale: Option<Scale>,
) -> AgentFactory {
    match scale {
        Some(scale) => {
            AgentFactory::of_advisor(move |play| InPoints { advisor: make(play), scale: scale.clone() })
        }
        None => AgentFactory::of_advisor(make),
    }
}

/// Turns a built-in network's survival values into points still to come.
#[derive(Clone)]
struct Scale {
    model: Arc<Model>,
    /// Empty for a network that has learned points.
    final_points: Arc<[f32]>,
    downgrade: u64,
}

impl Scale {
    /// `None` where the points are not known, or the values are those of a downgraded board.
    fn points(&self, board: &Position, values: MoveValues) -> Option<MoveValues> {
        let points = self.model.calibration.points_without_search(board, values, &self.final_points)?;
        // Different values may come to the same points.
        let Decision { choice, .. } = Decision::best_of(values, Unit::None);
        (board.max_tile() < self.downgrade).then(|| Decision::chosen(choice, points, Unit::Points).values)
    }
}

struct InPoints<A> {
    advisor: A,
    scale: Scale,
}

impl<A: Advisor> Advisor for InPoints<A> {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let decision = self.advisor.decide(turn)?;
        let points = self.scale.points(turn.board(), decision.values);
        Ok(points.map_or(decision, |values| Decision { values, unit: Unit::Points, ..decision }))
    }

    fn value_all(
        &mut self,
        boards: &[Position],
        game_at: &dyn Fn(&Position) -> Game,
        values: &mut Vec<MoveValues>,
    ) -> Result<()> {
        let first = values.len();
        self.advisor.value_all(boards, game_at, values)?;
        for (values, board) in values[first..].iter_mut().zip(boards) {
            *values = self.scale.points(board, *values).unwrap_or(*values);
        }
        Ok(())
    }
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
        self.evaluator.all_move_values(boards, values);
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
