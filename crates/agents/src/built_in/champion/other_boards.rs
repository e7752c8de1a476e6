//! The champion of every game but the usual one: perfect play, a searched network, or the searched heuristic.

use std::sync::Arc;

use arena2048_core::{Board, Move, Position, Result, Size, SpawnChances, Turn};
use arena2048_ntuple::{Model, NetworkEvaluator, WeightLookup};
use arena2048_search::heuristic::Heuristic;
use arena2048_search::{Depth, Expectimax, Limits, Unit, downgraded};
use arena2048_tables::BuildContext;
use arena2048_tables::small::{DEFAULT_MEMORY_LIMIT, Objective, Problem, ValueTable};

use super::{Champion, with_network};
use crate::built_in_files::network_for;
use crate::factory::{AgentFactory, PlayContext};
use crate::load::LoadContext;
use crate::recommended::CELLS_SOLVED_AT_ONCE;
use crate::roles::{Advisor, Decision};
use crate::shared::SharedTables;
use crate::weights::users_network;

pub fn build(level: usize, path: Option<&str>, context: &LoadContext) -> Result<AgentFactory> {
    let variant = context.variant();
    let limits = limits(level, variant.size);
    let by_heuristic = move |play: &PlayContext| Expectimax::new(Heuristic::tuned(), limits, &play.stop);

    if let Some(path) = path {
        if variant.suits_packed_boards() {
            let (model, make) = with_network(level, Some(path), context)?;
            return Ok(model.recorded_in(AgentFactory::of_advisor(make)));
        }
        let network = users_network(path, context)?;
        let shared = network.shared.clone();
        let make = move |play: &PlayContext| {
            let evaluator = NetworkEvaluator::new(WeightLookup::new(shared.clone(), play.backend), 65536);
            Expectimax::new(evaluator, limits, &play.stop)
        };
        return Ok(network.recorded_in(AgentFactory::of_advisor(make)));
    }

    if variant.size.cells() <= CELLS_SOLVED_AT_ONCE {
        let table = solved(context)?;
        return Ok(AgentFactory::of_advisor(move |play| Perfect {
            table: table.clone(),
            fallback: by_heuristic(play),
        }));
    }

    if network_for(variant).is_some() {
        let (model, champion) = with_network(level, None, context)?;
        let shared = model.shared.clone();
        let make = move |play: &PlayContext| Learned {
            champion: champion(play),
            model: shared.clone(),
            fallback: by_heuristic(play),
        };
        return Ok(model.recorded_in(AgentFactory::of_advisor(make)));
    }

    let mut factory = AgentFactory::of_advisor(by_heuristic);
    factory.identity.trained_on = context.unless_usual_chances();
    Ok(factory)
}

/// Each level's expectimax. Its cutoff lets it go deep only on a crowded board.
fn limits(level: usize, size: Size) -> Limits {
    let levels = match size.cells() {
        ..=10 => [(2, 0.0), (4, 0.05), (5, 0.005), (7, 0.001)],
        11..=16 => [(2, 0.0), (3, 0.15), (4, 0.02), (6, 0.003)],
        _ => [(1, 0.0), (2, 0.0), (3, 0.15), (3, 0.01)],
    };
    let (depth, cutoff) = levels[level - 1];
    Limits { depth: Depth::Fixed(depth), cutoff, time: None }
}

/// It is solved in a moment, so the cache is left alone.
fn solved(context: &LoadContext) -> Result<Arc<ValueTable>> {
    static TABLES: SharedTables<Problem, ValueTable> = SharedTables::new();
    let problem = Problem::of(context.variant())?;
    let build = BuildContext::within(DEFAULT_MEMORY_LIMIT, &context.work);
    TABLES.get_or_load(problem, || context.work.in_pool(|| problem.tabulate(Objective::Score, &build)))
}

struct Perfect {
    table: Arc<ValueTable>,
    /// For tiles that are too large to solve.
    fallback: Expectimax<Heuristic>,
}

impl Advisor for Perfect {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        match self.table.values(turn.board()) {
            Ok(values) => Ok(Decision::best_of(values, Unit::Points)),
            Err(_) => self.fallback.decide(turn),
        }
    }
}

struct Learned {
    model: Arc<Model>,
    champion: Champion,
    /// For a board with more on it than the network's own games ever had.
    fallback: Expectimax<Heuristic>,
}

impl Learned {
    /// The board that the network is shown, unless the fallback must play. Hardly a game makes the largest tile
    /// that the cells have room for, so the network knows those boards only with that tile halved.
    fn shown(&self, board: &Position) -> Option<Position> {
        let is_known = self.model.calibration.has_measured(board.mass());
        is_known.then(|| downgraded(board, 2 << board.size().cells()))
    }
}

impl Advisor for Learned {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let Some(board) = self.shown(turn.board()) else { return self.fallback.decide(turn) };
        let decision = self.champion.advise(&board, turn.chances());
        Ok(Decision { milestone: decision.milestone.filter(|_| board == *turn.board()), ..decision })
    }

    fn decide_move(&mut self, turn: &mut Turn) -> Result<Move> {
        let Some(board) = self.shown(turn.board()) else { return self.fallback.decide_move(turn) };
        Ok(self.champion.choose(&board, turn.chances()))
    }

    fn luck(&mut self, after: &Position, spawned: &Position, chances: SpawnChances) -> Option<f64> {
        self.champion.luck(after, spawned, chances)
    }
}
