//! What should be played here, and how close are the other moves?

use std::collections::HashMap;

use arena2048_core::text::quoted;
use arena2048_core::{
    Board, Error, Game, Move, Position, Result, Rules, Setup, Size, SpawnChances, Stop, Turn,
};
use arena2048_search::{MoveValues, Unit};
use serde::{Serialize, Serializer};

use crate::loaded::LoadedAgents;
use crate::recommended::hint_agent;
use crate::tables::{Coverage, TableId};
use crate::{Advisor, AgentFactory, Decision, PlayContext, Player};

/// An agent's view of one board. It serializes as a line of `arena2048 analyze`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Analysis {
    /// The board.
    pub board: Position,
    /// The agent's move, unless the board is dead.
    pub best: Option<Move>,
    /// What the values mean.
    pub unit: Unit,
    /// The tile whose chances the moves have, if the agent knows them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub milestone: Option<u64>,
    /// The endgame table that the values come from, if they do.
    #[serde(flatten)]
    pub table: Option<TableId>,
    /// Why there is no best move and no value, if the board fits none of the agent's tables.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_message")]
    pub reason: Option<Error>,
    /// Each legal move, by its number.
    #[serde(serialize_with = "by_name")]
    pub moves: [Option<Candidate>; 4],
    /// Beside a bot's values, the view of the default judge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge: Option<Box<Analysis>>,
}

/// One legal move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Candidate {
    /// The board after the push, before the spawn.
    pub after: Position,
    /// The points of the push.
    pub points: u64,
    /// What the agent thinks it worth.
    pub value: Option<f64>,
    /// The chance of then making the milestone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub chance: Option<f64>,
}

impl Analysis {
    /// That of a decision, or of none.
    pub fn of(board: &Position, decision: Option<Decision>) -> Self {
        Self {
            board: *board,
            best: decision.map(|decision| decision.choice),
            unit: decision.map_or(Unit::None, |decision| decision.unit),
            milestone: decision.and_then(|decision| Some(decision.milestone?.tile)),
            table: None,
            reason: None,
            moves: candidates(board, decision),
            judge: None,
        }
    }

    /// What a move is worth, if it is legal and the agent gives values.
    pub fn value(&self, direction: Move) -> Option<f64> {
        self.moves[direction as usize]?.value
    }

    /// What the agent's own move is worth.
    pub fn best_value(&self) -> Option<f64> {
        self.value(self.best?)
    }
}

fn candidates(board: &Position, decision: Option<Decision>) -> [Option<Candidate>; 4] {
    Move::ALL.map(|direction| {
        let push = board.push(direction)?;
        let value = decision.and_then(|decision| decision.values[direction as usize]);
        let chance = decision.and_then(|decision| decision.milestone?.chances[direction as usize]);
        Some(Candidate { after: push.after, points: push.points, value, chance })
    })
}

fn by_name<S: Serializer>(moves: &[Option<Candidate>; 4], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Move::ALL.into_iter().zip(moves))
}

fn as_message<S: Serializer>(error: &Option<Error>, serializer: S) -> Result<S::Ok, S::Error> {
    error.as_ref().map(Error::to_string).serialize(serializer)
}

/// Analyzes boards of any size. It loads its agent for each size when the first such board comes.
pub struct Analyzer {
    agent: Option<String>,
    seed: u64,
    chances: SpawnChances,
    agents: LoadedAgents,
}

/// One thread's advisors for an [`Analyzer`], one for each agent and size.
pub struct Advisors {
    context: PlayContext,
    loaded: Vec<Loaded>,
    /// Loading can take long before it fails, so it is not tried again for every board.
    failed: HashMap<(String, Rules, Size), Error>,
}

struct Loaded {
    agent: String,
    rules_and_size: (Rules, Size),
    factory: AgentFactory,
    advisor: Box<dyn Advisor>,
    /// Made when moves alone are first asked for.
    player: Option<Box<dyn Player>>,
}

impl Advisors {
    /// No advisor yet. Those to come get this context.
    pub fn new(context: &PlayContext) -> Self {
        Self { context: context.clone(), loaded: Vec::new(), failed: HashMap::new() }
    }

    /// What ends their work.
    pub fn stop(&self) -> &Stop {
        &self.context.stop
    }
}

impl Analyzer {
    /// Analyzes with this agent, or else with the default for each board.
    pub fn new(agent: Option<&str>, seed: u64, chances: SpawnChances, agents: LoadedAgents) -> Self {
        Self { agent: agent.map(String::from), seed, chances, agents }
    }

    /// The agent that was asked for, if any.
    pub fn chosen_agent(&self) -> Option<&str> {
        self.agent.as_deref()
    }

    /// The agent that judges this board. The default is a strong one that answers at once.
    pub fn agent_for(&self, board: &Position) -> &str {
        self.chosen_agent().unwrap_or(hint_agent(board))
    }

    /// Analyzes a board as the start of game 0, so that no answer depends on an earlier one.
    pub fn analyze(&self, board: &Position, advisors: &mut Advisors) -> Result<Analysis> {
        self.analyze_with(self.agent_for(board), board, advisors)
    }

    /// As [`analyze`](Self::analyze), but a board that fits no table gets its reason, and is no error.
    pub fn analyze_or_explain(&self, board: &Position, advisors: &mut Advisors) -> Result<Analysis> {
        let place = self.place_of(self.agent_for(board), board, advisors)?;
        let coverage = advisors.loaded[place].factory.coverage.as_ref();
        let Some(Err(reason)) = coverage.map(|coverage| coverage.table_for(board)) else {
            return self.analyze(board, advisors);
        };
        Ok(Analysis { reason: Some(reason), ..Analysis::of(board, None) })
    }

    /// The same with another agent than its own.
    pub fn analyze_with(&self, agent: &str, board: &Position, advisors: &mut Advisors) -> Result<Analysis> {
        let place = self.place_of(agent, board, advisors)?;
        let Loaded { advisor, factory, .. } = &mut advisors.loaded[place];
        let table = factory.coverage.as_ref().map(|coverage| coverage.table_for(board)).transpose()?;
        let mut game = Game::new(&self.setup_at(board), 0);
        let decision = (!game.is_over()).then(|| advisor.decide(game.turn_mut()));
        // An advisor that was stopped has only given up, whatever it says.
        advisors.context.stop.check()?;
        Ok(Analysis { table, ..Analysis::of(board, decision.transpose()?) })
    }

    /// What an agent thinks a spawn's [luck](Advisor::luck).
    pub fn luck(
        &self,
        agent: &str,
        after: &Position,
        spawned: &Position,
        advisors: &mut Advisors,
    ) -> Result<Option<f64>> {
        let place = self.place_of(agent, after, advisors)?;
        Ok(advisors.loaded[place].advisor.luck(after, spawned, self.chances))
    }

    /// The values alone, of boards of one size. They are those of [`analyze`](Self::analyze).
    pub fn values(&self, boards: &[Position], advisors: &mut Advisors) -> Result<Vec<MoveValues>> {
        let Some(first) = boards.first() else { return Ok(Vec::new()) };
        let agent = self.agent_for(first);
        let place = self.place_of(agent, first, advisors)?;
        let mut values = Vec::with_capacity(boards.len());
        let game_at = |board: &Position| Game::new(&self.setup_at(board), 0);
        let outcome = advisors.loaded[place].advisor.value_all(boards, &game_at, &mut values);
        advisors.context.stop.check()?;
        outcome.map_err(|error| error.at(boards[values.len()]))?;
        let lacks_values =
            |(board, values): (&Position, &MoveValues)| board.can_move() && *values == [None; 4];
        let is_by_table = advisors.loaded[place].factory.coverage.is_some();
        if !is_by_table && boards.iter().zip(&values).any(lacks_values) {
            let error = Error::input(format!("{} gives no values", quoted(agent)));
            return Err(error.advise("use an agent such as champion, ntuple or expectimax"));
        }
        Ok(values)
    }

    /// The agent's own move on each of these boards of one size, as quickly as in a game. A dead board has none.
    pub fn moves(&self, boards: &[Position], advisors: &mut Advisors) -> Result<Vec<Option<Move>>> {
        let Some(first) = boards.first() else { return Ok(Vec::new()) };
        let place = self.place_of(self.agent_for(first), first, advisors)?;
        let Loaded { factory, player, .. } = &mut advisors.loaded[place];
        let player = player.get_or_insert_with(|| factory.player(&advisors.context));
        let mut all = Vec::with_capacity(boards.len());
        let mut moves = Vec::new();
        for batch in boards.chunks(player.batch_size().max(1)) {
            let mut games: Vec<Game> =
                batch.iter().map(|board| Game::new(&self.setup_at(board), 0)).collect();
            let mut turns: Vec<&mut Turn> =
                games.iter_mut().filter(|game| !game.is_over()).map(Game::turn_mut).collect();
            let outcome = if turns.is_empty() { Ok(()) } else { player.choose_all(&mut turns, &mut moves) };
            advisors.context.stop.check()?;
            outcome.map_err(|no_move| no_move.into_error(&batch[0]))?;
            let mut moves = moves.drain(..);
            all.extend(games.iter().map(|game| if game.is_over() { None } else { moves.next() }));
        }
        Ok(all)
    }

    /// For boards like this one: which of them the agent judges, unless it judges all.
    pub fn coverage(&self, board: &Position) -> Result<Option<Coverage>> {
        self.coverage_of(self.agent_for(board), board)
    }

    /// The same for another agent than its own.
    pub fn coverage_of(&self, agent: &str, board: &Position) -> Result<Option<Coverage>> {
        Ok(self.factory(agent, board)?.coverage)
    }

    /// The chance of the rare tile that it assumes.
    pub fn chances(&self) -> SpawnChances {
        self.chances
    }

    /// Where this agent's advisor for such boards is. It is made if need be.
    fn place_of(&self, agent: &str, board: &Position, advisors: &mut Advisors) -> Result<usize> {
        let rules_and_size = (board.rules(), board.size());
        let is_wanted = |loaded: &Loaded| loaded.rules_and_size == rules_and_size && loaded.agent == agent;
        if let Some(place) = advisors.loaded.iter().position(is_wanted) {
            return Ok(place);
        }
        let key = (agent.to_string(), board.rules(), board.size());
        if let Some(error) = advisors.failed.get(&key) {
            return Err(error.clone());
        }
        let factory =
            self.factory(agent, board).inspect_err(|error| _ = advisors.failed.insert(key, error.clone()))?;
        let advisor = factory.advisor(&advisors.context);
        advisors.loaded.push(Loaded { agent: agent.into(), rules_and_size, factory, advisor, player: None });
        Ok(advisors.loaded.len() - 1)
    }

    fn setup_at(&self, board: &Position) -> Setup {
        Setup::starting_from(*board, self.seed).with_chances(self.chances)
    }

    fn factory(&self, agent: &str, board: &Position) -> Result<AgentFactory> {
        self.agents.get(agent, &self.setup_at(board))
    }
}
