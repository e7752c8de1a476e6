use arena2048::{Agent, ErrorKind, Move, Tournament, Turn};

struct Always(Option<Move>);

impl Agent for Always {
    fn choose(&mut self, _: &mut Turn) -> Move {
        self.0.expect("the agent's own panic")
    }
}

#[test]
fn an_illegal_move_fails_the_game_and_not_the_tournament() {
    let summary = Tournament::new().games(5).custom("left", || Always(Some(Move::Left))).run().unwrap();
    assert_eq!((summary.agents[0].games, summary.agents[0].failures["illegal_move"]), (5, 5));
}

#[test]
fn regret_needs_a_board_that_can_be_solved() {
    let error = Tournament::new().regret().agent("random").run().unwrap_err();
    assert!(error.kind() == ErrorKind::Input && error.to_string().contains("9 cells"), "{error}");
}

#[test]
#[should_panic(expected = "the agent's own panic")]
fn a_panic_reaches_the_caller() {
    let _ = Tournament::new().threads(3).custom("broken", || Always(None)).run();
}
