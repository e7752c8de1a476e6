//! What stands beside a game in the terminal: its hints, its goal, and in a drill the grades.

use arena2048_agents::tables::UsersLibrary;
use arena2048_agents::{Advisors, Analysis, Analyzer};
use arena2048_core::{Board, Game, Key, Move, Position, Purpose, Result, Setup};
use arena2048_runner::{Harness, analysis};
use arena2048_session::Session;
use arena2048_session::drill::{Drill, Ending, Graded, Trainer};

pub struct Coach {
    analyzer: Analyzer,
    advisors: Advisors,
    stop_at: Option<u64>,
    drill: Option<Practice>,
}

/// A drill under way.
struct Practice {
    trainer: Trainer,
    goal: u64,
    /// Of the moves so far.
    grades: Vec<Graded>,
    is_lost: bool,
}

impl Coach {
    /// The hints are those of this agent, or else of the default one.
    pub fn new(
        agent: Option<&str>,
        stop_at: Option<u64>,
        session: &Session,
        harness: &Harness,
    ) -> Result<Self> {
        let analyzer = analysis::analyzer(agent, session.setup().seed(), session.setup().chances(), harness);
        // An agent that cannot be loaded is refused now, and not at the first hint.
        if agent.is_some() {
            analyzer.coverage(session.turn().board())?;
        }
        Ok(Self { analyzer, advisors: Advisors::new(&harness.context), stop_at, drill: None })
    }

    /// Puts a position of a drill in place of the session's game. Its seed and its index pick which.
    pub fn for_drill(drill: &Drill, session: &mut Session, harness: &Harness) -> Result<Self> {
        let analyzer = analysis::analyzer(None, session.setup().seed(), session.setup().chances(), harness);
        let trainer = Trainer::new(drill, &UsersLibrary::new(&harness.work()), analyzer, &harness.context)?;
        let practice = Practice { trainer, goal: drill.goal, grades: Vec::new(), is_lost: false };
        let mut coach = Self { drill: Some(practice), ..Self::new(None, None, session, harness)? };
        coach.begin(session, session.turn().game())?;
        Ok(coach)
    }

    /// Begins the seed's game with this index.
    pub fn begin(&mut self, session: &mut Session, index: u64) -> Result<()> {
        let mut setup = *session.setup();
        if let Some(drill) = &mut self.drill {
            let board =
                drill.trainer.deal(&mut Key::new(setup.seed(), Purpose::TrainingSpawns).stream(index))?;
            setup = Setup::starting_from(board, setup.seed());
            (drill.grades, drill.is_lost) = (Vec::new(), false);
        }
        *session = Session::new(setup, index);
        Ok(())
    }

    pub fn hint(&mut self, board: &Position) -> Result<Analysis> {
        match &mut self.drill {
            Some(drill) => Ok(drill.trainer.answer(board)?.analysis),
            None => self.analyzer.analyze_or_explain(board, &mut self.advisors),
        }
    }

    /// Who gives the hints.
    pub fn judge(&self, board: &Position) -> &str {
        match &self.drill {
            Some(drill) if drill.trainer.is_by_book() => "the book",
            Some(_) => "the table",
            None => self.analyzer.agent_for(board),
        }
    }

    /// Plays a move, and returns whether it was legal.
    pub fn play(&mut self, session: &mut Session, direction: Move) -> Result<bool> {
        let board = *session.turn().board();
        if self.is_over(session) || !session.play(direction) {
            return Ok(false);
        }
        if let Some(Practice { trainer, grades, is_lost, .. }) = &mut self.drill {
            let answer = trainer.answer(&board)?;
            let graded = trainer.grade(&answer, direction)?;
            *is_lost = graded.ending.is_none() && trainer.answer(session.turn().board())?.is_lost;
            grades.push(graded);
        }
        Ok(true)
    }

    /// Takes back a move, and returns whether there was one.
    pub fn undo(&mut self, session: &mut Session) -> bool {
        if let Some(drill) = &mut self.drill {
            drill.grades.pop();
            drill.is_lost = false;
        }
        session.undo()
    }

    /// In a drill: the grade of the last move.
    pub fn comment(&self) -> Option<String> {
        let drill = self.drill.as_ref()?;
        let Graded { best, kept, grade, is_searched, .. } = drill.grades.last()?;
        let better = if *kept < 1.0 {
            format!(" Against {best}, it keeps {:.2}% of the chance.", 100.0 * kept)
        } else {
            String::new()
        };
        let source = if *is_searched { ", by a search" } else { "" };
        Some(format!("Grade: {grade}{source}.{better} {}", drill.goodness_of_fit()))
    }

    /// What is to be done, unless it is the usual game.
    pub fn task(&self) -> Option<String> {
        let in_drill = |drill: &Practice| {
            format!("Make another {}, and keep the large tiles in their formation.", drill.goal)
        };
        self.drill.as_ref().map(in_drill).or(self.stop_at.map(|tile| format!("Make {tile}.")))
    }

    pub fn is_over(&self, session: &Session) -> bool {
        let has_ended = |drill: &Practice| drill.is_lost || drill.ending().is_some();
        session.is_over() || self.has_reached(session) || self.drill.as_ref().is_some_and(has_ended)
    }

    /// Only a merge that makes the tile adds to the sum of the tiles from that one up.
    fn has_reached(&self, session: &Session) -> bool {
        self.stop_at.is_some_and(|goal| {
            let sum = |board: &Position| board.tiles().filter(|&tile| tile >= goal).sum::<u64>();
            sum(session.turn().board())
                > sum(Game::new(session.setup(), session.turn().game()).turn().board())
        })
    }

    /// How the game has gone, in a sentence or two.
    pub fn verdict(&self, session: &Session) -> String {
        match (&self.drill, self.stop_at) {
            (Some(drill), _) => {
                let outcome = match drill.ending() {
                    Some(Ending::Won) => format!("You made {}!", drill.goal),
                    Some(Ending::LeftTheFormation) => "That move gave up the formation.".into(),
                    None if drill.is_lost => format!("No move can make {} any more.", drill.goal),
                    None => format!("You have not made {} yet.", drill.goal),
                };
                format!("{outcome} {}", drill.goodness_of_fit())
            }
            (None, Some(tile)) if self.has_reached(session) => format!("You made {tile}!"),
            (None, Some(tile)) => format!("You did not make {tile}."),
            (None, None) => session.verdict(),
        }
    }
}

impl Practice {
    fn ending(&self) -> Option<Ending> {
        self.grades.last()?.ending
    }

    fn goodness_of_fit(&self) -> String {
        format!("Goodness of fit: {:.4}.", self.grades.iter().map(|graded| graded.kept).product::<f64>())
    }
}
