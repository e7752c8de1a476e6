//! Dealing, and how a move ends a drill.

use arena2048_agents::tables::{Library, UsersLibrary};
use arena2048_agents::{Analyzer, LoadContext, LoadedAgents, PlayContext, catalog};
use std::sync::Arc;

use arena2048_core::{Board, Key, Move, Purpose, Result, SPAWN_CHANCES, Stop};
use arena2048_session::drill::{Drill, Ending, Trainer};
use arena2048_tables::endgame::book::Book;
use arena2048_tables::endgame::{Endgame, Table};

/// It leaves the user's cache alone.
struct InMemory;

impl Library for InMemory {
    fn table(&self, endgame: &Endgame, _: &Stop) -> Result<Arc<Table>> {
        let mut bytes = Vec::new();
        endgame.solve_into(&mut bytes, &Default::default(), drop)?;
        Ok(Arc::new(Table::of_bytes(bytes).unwrap()))
    }

    fn book(&self, name: &'static str) -> Result<Arc<Book>> {
        UsersLibrary::new(&Default::default()).book(name)
    }
}

fn trainer(drill: &Drill) -> Trainer {
    let agents = LoadedAgents::new(|agent, setup| catalog::load(agent, &LoadContext::of(setup)));
    Trainer::new(drill, &InMemory, Analyzer::new(None, 0, SPAWN_CHANCES, agents), &PlayContext::default())
        .unwrap()
}

#[test]
fn a_move_into_the_mirror_image_gives_up_the_formation() {
    let mut trainer = trainer(&Drill::in_formation("row", 32));
    let answer = trainer.answer(&"1024 512 256 128/64 32 0 0/16 16 2 0/2 4 0 0".parse().unwrap()).unwrap();
    let ending = |played| trainer.grade(&answer, played).unwrap().ending;
    assert_eq!(
        [Move::Right, Move::Left, Move::Up].map(ending),
        [Some(Ending::LeftTheFormation), Some(Ending::Won), None]
    );
}

#[test]
fn every_kind_of_drill_deals_sound_positions_that_differ() {
    let free = Drill { formation: None, goal: 2048, by_book: false };
    let in_formations = [
        ("row", 32, 0.8),
        ("t", 32, 0.8),
        ("five", 512, 0.95),
        ("loose-block", 512, 0.8),
        ("block", 1024, 0.05),
    ];
    let drills = in_formations.map(|(formation, goal, least)| (Drill::in_formation(formation, goal), least));
    for (drill, least) in drills.into_iter().chain([(free, 550_000.0)]) {
        let mut trainer = trainer(&drill);
        let mut boards = std::collections::HashSet::new();
        for index in 0..20 {
            let board = trainer.deal(&mut Key::new(1, Purpose::Spawns).stream(index)).unwrap();
            let value = trainer.answer(&board).unwrap().analysis.best_value().unwrap();
            assert!(value > least && board.legal_moves().len() > 1, "{drill:?}: {board} has {value}");
            boards.insert(board);
        }
        assert!(boards.len() > 15, "{drill:?}");
    }
}
