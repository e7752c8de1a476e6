//! What `solve` is asked and answers, for a small board or for a 4x4 endgame.

use std::collections::BTreeMap;
use std::time::Instant;

use arena2048_core::text::AsText;
use arena2048_core::{Board, Move, Position, Result, Rules, Size, SpawnChances, message, refuse, setting};
use arena2048_kernels::Work;
use arena2048_search::MoveValues;
use serde::{Serialize, Serializer};

use crate::cache::Cache;
use crate::context::BuildContext;
use crate::endgame::{Choice, Endgame, Formation, Goal, Place};
use crate::small::{DEFAULT_MEMORY_LIMIT, Problem};

/// The settings of `solve`, named as its flags are.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct SolveRequest {
    pub size: Option<Size>,
    pub rules: Rules,
    pub rare_chance: SpawnChances,
    pub goals: Vec<u64>,
    pub formation: Option<Formation>,
    pub place: Option<Place>,
    pub start: Option<Position>,
    /// In MiB.
    pub memory_limit: Option<u64>,
}

/// It serializes as the JSON of `arena2048 solve`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Solved {
    /// Without a formation.
    SmallBoard(SmallBoardSolved),
    /// With one.
    Formation(FormationSolved),
}

/// What perfect play achieves in a whole game.
#[derive(Serialize)]
#[allow(missing_docs, reason = "the manual describes the JSON")]
pub struct SmallBoardSolved {
    #[serde(with = "AsText")]
    pub rules: Rules,
    #[serde(with = "AsText")]
    pub size: Size,
    #[serde(with = "AsText", skip_serializing_if = "SpawnChances::is_usual")]
    pub rare_chance: SpawnChances,
    pub states: u64,
    pub expected_score: f64,
    pub reach: BTreeMap<u64, f64>,
}

/// A solved endgame.
#[derive(Serialize)]
#[allow(missing_docs, reason = "the manual describes the JSON")]
pub struct FormationSolved {
    #[serde(skip)]
    pub endgame: Endgame,
    /// As the user wrote it.
    formation: String,
    goal: u64,
    /// As the user wrote it, if they did.
    #[serde(skip_serializing_if = "Option::is_none")]
    place: Option<String>,
    #[serde(with = "AsText", skip_serializing_if = "SpawnChances::is_usual")]
    rare_chance: SpawnChances,
    pub states: u64,
    #[serde(flatten)]
    pub answer: Answer,
    timing: Elapsed,
}

/// What solving an endgame gave.
#[derive(Serialize)]
#[serde(untagged)]
#[allow(missing_docs, reason = "each variant's sentence names its fields")]
pub enum Answer {
    /// The chances of one board's `moves`.
    Board {
        #[serde(serialize_with = "by_name")]
        moves: MoveValues,
    },
    /// The whole table, in a `file` of this many `bytes`.
    Table { file: String, bytes: u64 },
}

#[derive(Serialize)]
struct Elapsed {
    seconds: f64,
}

fn by_name<S: Serializer>(moves: &MoveValues, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(Move::ALL.into_iter().zip(moves))
}

impl SolveRequest {
    /// Does the work.
    pub fn solve(&self, work: &Work) -> Result<Solved> {
        match &self.formation {
            Some(formation) => self.solve_formation(formation, work).map(Solved::Formation),
            None => self.solve_small_board(work).map(Solved::SmallBoard),
        }
    }

    fn solve_small_board(&self, work: &Work) -> Result<SmallBoardSolved> {
        if self.start.is_some() {
            refuse!(message!("{} is a board of an endgame; add {}", setting("start"), setting("formation")));
        }
        if self.place.is_some() {
            refuse!(message!(
                "{} is for the goal of an endgame; add {}",
                setting("place"),
                setting("formation")
            ));
        }
        let Self { rules, rare_chance, .. } = *self;
        let size = self.size.map_or_else(|| Size::new(3, 3), Ok)?;
        let context = BuildContext::within(self.memory_limit.unwrap_or(DEFAULT_MEMORY_LIMIT), work);
        let solution =
            work.in_pool(|| Problem { rules, size, chances: rare_chance }.solve(&self.goals, &context))?;
        Ok(SmallBoardSolved {
            rules,
            size,
            rare_chance,
            states: solution.states,
            expected_score: solution.expected_score,
            reach: self.goals.iter().copied().zip(solution.reach).collect(),
        })
    }

    /// Solves the start board, or else the whole table.
    fn solve_formation(&self, formation: &Formation, work: &Work) -> Result<FormationSolved> {
        Endgame::check_game(self.rules, self.size.unwrap_or(Size::FOUR_BY_FOUR))?;
        let [goal] = self.goals[..] else {
            refuse!(message!("a formation needs one goal; give it once, as in {}", setting("goal").to(512)))
        };
        let (formation, place) = (formation.clone(), self.place.unwrap_or_default());
        let choice =
            Choice { formation: Some(formation.clone()), goal: Some(Goal::new(goal)?), place: Some(place) };
        choice.check()?;
        let endgame = match &self.start {
            Some(board) => {
                Endgame::check_game(board.rules(), board.size())?;
                choice.endgame_on(board, self.rare_chance)?
            }
            None => Endgame::new(&formation, Goal::new(goal)?, place, self.rare_chance)?,
        };
        let began = Instant::now();
        let context = BuildContext::within(self.memory_limit.unwrap_or(u64::MAX), work);
        let (states, answer) = if let Some(board) = &self.start {
            let solution = work.in_pool(|| endgame.solve_from(board, &context))?;
            (solution.states, Answer::Board { moves: solution.moves })
        } else {
            let cache = Cache::of_user()?;
            let table = cache.check_or_build(&endgame, &context)?;
            let file = cache.path(&endgame).to_string_lossy().into();
            (table.states(), Answer::Table { file, bytes: table.file_bytes() })
        };
        Ok(FormationSolved {
            endgame,
            formation: formation.to_string(),
            goal,
            place: self.place.map(|place| place.to_string()),
            rare_chance: self.rare_chance,
            states,
            answer,
            timing: Elapsed { seconds: began.elapsed().as_secs_f64() },
        })
    }
}
