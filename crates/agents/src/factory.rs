use std::sync::Arc;

use arena2048_core::{Move, Result, Stop, Turn, message_of};
use arena2048_kernels::{Backend, Policy};

use crate::identity::Identity;
use crate::roles::{Advisor, Agent, Decision, Failure, Fault, NoMove, Player};
use crate::tables::{Coverage, UsedTables};

/// What a player or an advisor works with. Nothing in it can change a game.
#[derive(Clone, Debug)]
pub struct PlayContext {
    /// The kernels to use.
    pub backend: Backend,
    /// Tells it to give up its move. An answer that comes after that is not used.
    pub stop: Stop,
}

impl Default for PlayContext {
    fn default() -> Self {
        Self { backend: Backend::fastest(), stop: Stop::default() }
    }
}

type Maker<T> = Arc<dyn Fn(&PlayContext) -> Box<T> + Send + Sync>;

/// An agent that is loaded and ready. It makes a player or an advisor for each thread.
#[derive(Clone)]
pub struct AgentFactory {
    /// What a stored run records.
    pub identity: Identity,
    /// The same agent for the vector lanes, which play whole games without a player.
    pub lane_policy: Option<Policy>,
    /// The endgame tables that it has used so far, or is sure to use.
    pub tables: UsedTables,
    /// For an agent that judges only the boards of its tables.
    pub coverage: Option<Coverage>,
    /// Whether its advisors may say what the moves are worth.
    pub gives_values: bool,
    make_player: Maker<dyn Player>,
    make_advisor: Maker<dyn Advisor>,
}

impl std::fmt::Debug for AgentFactory {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("AgentFactory").field("identity", &self.identity).finish_non_exhaustive()
    }
}

impl AgentFactory {
    /// An agent that gives no values.
    pub fn of_agent<A: Agent + 'static>(make: impl Fn(&PlayContext) -> A + Send + Sync + 'static) -> Self {
        Self { gives_values: false, ..Self::of_advisor(move |context| AgentAsAdvisor(make(context))) }
    }

    /// An agent that gives values, and plays one game at a time.
    pub fn of_advisor<A: Advisor + 'static>(
        make: impl Fn(&PlayContext) -> A + Send + Sync + 'static,
    ) -> Self {
        let make = Arc::new(make);
        let make_for_player = make.clone();
        Self::new(
            Arc::new(move |context| Box::new(AdvisorAsPlayer(make_for_player(context)))),
            Arc::new(move |context| Box::new(make(context))),
        )
    }

    /// An agent that gives no values, and may fail or play many games at once.
    pub fn of_player<P: Player + 'static>(make: impl Fn(&PlayContext) -> P + Send + Sync + 'static) -> Self {
        let make = Arc::new(make);
        let make_for_advisor = make.clone();
        let factory = Self::new(
            Arc::new(move |context| Box::new(make(context))),
            Arc::new(move |context| Box::new(PlayerAsAdvisor(make_for_advisor(context)))),
        );
        Self { gives_values: false, ..factory }
    }

    /// The same agent with a faster player, which must choose the moves that its advisor does.
    pub fn with_player<P: Player + 'static>(
        self,
        make: impl Fn(&PlayContext) -> P + Send + Sync + 'static,
    ) -> Self {
        Self { make_player: Arc::new(move |context| Box::new(make(context))), ..self }
    }

    fn new(make_player: Maker<dyn Player>, make_advisor: Maker<dyn Advisor>) -> Self {
        let identity = Identity { repeatable: true, ..Identity::default() };
        Self {
            identity,
            lane_policy: None,
            tables: UsedTables::default(),
            coverage: None,
            gives_values: true,
            make_player,
            make_advisor,
        }
    }

    /// A player for one thread.
    pub fn player(&self, context: &PlayContext) -> Box<dyn Player> {
        (self.make_player)(context)
    }

    /// An advisor for one thread.
    pub fn advisor(&self, context: &PlayContext) -> Box<dyn Advisor> {
        (self.make_advisor)(context)
    }
}

struct AgentAsAdvisor<A>(A);

impl<A: Agent> Advisor for AgentAsAdvisor<A> {
    #[inline]
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        Ok(Decision::without_values(self.0.choose(turn)))
    }
}

struct AdvisorAsPlayer<A>(A);

impl<A: Advisor> Player for AdvisorAsPlayer<A> {
    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        for turn in turns {
            let choice = self
                .0
                .decide_move(turn)
                .map_err(|error| Failure { fault: Fault::Crash, detail: message_of(error) })?;
            moves.push(choice);
        }
        Ok(())
    }
}

struct PlayerAsAdvisor<P>(P);

impl<P: Player> Advisor for PlayerAsAdvisor<P> {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let mut moves = Vec::new();
        self.0.choose_all(&mut [turn], &mut moves).map_err(|no_move| no_move.into_error(turn.board()))?;
        Ok(Decision { values: self.0.last_values(), ..Decision::without_values(moves[0]) })
    }
}
