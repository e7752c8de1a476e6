use serde_json::{Value, json};

use crate::support::*;

/// Plays well only if its argument is from 60 to 79, and notes each game's first line.
const PICKY_BOT: &str = r#"
order="up down left right"
case $1 in [67]?) order="down left right up" ;; esac
while read -r line; do
  case $line in *'"turn":0,'*) echo "$1 $line" >> asked ;; esac
  for move in $order; do case $line in *"\"$move\""*) break ;; esac; done
  echo $move
done"#;

const TUNE: &str = "tune 'montecarlo:rollouts={r}' --range r=1..30 --from r=2 --size 2x3 --held-out 300";

#[test]
fn tuning_finds_a_bots_number_on_shared_training_games_at_any_thread_count() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", PICKY_BOT);
    let tune = "tune 'exec:sh bot.sh {n}' --range n=10..99 --size 3x3 --games 1000 --held-out 5";
    let tuned = sandbox.json(&format!("{tune} --threads 1"));
    let best = tuned["best"]["n"].as_u64().unwrap();
    assert!((60..80).contains(&best), "{tuned}");
    assert_eq!((&tuned["agent"], &tuned["games"]), (&json!(format!("exec:sh bot.sh {best}")), &json!(1000)));

    let asked = sandbox.read("asked");
    let games: Vec<&str> = asked.lines().map(|line| line.split_once(' ').unwrap().1).collect();
    let (training, held_out) = games.split_at(1000);
    assert!(training.iter().all(|game| training.iter().filter(|other| *other == game).count() == 10));
    assert!(held_out.len() == 10 && held_out.iter().all(|game| !training.contains(game)));

    assert_eq!(
        tuned["held_out"],
        sandbox.json(&format!("run {} --size 3x3 --games 5", tuned["agent"]))["agents"][0]
    );
    assert_eq!(sandbox.json(&format!("{tune} --threads 3")), tuned);
}

#[test]
fn an_interrupted_tuning_prints_its_best_so_far() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", PICKY_BOT);
    let child =
        sandbox.spawn("tune 'exec:sh bot.sh {n}' --range n=10..79 --size 3x3 --games 9000 --format json");
    wait_until(|| sandbox.path("asked").exists() && sandbox.read("asked").lines().count() > 950);
    signal("INT", child.id());
    let ran = finish(child);
    let tuned: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert!(ran.status == Some(130) && tuned["best"]["n"].is_u64() && tuned["held_out"].is_null(), "{ran:?}");
    assert!((800..9000).contains(&tuned["games"].as_u64().unwrap()));
}

#[test]
fn tuning_names_no_best_without_evidence() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", PICKY_BOT);
    for (agent, flags, failed) in
        [("sh bot.sh 5 {n}", "", 0), ("sh bot.sh {n}", "--metric wins", 0), ("false {n}", "", 100)]
    {
        let ran = sandbox.run(&format!(
            "tune 'exec:{agent}' --range n=10..99 --size 2x3 --games 100 {flags} --format json"
        ));
        let tuned = &json_lines(&ran.stdout)[0];
        assert_eq!(
            [&tuned["best"], &tuned["effects"], &tuned["failed"]],
            [&json!(null), &json!({"n": false}), &json!(failed)]
        );
        assert_eq!(ran.status, Some(i32::from(failed > 0)), "{ran:?}");
    }
}

#[test]
fn a_tuning_measures_its_gain_on_the_authors_values_and_says_if_there_is_none() {
    let sandbox = Sandbox::new();
    let tuned = sandbox.json(&format!("{TUNE} --games 5000"));
    assert_eq!(
        tuned["baseline"],
        sandbox.json("run montecarlo:rollouts=2 --size 2x3 --games 300")["agents"][0]
    );
    let mean = |side: &str| tuned[side]["mean_score"].as_f64().unwrap();
    assert!((mean("held_out") - mean("baseline") - tuned["gain"]["mean"].as_f64().unwrap()).abs() < 1e-9);
    assert!(tuned["improved"] == true && tuned["gain"]["ci95"][0].as_f64() > Some(0.0), "{tuned}");
    assert!(tuned["intervals"]["r"][0].as_u64() > Some(2) && tuned["from"] == json!({"r": 2}), "{tuned}");

    sandbox.write("bot.sh", PICKY_BOT);
    let text = sandbox.ok("tune 'exec:sh bot.sh {n}' --range n=10..99 --from n=70 --size 3x3 --held-out 20");
    assert!(text.contains("Best after 1,000 games") && text.contains("gained nothing"), "{text}");
}

#[test]
fn a_tuning_that_is_killed_or_given_more_games_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("{TUNE} --games 5000 --out whole"));
    sandbox.ok(&format!("{TUNE} --games 1234 --out grown"));
    assert_eq!(sandbox.json("tune --resume --out grown --games 5000"), whole);

    let child = sandbox.spawn(&format!("{TUNE} --games 5000 --out killed"));
    wait_until(|| sandbox.path("killed/rounds.jsonl").exists());
    signal("KILL", child.id());
    finish(child);
    assert_eq!(sandbox.json(&format!("{TUNE} --resume --out killed")), whole);
    for file in ["rounds.jsonl", "tuning.json"] {
        let text = |folder| sandbox.read(&format!("{folder}/{file}"));
        assert!(text("grown") == text("whole") && text("killed") == text("whole"), "{file}");
    }
    for (line, complaint) in [
        (format!("{TUNE} --out whole"), "already holds a tuning"),
        ("run greedy --out whole".into(), "already holds a tuning"),
        ("summary whole".into(), "holds a tuning"),
        ("tune --resume --out whole --games 100".into(), "already has 5000 games"),
        ("tune --resume --out whole --seed 1".into(), "seed"),
        ("tune --resume --out whole --from r=3".into(), "from"),
    ] {
        sandbox.refuses(&line, complaint);
    }
    assert_eq!(sandbox.read("whole/rounds.jsonl"), sandbox.read("grown/rounds.jsonl"));
}

#[test]
fn only_the_damaged_rounds_are_played_again_and_only_by_the_same_bot() {
    let sandbox = Sandbox::new();
    sandbox.write("picky", PICKY_BOT);
    sandbox.write("bot.sh", ". ./picky");
    let whole = sandbox
        .json("tune 'exec:sh bot.sh {n}' --range n=10..99 --size 3x3 --games 200 --held-out 2 --out t");
    let rounds = sandbox.read("t/rounds.jsonl");
    sandbox.write(
        "t/rounds.jsonl",
        &rounds.replace("\"round\":3,\"games\":1", "\"round\":3,\"games\":7")[..rounds.len() - 9],
    );
    sandbox.write("asked", "");
    let ran = sandbox.run("tune --resume --out t --format json");
    assert!(ran.stderr.contains("rounds.jsonl is damaged in line 4 and 1 more"), "{ran:?}");
    assert_eq!(
        (without_timing(json_lines(&ran.stdout).remove(0)), sandbox.read("t/rounds.jsonl")),
        (whole, rounds)
    );
    // The first round checks the bot. Round 3 has 10 games, the last one 10 or 20, and 4 at most are held out.
    assert!(sandbox.read("asked").lines().count() <= 44);

    sandbox.edit("picky", "up down left right", "right left down up");
    sandbox.refuses("tune --resume --out t", "no longer plays as in the stored rounds");
    sandbox.write("t/tuning.json", "{\"format\": 1");
    sandbox.refuses("tune --resume --out t", "tuning.json");
}

#[test]
fn a_stored_tuning_opens_and_goes_on_and_its_report_draws_each_key() {
    let sandbox = Sandbox::with_fixtures("tuning-format-1");
    sandbox.ok("report tuning --out page.html --title '<b>Mine'");
    let page = sandbox.read("page.html");
    assert!(page.contains("<h1>&lt;b&gt;Mine") && page.contains("The tuning gained +"));
    assert!(page.matches("<svg").count() == 2 && !page.contains("montecarlo"));
    assert_eq!(
        sandbox.json("tune --resume --out tuning --games 2000"),
        sandbox.json(&format!("{TUNE} --games 2000"))
    );
}

#[test]
fn wrong_ranges_and_starts_are_refused() {
    for (line, complaint) in [
        ("tune 'expectimax:depth={d}' --range d=3..1", "is empty"),
        ("tune 'expectimax:depth={d}' --range d=1..x", "must be numbers"),
        ("tune 'expectimax:depth={d}' --range d=1..99", "from 1 to 12"),
        ("tune 'expectimax:depth={d}'", "has no range for {d}"),
        ("tune greedy --range d=1..2", "a range for {d}"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --games 9", "raise --games"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --from d=3", "outside its range"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --from d=nan", "outside its range"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --from d=1.5", "has whole numbers"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --from e=1", "has no range"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --from d=1 --from d=2", "twice"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --from d", "KEY=NUMBER"),
        ("tune --resume", "no folder to resume"),
        ("tune --resume --out nothing", "holds no tuning"),
    ] {
        Sandbox::new().refuses(line, complaint);
    }
}
