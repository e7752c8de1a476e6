use std::fs;

use crate::support::*;

const MAKE: &str = "book make --formation XXX./XXX./XX../.... --goal 64 --size 20kB";
const BOARD: &str = "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2";

#[test]
fn a_users_book_is_made_checked_and_played_without_its_table() {
    let sandbox = Sandbox::new();
    sandbox.write("starts", format!("{BOARD}\n2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0\n"));
    let made = sandbox.run(&format!("{MAKE} --starts starts --out my.book"));
    assert!(made.status == Some(0) && made.stderr.contains("1 of 2 boards fit"), "{made:?}");
    let checked = sandbox.json("book check my.book --starts starts --games 200");
    assert!((checked["table_chance"].as_f64().unwrap() - 0.990824).abs() < 2e-5, "{checked}");
    assert!(checked["loss"].as_f64() < Some(0.005) && checked["bytes"].as_u64() <= Some(20_000), "{checked}");

    sandbox.ok("cache clear");
    let run = sandbox
        .json(&format!("run book:boards=my.book --start '{BOARD}' --stop-at 64 --games 200 --out run"));
    assert!(run["agents"][0]["reached"].as_u64() > Some(190), "{run}");
    fs::rename(sandbox.path("my.book"), sandbox.path("run/my.book")).unwrap();
    sandbox.ok("verify run");
    assert_eq!(sandbox.json("cache")["bytes"], 0);
}

#[test]
fn bad_input_is_refused_and_nothing_is_lost() {
    let sandbox = Sandbox::new();
    sandbox.write("notes", "2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0\n");
    sandbox.refuses(&format!("{MAKE} --out notes"), "exists and is no book");
    sandbox.refuses(&format!("{MAKE} --starts notes --out my.book"), "no board of notes fits");
    sandbox.refuses("book make --formation five --goal 512 --size 2 --out my.book", "from 10 kB to 50 MB");
    sandbox.refuses("run book:boards=notes", "it is no book");
    sandbox.refuses("run book --rare-chance 1/5", "make a book with --rare-chance 1/5");
    sandbox.refuses("analyze --file notes --agent book:boards=missing", "missing");
    assert_eq!(sandbox.json("cache")["bytes"], 0);

    sandbox.ok(&format!("{MAKE} --out my.book"));
    sandbox.refuses("book check my.book --goal 128", "no larger");
    let whole = fs::read(sandbox.path("my.book")).unwrap();
    sandbox.write("my.book", &whole[..whole.len() - 1]);
    sandbox.refuses("run book:boards=my.book", "damaged or cut off");
    sandbox.refuses("book check my.book", "damaged or cut off");
}

#[test]
fn the_built_in_data_is_sound_and_small() {
    let sandbox = Sandbox::new();
    let folder = fs::read_dir(format!("{ROOT}/crates/books/src")).unwrap().map(|file| file.unwrap().path());
    let books: Vec<_> = folder.filter(|path| path.extension().is_some_and(|it| it == "book")).collect();
    for book in &books {
        sandbox.ok(&format!("run 'book:boards={}' --games 1 --max-moves 1", book.display()));
    }
    let total: u64 = books.iter().map(|book| book.metadata().unwrap().len()).sum();
    // The most that crates.io takes in one crate.
    assert!(books.len() == 4 && total < 10_000_000, "{total}");
    let networks = ["ntuple/src/built_in/snake.weights", "agents/src/networks/block.weights"];
    let sizes = networks.map(|file| fs::metadata(format!("{ROOT}/crates/{file}")).unwrap().len());
    assert!(total + sizes[0] + sizes[1] < 25_000_000, "{sizes:?}");
}

#[test]
fn the_built_in_books_pass_a_five_tile_stage_and_the_gate() {
    let sandbox = Sandbox::new();
    let five = "0 0 2 2/0 2 8 2/2 4 1024 2048/4 4096 8192 16384";
    let run = sandbox.json(&format!("run book --start '{five}' --stop-at 32768 --games 200"));
    assert!(run["agents"][0]["reached"].as_u64() > Some(140), "{run}");
}

#[test]
fn the_gates_book_keeps_the_chances_of_the_blocks_own_boards() {
    let cases = json_lines(&fs::read_to_string(format!("{ROOT}/fixtures/block-boards.jsonl")).unwrap());
    let boards: String = cases.iter().map(|case| format!("{}\n", case["board"].as_str().unwrap())).collect();
    let hints = json_lines(&Sandbox::new().feed("analyze --agent book --format json", boards).stdout);
    assert_eq!(hints.len(), 100);
    let gain = |(case, hint): (&serde_json::Value, &serde_json::Value)| {
        let locked = case["chances"]
            .as_object()
            .unwrap()
            .values()
            .filter_map(|chance| chance.as_f64())
            .fold(0.0, f64::max);
        hint["moves"][hint["best"].as_str().unwrap()]["value"].as_f64().unwrap() - locked
    };
    // The loose block may do all that the locked one may.
    let mean = cases.iter().zip(&hints).map(gain).sum::<f64>() / 100.0;
    assert!((0.0..0.03).contains(&mean), "{mean}");
}
