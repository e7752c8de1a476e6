//! The `endgame` agent: a table's move where one fits, and elsewhere that of `champion`.

use std::sync::Arc;

use arena2048_core::{Board, Move, Position, Result, SpawnChances, Stop, Turn, refuse};
use arena2048_search::{MoveValues, Unit};
use arena2048_tables::endgame::{Choice, Endgame, Formation, Goal, OnDemand};

use crate::built_in::champion;
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::identity::Identity;
use crate::load::LoadContext;
use crate::options::{OptionDef, OptionType, Optional, Options};
use crate::roles::{Advisor, Decision, NoMove, Player};
use crate::tables::{TableId, Tables};

pub const AGENT: AgentDef = AgentDef {
    name: "endgame",
    about: "plays perfectly for the next tile while the large tiles keep a formation; 4x4 only",
    // Its games change whenever the champion's do.
    revision: 1 + champion::AGENT.revision,
    options: &[&FORMATION, &GOAL],
    build,
};

const FORMATION: OptionDef<Optional<Formations>> = OptionDef {
    key: "formation",
    about: "block, row, or masks such as XXX./XXX./XX../....; else that of the board",
    values: Optional(Formations),
    default: None,
};
const GOAL: OptionDef<Optional<Goals>> = OptionDef {
    key: "goal",
    about: "the tile to make, 16 to 2048; else the smallest large tile, up to 512",
    values: Optional(Goals),
    default: None,
};

/// Any text. `build` reads it, since a formation can say what is wrong with it.
struct Formations;

impl OptionType for Formations {
    type Value = String;

    fn parse(&self, text: &str) -> Option<String> {
        Some(text.parse().map_or(text.into(), |formation: Formation| formation.standard().name()))
    }

    fn spell(&self, text: &String) -> Option<String> {
        Some(text.clone())
    }

    fn expected(&self) -> String {
        "block, row, or masks".into()
    }
}

struct Goals;

impl OptionType for Goals {
    type Value = Goal;

    fn parse(&self, text: &str) -> Option<Goal> {
        Goal::new(text.parse().ok()?).ok()
    }

    fn spell(&self, goal: &Goal) -> Option<String> {
        Some(goal.to_string())
    }

    fn expected(&self) -> String {
        "a tile from 16 to 2048".into()
    }
}

fn build(options: &mut Options, context: &LoadContext) -> Result<AgentFactory> {
    Endgame::check_game(context.rules, context.size)?;
    let formation = options.get(&FORMATION).map(|text| text.parse()).transpose()?;
    let choice = Choice { formation, goal: options.get(&GOAL) };
    let tables = Arc::new(Tables::new(&context.work));
    if let Choice { formation: Some(formation), goal: Some(goal) } = &choice {
        let endgame = Endgame::new(formation, *goal, context.chances)?;
        if !context.defers_tables {
            tables.get(&endgame, &context.work.stop)?;
        }
    }

    let chances = context.chances;
    let used = tables.used.clone();
    let fallback = champion::AGENT.load("", context)?;
    let Identity { assets, trained_on, .. } = fallback.identity.clone();
    let for_coverage = choice.clone();
    let make = move |play: &PlayContext| TablePlayer {
        choice: choice.clone(),
        tables: tables.clone(),
        current: None,
        fallback: fallback.advisor(play),
        stop: play.stop.clone(),
    };
    let mut factory = AgentFactory::of_advisor(make.clone()).with_player(make);
    factory.identity = Identity { assets, trained_on, ..factory.identity };
    factory.tables = used;
    factory.coverage = Some(Arc::new(move |board| covering_table(&for_coverage, board, chances)));
    Ok(factory)
}

fn covering_table(choice: &Choice, board: &Position, chances: SpawnChances) -> Result<TableId> {
    let Some((formation, goal)) = choice.for_board(board) else {
        match &choice.formation {
            Some(formation) => {
                refuse!("{board} does not fit {}: it has too few tiles of 16 or more", formation.name())
            }
            None => refuse!(
                "no table fits {board}; that takes {}. Or else name a formation and a goal, as in \
                 endgame:formation=XXXX/X.../..../....,goal=128",
                Choice::RULE
            ),
        }
    };
    let endgame = Endgame::new(&formation, goal, chances)?;
    endgame.check_fit(board)?;
    Ok(TableId::of(&endgame))
}

struct TablePlayer {
    choice: Choice,
    tables: Arc<Tables>,
    /// The table of the last board that fitted.
    current: Option<OnDemand>,
    fallback: Box<dyn Advisor>,
    stop: Stop,
}

impl TablePlayer {
    /// `None` if no table fits.
    fn table_values(&mut self, turn: &Turn) -> Result<Option<MoveValues>> {
        let board = turn.board();
        let Some((formation, goal)) = self.choice.for_board(board) else { return Ok(None) };
        if !formation.fits(board, goal) {
            return Ok(None);
        }
        let is_wanted = |current: &OnDemand| {
            let endgame = current.table().endgame();
            endgame.goal() == goal && *endgame.formation() == formation
        };
        loop {
            let current = match self.current.take().filter(is_wanted) {
                Some(current) => current,
                None => OnDemand::new(
                    self.tables.get(&Endgame::new(&formation, goal, turn.chances())?, &self.stop)?,
                ),
            };
            let current = self.current.insert(current);
            match current.move_values(board, &self.stop) {
                // Asking for the table again has it built again.
                Err(_) if current.table().is_damaged() => self.current = None,
                values => return values.map(Some),
            }
        }
    }
}

impl Advisor for TablePlayer {
    fn decide(&mut self, turn: &mut Turn) -> Result<Decision> {
        let Some(values) = self.table_values(turn)? else {
            // The champion's points do not belong among probabilities.
            return self.fallback.decide_move(turn).map(Decision::without_values);
        };
        // A move that only merges large tiles is legal, and gives up the formation.
        let legal = turn.board().legal_moves();
        let values = Move::ALL
            .map(|direction| legal.contains(direction).then(|| values[direction as usize].unwrap_or(0.0)));
        let mut decision = Decision::best_of(values, Unit::Probability);
        if values[decision.choice as usize] == Some(0.0) {
            decision.choice = self.fallback.decide_move(turn)?;
        }
        Ok(decision)
    }
}

/// A table that cannot be built is no fault of the agent's, so it ends the run and fails no game.
impl Player for TablePlayer {
    fn choose_all(&mut self, turns: &mut [&mut Turn], moves: &mut Vec<Move>) -> Result<(), NoMove> {
        for turn in turns {
            moves.push(self.decide(turn).map_err(NoMove::Aborted)?.choice);
        }
        Ok(())
    }
}
