//! The `endgame` agent: a table's move where one fits, and elsewhere that of `champion`.

use std::sync::Arc;

use arena2048_core::{Board, Move, Result, Stop, Turn};
use arena2048_search::{MoveValues, Unit};
use arena2048_tables::endgame::{Choice, Chosen, Endgame, Formation, Goal, OnDemand, Place};

use crate::built_in::champion;
use crate::definition::AgentDef;
use crate::factory::{AgentFactory, PlayContext};
use crate::identity::Identity;
use crate::load::LoadContext;
use crate::options::{OneOf, OptionDef, OptionType, Optional, Options};
use crate::roles::{Advisor, Decision, NoMove, Player};
use crate::tables::{Builds, Coverage, Tables};

pub const AGENT: AgentDef = AgentDef {
    name: "endgame",
    about: "plays perfectly for the next tile while the large tiles keep a formation; 4x4 only",
    // Its games change whenever the champion's do.
    revision: 2 + champion::AGENT.revision,
    options: &[&FORMATION, &GOAL, &PLACE, &BUILD],
    build,
};

const FORMATION: OptionDef<Optional<Formations>> = OptionDef {
    key: "formation",
    about: "block, row, five, loose-block, t, or masks such as XXX./XXX./XX../....; else that of the board",
    values: Optional(Formations),
    default: None,
};
const GOAL: OptionDef<Optional<Goals>> = OptionDef {
    key: "goal",
    about: "the tile to make, 16 to 2048; else the smallest large tile, up to 512",
    values: Optional(Goals),
    default: None,
};

const PLACE: OptionDef<Optional<Places>> = OptionDef {
    key: "place",
    about: "where to make it: anywhere, block, merge, or cells; else anywhere in a named formation",
    values: Optional(Places),
    default: None,
};
const BUILD: OptionDef<OneOf<Builds>> = OptionDef {
    key: "build",
    about: "the tables to build when a board needs them: quick or any",
    values: OneOf(&[("quick", Builds::Quick), ("any", Builds::Any)]),
    default: Builds::Quick,
};

/// Any text. `build` reads it, since a formation can say what is wrong with it.
struct Formations;

impl OptionType for Formations {
    type Value = String;

    fn parse(&self, text: &str) -> Option<String> {
        Some(text.parse().map_or(text.into(), |formation: Formation| formation.name()))
    }

    fn spell(&self, text: &String) -> Option<String> {
        Some(text.clone())
    }

    fn expected(&self) -> String {
        Formation::CHOICES.into()
    }
}

struct Places;

impl OptionType for Places {
    type Value = Place;

    fn parse(&self, text: &str) -> Option<Place> {
        text.parse().ok()
    }

    fn spell(&self, place: &Place) -> Option<String> {
        Some(place.to_string())
    }

    fn expected(&self) -> String {
        Place::CHOICES.into()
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
    let choice = Choice { formation, goal: options.get(&GOAL), place: options.get(&PLACE) };
    choice.check()?;
    // To name a formation and a goal is to ask for their table.
    let is_named = choice.formation.is_some() && choice.goal.is_some();
    let builds = if is_named { Builds::Any } else { options.get(&BUILD) };
    let tables = Arc::new(Tables::new(&context.work, builds));
    if let Choice { formation: Some(formation), goal: Some(goal), place } = &choice {
        let place = place.unwrap_or_default();
        let needs_a_board = place == Place::Merge;
        let endgame = Endgame::new(
            formation,
            *goal,
            if needs_a_board { Place::Anywhere } else { place },
            context.chances,
        )?;
        if !context.defers_tables && !needs_a_board {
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
    let endgame_on = Arc::new(move |board: &_| for_coverage.endgame_on(board, chances));
    factory.coverage = Some(Coverage { endgame_on, builds: Some(builds) });
    Ok(factory)
}

struct TablePlayer {
    choice: Choice,
    tables: Arc<Tables>,
    /// The table of the last board that fitted.
    current: Option<(Chosen, OnDemand)>,
    fallback: Box<dyn Advisor>,
    stop: Stop,
}

impl TablePlayer {
    /// `None` if no table fits.
    fn table_values(&mut self, turn: &Turn) -> Result<Option<MoveValues>> {
        let board = turn.board();
        let Some(chosen) = self.choice.for_board(board) else { return Ok(None) };
        loop {
            let current = match self.current.take().filter(|(last, _)| *last == chosen) {
                Some(current) => current,
                None => (
                    chosen.clone(),
                    OnDemand::new(self.tables.get(&chosen.endgame(turn.chances())?, &self.stop)?),
                ),
            };
            let (_, current) = self.current.insert(current);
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
        let values = self.table_values(turn)?;
        decide_by_chances(values, turn, &mut *self.fallback)
    }
}

/// The move with the best of these chances. The fallback moves where there are none, or all are 0.
pub fn decide_by_chances(
    chances: Option<MoveValues>,
    turn: &mut Turn,
    fallback: &mut dyn Advisor,
) -> Result<Decision> {
    let Some(chances) = chances else {
        // The champion's points do not belong among probabilities.
        return fallback.decide_move(turn).map(Decision::without_values);
    };
    // A move that only merges large tiles is legal, and gives up the formation.
    let legal = turn.board().legal_moves();
    let values = Move::ALL
        .map(|direction| legal.contains(direction).then(|| chances[direction as usize].unwrap_or(0.0)));
    let mut decision = Decision::best_of(values, Unit::Probability);
    if values[decision.choice as usize] == Some(0.0) {
        decision.choice = fallback.decide_move(turn)?;
    }
    Ok(decision)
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
