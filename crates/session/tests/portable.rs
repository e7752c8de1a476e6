//! Plays, saves and analyzes a game with nothing from the operating system.
//!
//! It has no test harness, so that it also runs as WebAssembly, where a failed assertion traps.

use arena2048_agents::{LoadContext, PlayContext, catalog};
use arena2048_core::{Position, Setup};
use arena2048_formats::read_replay;
use arena2048_session::{Advisors, Analyzer, Session};

fn whole_game(agent: &str) -> Session {
    let mut session = Session::new(Setup::default(), 0);
    let context = LoadContext::new(session.setup().rules(), session.setup().size());
    let mut advisor = catalog::load(agent, &context).unwrap().advisor(&PlayContext::default());
    while let Some(direction) = session.ask(advisor.as_mut()).unwrap() {
        assert!(session.play(direction));
    }
    session
}

fn main() {
    // The scores of game 0 in `fixtures/0.1.0/signatures.jsonl`.
    for (agent, score) in [
        ("random", 1540),
        ("expectimax", 45920),
        ("ntuple", 155488),
        ("ntuple:depth=2", 317828),
        ("montecarlo:rollouts=3", 7264),
    ] {
        let session = whole_game(agent);
        assert_eq!(session.turn().score(), score, "{agent}");
        let replay = read_replay(session.save().as_bytes()).unwrap().replay;
        assert_eq!(replay.frames().last().unwrap().board, *session.turn().board());
    }

    let analyzer = Analyzer::new(None, 42, Default::default(), |agent, setup| {
        catalog::load(agent, &LoadContext::new(setup.rules(), setup.size()))
    });
    let board: Position = "[[2,2,0,0],[4,0,2,2],[2,2,0,0],[0,2,0,4]]".parse().unwrap();
    let analysis = analyzer.analyze(&board, &mut Advisors::new(&PlayContext::default())).unwrap();
    assert_eq!(analysis.best_value(), Some(140964.19921875));
}
