//! Tables against exact values, and against damage.

mod book;
mod plain;

use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use arena2048_core::{Bitboard, Board, Move, Position, Result, SPAWN_CHANCES, SpawnChances, Stop, WideBoard};
use arena2048_kernels::{Backend, News, Work};
use arena2048_search::MoveValues;
use arena2048_tables::endgame::{Endgame, Goal, OnDemand, Place, Probe, Table};
use arena2048_tables::{BuildContext, Cache, OpenError};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const EIGHT_LARGE: &str = "XXX./XXX./XX../....";
const BOARD: &str = "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2";

fn endgame(formation: &str, goal: u64) -> Endgame {
    Endgame::new(&formation.parse().unwrap(), Goal::new(goal).unwrap(), Place::Anywhere, SPAWN_CHANCES)
        .unwrap()
}

fn quietly<T>(work: impl FnOnce(BuildContext) -> T) -> T {
    work(BuildContext { memory_limit: 1 << 30, work: &Work { threads: 2, ..Work::default() } })
}

fn cache(folder: &Path) -> Cache {
    Cache { folder: folder.into() }
}

fn check_or_build(endgame: &Endgame, folder: &Path, work: &Work) -> Result<Table> {
    cache(folder).check_or_build(endgame, &BuildContext { memory_limit: 1 << 30, work })
}

fn built(endgame: &Endgame, folder: &Path) -> Arc<Table> {
    Arc::new(check_or_build(endgame, folder, &Work { threads: 2, ..Work::default() }).unwrap())
}

fn from_table(table: &Arc<Table>, board: &Position) -> MoveValues {
    OnDemand::new(table.clone()).move_values(board, &Stop::default()).unwrap()
}

#[track_caller]
fn assert_near(found: MoveValues, exact: MoveValues, tolerance: f64) {
    let is_near = |(found, exact): (Option<f64>, Option<f64>)| match found.zip(exact) {
        Some((found, exact)) => (found - exact).abs() <= tolerance,
        None => found == exact,
    };
    assert!(found.into_iter().zip(exact).all(is_near), "{found:?} is not {exact:?}");
}

/// `results/endgames.md` has the large ones.
#[test]
fn small_formations_have_the_known_values() {
    let folder = tempfile::tempdir().unwrap();
    let mut checked = 0;
    for line in include_str!("../../../../fixtures/formations.jsonl").lines() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let endgame = endgame(case["formation"].as_str().unwrap(), case["goal"].as_u64().unwrap());
        if endgame.formation().free_cells() >= 10 && endgame.goal().tile() > 64 {
            continue;
        }
        let board: Position = case["board"].as_str().unwrap().parse().unwrap();
        let exact = Move::ALL.map(|direction| case["moves"][direction.to_string()].as_f64());
        assert_near(quietly(|context| endgame.solve_from(&board, &context)).unwrap().moves, exact, 1e-6);
        assert_near(from_table(&built(&endgame, folder.path()), &board), exact, 2e-5);
        checked += 1;
    }
    assert_eq!(checked, 9);
}

/// Some masks, of which each is one push from the one before, and a board on the first.
fn formation_and_board() -> impl Strategy<Value = (String, u64, Position)> {
    let cells = Just((0..16).collect::<Vec<usize>>()).prop_shuffle();
    let pushes = prop::collection::vec(0..4usize, 0..4);
    (cells, 9..14usize, pushes, 4..=6u8, prop::array::uniform16(0..8u8)).prop_map(
        |(cells, large, pushes, goal, small)| {
            let code = |cell: usize| match cells.iter().position(|&other| other == cell).unwrap() {
                place if place < large => goal + place as u8,
                _ => small[cell].saturating_sub(2) % goal,
            };
            let usual: Position = BOARD.parse().unwrap();
            let mut board = Position::from(WideBoard::new(usual.rules(), usual.size(), (0..16).map(code)));
            let mut masks = vec![plain::mask(&board, goal)];
            for push in pushes {
                board = board.pushed(Move::ALL[push]).after;
                masks.push(plain::mask(&board, goal));
            }
            // A push may have made the goal, and so another large tile.
            let count = |mask: &String| mask.matches('X').count();
            let last = count(masks.last().unwrap());
            masks.retain(|mask| count(mask) == last);
            (masks.join("+"), 1 << goal, board)
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_formations_agree_with_a_plain_recursion(
        (masks, goal, board) in formation_and_board(),
        chances in prop::sample::select(vec!["1/10", "0", "2/3", "1"]),
        place in prop_oneof![Just(u16::MAX), 1..u16::MAX],
    ) {
        let chances: SpawnChances = chances.parse().unwrap();
        let Ok(formation) = masks.parse() else { return Err(TestCaseError::reject("no free cell")) };
        let rows = [0, 4, 8, 12].map(|first| String::from_iter((first..first + 4).map(|cell| ['.', 'X'][usize::from(place >> cell & 1)])));
        let cells = if place == u16::MAX { Place::Anywhere } else { rows.join("/").parse().unwrap() };
        let Ok(endgame) = Endgame::new(&formation, Goal::new(goal).unwrap(), cells, chances) else {
            return Err(TestCaseError::reject("the place is under the large tiles"));
        };
        let exact = plain::move_values(&masks, goal, place, chances, &board);
        assert_near(quietly(|context| endgame.solve_from(&board, &context)).unwrap().moves, exact, 1e-6);
        let folder = tempfile::tempdir().unwrap();
        assert_near(from_table(&built(&endgame, folder.path()), &board), exact, 2e-5);
    }
}

#[test]
fn a_board_that_the_table_lacks_is_solved_when_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let table = built(&endgame(EIGHT_LARGE, 128), folder.path());
    // No game leaves these: none has the 2 or the 4 of the last spawn, nor what that merges into.
    let mut with_a_chance = 0;
    for digits in (0..3u32.pow(7)).step_by(7) {
        let [a, b, c, d, e, f, g] = std::array::from_fn(|place| 16 << (digits / 3u32.pow(place as u32) % 3));
        let board: Position =
            format!("32768 16384 8192 {a}/4096 2048 1024 {b}/512 256 {c} {d}/0 {e} {f} {g}").parse().unwrap();
        let exact = plain::move_values(EIGHT_LARGE, 128, u16::MAX, SPAWN_CHANCES, &board);
        assert_near(from_table(&table, &board), exact, 2e-5);
        let is_lacking = table.probe(&WideBoard::copy_of(&board.pushed(Move::Left).after)).is_none();
        with_a_chance += u32::from(
            is_lacking && exact[Move::Left as usize].is_some_and(|value| 0.0 < value && value < 1.0),
        );
    }
    assert!(with_a_chance > 10, "{with_a_chance}");
}

#[test]
fn a_table_is_the_same_on_any_threads_and_back_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("table");
    for (backend, threads) in Backend::available().into_iter().zip([1, 2, 5]) {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let endgame = endgame("XXXX/XXXX/X.../....+XXXX/XXXX/..../X...", 16);
        pool.install(|| {
            quietly(|context| {
                endgame.write_table(
                    &path,
                    &BuildContext { work: &Work { backend, ..Work::default() }, ..context },
                )
            })
        })
        .unwrap();
        assert!(
            fs::read(&path).unwrap() == include_bytes!("../../../../fixtures/endgame-format-2.table"),
            "{backend}"
        );
    }
}

#[test]
fn a_table_of_format_1_gives_the_values_of_a_new_one() {
    let folder = tempfile::tempdir().unwrap();
    let old =
        Table::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/endgame-format-1.table").as_ref())
            .unwrap();
    let new = built(old.endgame(), folder.path());
    assert!(old.is_sound() && old.states() == new.states());
    let mut answered = 0;
    for small in 0..4u64.pow(7) {
        let digits = (0..7).fold(0, |cells, cell| cells | (small >> (2 * cell) & 3) << (4 * cell));
        let after = Bitboard::from_bits(0x5_6789_abcd | digits << 36);
        assert_eq!(old.probe(&after), new.probe(&after));
        answered += u32::from(old.probe(&after).is_some());
    }
    assert!(answered > 1000, "{answered}");
}

#[test]
fn a_probe_answers_in_any_orientation() {
    let folder = tempfile::tempdir().unwrap();
    let table = built(&endgame(EIGHT_LARGE, 64), folder.path());
    let board: Position = BOARD.parse().unwrap();
    let up = from_table(&table, &board)[Move::Up as usize];
    let mut after = Bitboard::of(&board.pushed(Move::Up).after).unwrap();
    for turn in 0..8 {
        assert_eq!((table.probe(&after), table.probe(&WideBoard::copy_of(&after))), (up, up));
        after = if turn % 2 == 0 { after.mirrored() } else { after.transposed() };
    }
    assert_eq!(table.probe(&Bitboard::of(&board.pushed(Move::Right).after).unwrap()), None);
}

#[test]
fn no_damage_changes_a_value_and_a_damaged_table_is_built_again() {
    let folder = tempfile::tempdir().unwrap();
    let endgame = endgame(EIGHT_LARGE, 32);
    let board: Position = BOARD.parse().unwrap();
    let values = from_table(&built(&endgame, folder.path()), &board);
    let path = cache(folder.path()).path(&endgame);
    let whole = fs::read(&path).unwrap();

    let mut noticed_by_probes = 0;
    for place in (0..whole.len()).step_by(1009) {
        fs::write(&path, &whole[..place]).unwrap();
        assert!(matches!(Table::open(&path), Err(OpenError::Damaged)), "cut at {place}");

        let mut changed = whole.clone();
        changed[place] ^= 0x10;
        fs::write(&path, changed).unwrap();
        let Ok(table) = Table::open(&path).map(Arc::new) else { continue };
        match OnDemand::new(table.clone()).move_values(&board, &Stop::default()) {
            Ok(found) => assert_eq!(found, values),
            Err(_) => noticed_by_probes += u32::from(table.is_damaged()),
        }
        assert!(!table.is_sound(), "changed at {place}");
    }
    assert!(noticed_by_probes > 0);
    built(&endgame, folder.path());
    assert!(fs::read(&path).unwrap() == whole);
}

#[test]
fn two_builders_of_one_table_build_it_once() {
    let folder = tempfile::tempdir().unwrap();
    let notices = Arc::new(Mutex::new(Vec::new()));
    let heard = notices.clone();
    let observer = Arc::new(move |news: News<'_>| {
        if let News::Notice(text) = news {
            heard.lock().unwrap().push(text.to_string());
        }
    });
    let work = Work { observer, ..Work::default() };
    let build = || check_or_build(&endgame(EIGHT_LARGE, 128), folder.path(), &work).unwrap();
    std::thread::scope(|scope| {
        [scope.spawn(build), scope.spawn(build)].map(|builder| builder.join().unwrap())
    });
    assert_eq!(notices.lock().unwrap().iter().filter(|text| text.starts_with("building")).count(), 1);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

/// Builds until this many layers have been reported. Returns how many were, and whether the table is complete.
fn build_some(endgame: &Endgame, folder: &Path, layers: usize) -> (usize, bool) {
    let (stop, heard) = (Stop::default(), Arc::new(AtomicUsize::new(0)));
    let (to_request, count) = (stop.clone(), heard.clone());
    let observer = Arc::new(move |news: News<'_>| {
        if matches!(news, News::Status(_)) && count.fetch_add(1, Relaxed) + 1 >= layers {
            to_request.request();
        }
    });
    let built = check_or_build(endgame, folder, &Work { stop, observer, ..Work::default() });
    (heard.load(Relaxed), built.inspect_err(|error| assert_eq!(error.to_string(), "interrupted")).is_ok())
}

#[test]
fn a_stopped_build_goes_on_to_the_same_table_whatever_became_of_its_files() {
    let endgame = endgame("XXXX/XXXX/X.../....+XXXX/XXXX/..../X...", 128);
    let unbroken = tempfile::tempdir().unwrap();
    let (layers, _) = build_some(&endgame, unbroken.path(), usize::MAX);
    let whole = fs::read(cache(unbroken.path()).path(&endgame)).unwrap();

    let damages = [None, Some("sets"), Some("table"), Some("values-0"), Some("values-1"), Some("values-2")];
    for (stop_at, damaged) in
        [1, layers / 4, layers * 3 / 4].into_iter().flat_map(|stop_at| damages.map(|file| (stop_at, file)))
    {
        let folder = tempfile::tempdir().unwrap();
        let path = cache(folder.path()).path(&endgame);
        assert!(!build_some(&endgame, folder.path(), stop_at).1 && !path.exists());
        if let Some(file) = damaged.map(|name| path.with_extension("unfinished").join(name)) {
            let mut bytes = fs::read(&file).unwrap_or_default();
            let middle = bytes.len() / 2;
            bytes[middle..].fill(0);
            fs::write(file, bytes).unwrap();
        }
        let (rest, is_complete) = build_some(&endgame, folder.path(), usize::MAX);
        assert!(is_complete && fs::read(&path).unwrap() == whole, "{stop_at} {damaged:?}");
        assert!(damaged.is_some() || stop_at + rest <= layers, "{stop_at} + {rest} of {layers}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
