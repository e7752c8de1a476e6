//! Books against their tables.

use std::sync::{Arc, LazyLock};

use arena2048_core::{Bitboard, Board, Game, Move, Position, Setup, Stop};
use arena2048_kernels::Work;
use arena2048_search::selective::{Effort, Selective, calibrate};
use arena2048_search::{Depth, Expectimax, Limits, Unit};
use arena2048_tables::endgame::book::{self, Book, BookSearch, Trial};
use arena2048_tables::endgame::{Probe, ProbeEvaluator, Table};

use crate::{BOARD, EIGHT_LARGE, built, endgame, from_table};

const FIXTURE: &[u8] = include_bytes!("../../../../fixtures/format-1.book");

fn table(goal: u64) -> Arc<Table> {
    built(&endgame(EIGHT_LARGE, goal), tempfile::tempdir().unwrap().path())
}

static TABLE: LazyLock<Arc<Table>> = LazyLock::new(|| table(128));

fn make(size: u64, threads: usize) -> Arc<Book> {
    let work = Work { threads, ..Work::default() };
    Arc::new(work.in_pool(|| book::make(&TABLE, &[BOARD.parse().unwrap()], size, &work)).unwrap())
}

fn mean(book: &Arc<Book>, table: &Arc<Table>, start: &str, figure: fn(&Trial) -> f64) -> f64 {
    let trials = book::play_trials(book, table, &[start.parse().unwrap()], 400, 1, &Stop::default()).unwrap();
    trials.iter().map(figure).sum::<f64>() / 400.0
}

/// The boards of games in which every tenth move is the first legal one, so that some are far from the book.
fn boards(search: &mut BookSearch) -> Vec<Position> {
    let mut boards = Vec::new();
    for index in 0..60 {
        let mut game = Game::new(&Setup::starting_from(BOARD.parse().unwrap(), 1), index);
        while let Some(best) = search.choose(game.turn().board()) {
            boards.push(*game.turn().board());
            game.play(if boards.len() % 10 == 0 { game.turn().legal().iter().next().unwrap() } else { best });
        }
    }
    assert!(boards.len() > 500);
    boards
}

#[test]
fn a_book_is_the_same_on_any_threads_and_in_every_release() {
    assert!(make(10_000, 1).bytes() == FIXTURE && make(10_000, 2).bytes() == FIXTURE);
}

#[test]
fn a_larger_book_fills_its_size_and_loses_less() {
    let [small, large] = [10_000, 100_000].map(|size| {
        let book = make(size, 2);
        assert!((size * 9 / 10..=size).contains(&(book.bytes().len() as u64)));
        mean(&book, &TABLE, BOARD, |trial| trial.loss)
    });
    assert!(large < 0.002 && large < small / 2.0, "{large} and {small}");
}

#[test]
fn a_book_has_its_tables_values_in_any_orientation_and_no_others() {
    let book = Arc::new(Book::new(FIXTURE.into()).unwrap());
    let mut hits = 0;
    for small in 0..7u64.pow(8) {
        let cells = [3, 7, 10, 11, 12, 13, 14, 15].into_iter().zip(0..);
        let mut after =
            Bitboard::from_bits(cells.fold(0x89_0abc_0def, |bits, (cell, digit)| {
                bits | (small / 7u64.pow(digit) % 7) << (4 * cell)
            }));
        let Some(value) = book.probe(&after) else { continue };
        hits += 1;
        for turn in 0..8 {
            assert_eq!((book.probe(&after), TABLE.probe(&after)), (Some(value), Some(value)));
            after = if turn % 2 == 0 { after.mirrored() } else { after.transposed() };
        }
    }
    // This formation is its own mirror image along a diagonal, so a board may be found twice.
    assert!((book.boards()..=2 * book.boards()).contains(&hits), "{hits}");
}

#[test]
fn the_quick_choice_is_the_first_best_value_whatever_was_asked_before() {
    let book = Arc::new(Book::new(FIXTURE.into()).unwrap());
    let mut search = BookSearch::new(book.clone());
    for board in boards(&mut search) {
        let values = BookSearch::new(book.clone()).move_values(&board).unwrap();
        let best = Move::ALL
            .into_iter()
            .rev()
            .max_by(|&a, &b| values[a as usize].partial_cmp(&values[b as usize]).unwrap());
        assert_eq!((search.choose(&board), search.move_values(&board)), (best, Some(values)), "{board}");
    }
}

#[test]
fn a_book_plays_for_a_smaller_goal() {
    let (book, table) = (make(100_000, 2), table(64));
    let start = "32768 16384 8192 0/4096 2048 1024 0/512 64 4 2/2 2 2 2";
    let loss = mean(&book, &table, start, |trial| trial.loss);
    assert!(loss < 0.03, "{loss}");
    let search = BookSearch::new(book);
    let units = [start, BOARD].map(|board| search.unit_on(&board.parse().unwrap()));
    assert_eq!(units, [Unit::None, Unit::Probability]);
}

#[test]
fn tables_and_books_are_evaluators_for_both_searches() {
    let board: Position = BOARD.parse().unwrap();
    let exact = from_table(&TABLE, &board);
    let (book, stop) = (make(100_000, 2), Stop::default());
    let limits = |depth| Limits { depth: Depth::Fixed(depth), cutoff: 0.0, time: None };
    assert_eq!(Expectimax::new(ProbeEvaluator::new(TABLE.clone()), limits(1), &stop).values(&board), exact);
    let up = Expectimax::new(ProbeEvaluator::new(book.clone()), limits(2), &stop).values(&board)
        [Move::Up as usize];
    assert!((up.unwrap() - exact[Move::Up as usize].unwrap()).abs() < 1e-3);

    let winning: Position = "32768 16384 8192 0/4096 2048 1024 0/512 256 0 0/64 64 4 2".parse().unwrap();
    let values = Expectimax::new(ProbeEvaluator::new(book.clone()), limits(1), &stop).values(&winning);
    assert_eq!([values[Move::Left as usize], values[Move::Down as usize]], [Some(1.0), Some(0.0)]);

    let evaluator = || ProbeEvaluator::new(book.clone());
    let mut search =
        Selective::new(evaluator(), calibrate(evaluator, 2, &stop).unwrap().into(), Effort::LEVELS[0], &stop);
    assert!(exact[search.choose(&board, book.endgame().chances()) as usize] > Some(0.8));
}

#[test]
fn any_damage_is_refused_and_no_content_panics() {
    let board = BOARD.parse().unwrap();
    for place in (0..200).chain((200..FIXTURE.len()).step_by(37)) {
        let mut changed = FIXTURE.to_vec();
        changed[place] ^= 0x90;
        assert!(
            Book::new(changed.clone().into()).is_err() && Book::new(FIXTURE[..place].into()).is_err(),
            "{place}"
        );
        if let Ok(book) = Book::trusted(changed.into()) {
            BookSearch::new(Arc::new(book)).move_values(&board);
        }
    }
}
