//! A review must name the one weakness that is planted in a strong bot.

use arena2048_agents::{Advisors, Analyzer, LoadContext, LoadedAgents, PlayContext, catalog};
use arena2048_core::{Board, Game, Move, Position, Setup};
use arena2048_formats::Replay;
use arena2048_session::review::{Feature, Judgement, Review, Summary};

/// Given a board and a number that is drawn at random, the move that takes the place of the champion's.
type Flaw = fn(&Position, u32) -> Option<Move>;

fn review(size: &str, games: u64, flaw: Flaw) -> Summary {
    let setup = Setup::new("2048".parse().unwrap(), size.parse().unwrap(), 7);
    let agents = LoadedAgents::new(|agent, setup| catalog::load(agent, &LoadContext::of(setup)));
    let mut champion = agents.get("champion:level=1", &setup).unwrap().advisor(&PlayContext::default());
    let analyzer = Analyzer::new(None, 0, setup.chances(), agents);
    let mut advisors = Advisors::new(&PlayContext::default());
    let mut review = Review::new(10);
    for index in 0..games {
        let (mut game, mut actions) = (Game::new(&setup, index), String::new());
        while !game.is_over() && actions.len() < 2500 {
            let (board, drawn) = (*game.turn().board(), game.turn_mut().stream().below(1200));
            let flawed = flaw(&board, drawn).filter(|&direction| board.push(direction).is_some());
            let played = flawed.unwrap_or_else(|| champion.decide_move(game.turn_mut()).unwrap());
            game.play(played).unwrap();
            actions.push(played.letter());
        }
        review.begin_game(None);
        for (number, frame) in (1..).zip(Replay::of_actions(&setup, index, &actions).replay.frames()) {
            let judgement =
                frame.board.can_move().then(|| Judgement::of(&frame, &analyzer, &mut advisors).unwrap());
            review.add(number, &frame, judgement.as_ref());
        }
    }
    review.summary()
}

fn any_move(drawn: u32) -> Move {
    Move::ALL[drawn as usize % 4]
}

fn is_in_a_corner(board: &Position) -> bool {
    [0, 3, 12, 15].iter().any(|&cell| 1 << board.code(cell) == board.max_tile())
}

#[track_caller]
fn assert_names(summary: &Summary, by: Feature, group: &str, words: &str) {
    let first = summary.weaknesses.first().map(|weakness| (weakness.by, weakness.group.as_str()));
    assert_eq!(first, Some((by, group)), "{:?}", summary.findings);
    assert!(summary.findings.iter().any(|finding| finding.contains(words)), "{:?}", summary.findings);
}

#[test]
fn panic_on_crowded_boards() {
    let summary = review("4x4", 8, |board, drawn| (board.empty_cells().len() <= 2).then(|| any_move(drawn)));
    assert_names(&summary, Feature::EmptyCells, "0 to 2", "with 0 to 2 empty cells");
}

#[test]
fn carelessness_in_one_stage() {
    let flaw: Flaw =
        |board, drawn| ((1024..2048).contains(&board.mass()) && drawn < 300).then(|| any_move(drawn));
    assert_names(&review("4x4", 8, flaw), Feature::TileSum, "1,024 to 2,047", "add up to 1,024 to 2,047");
}

#[test]
fn a_liking_for_one_direction() {
    let summary = review("4x4", 8, |_, drawn| (drawn < 120).then_some(Move::Down));
    assert_names(&summary, Feature::Move, "down", "the move is down");
}

#[test]
fn leaving_the_corner() {
    let flaw: Flaw = |board, drawn| {
        let leaves =
            |&direction: &Move| is_in_a_corner(board) && !is_in_a_corner(&board.pushed(direction).after);
        Move::ALL.into_iter().find(leaves).filter(|_| drawn < 120)
    };
    assert_names(
        &review("4x4", 8, flaw),
        Feature::Corner,
        "leaves its corner",
        "largest tile leaves its corner",
    );
}

#[test]
fn a_bot_that_errs_evenly_has_no_weakness() {
    let summary = review("2x3", 300, |_, drawn| (drawn < 400).then(|| any_move(drawn)));
    assert!(summary.weaknesses.is_empty() && summary.grades.blunder > 50, "{:?}", summary.findings);
}

#[test]
fn luck_is_nothing_on_average_and_accuracy_tells_players_apart() {
    let random = review("4x4", 60, |_, drawn| Some(any_move(drawn)));
    let expected = random.expected_score.unwrap();
    assert!(random.luck.unwrap().abs() < 0.2 * expected, "{:?}", random.findings);
    assert!((expected - random.lost_to_mistakes + random.luck.unwrap() - random.mean_score).abs() < 1e-3);
    let strong = review("4x4", 2, |_, _| None);
    assert!(random.accuracy < 40.0 && strong.accuracy > 90.0, "{} {}", random.accuracy, strong.accuracy);
}
