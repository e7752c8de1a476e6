use serde_json::{Value, json};

use crate::bots::bot;
use crate::support::*;

const FLAGS: &str = "--games 30 --size 3x3 --move-timeout 60000 --seed 42";

fn column(summary: &Value, key: &str) -> Value {
    summary["agents"].as_array().unwrap().iter().map(|agent| agent[key].clone()).collect()
}

fn class() -> (Sandbox, Value) {
    let sandbox = Sandbox::new();
    let roster = format!(
        "# the class\n{}\n\n absent = exec:./absent\nrubbish=exec:yes\n“typo=gredy”\npriority # ours\n",
        bot("well")
    );
    sandbox.write("class", format!("\u{feff}{}", roster.replace('\n', "\r\n")));
    sandbox.refuses(&format!("run --roster class {FLAGS}"), "class, line 4: cannot start");
    let ran = sandbox.fails(
        &format!("run --roster class --keep-going {FLAGS} --out run --format json"),
        1,
        "withdrawn",
    );
    let summary = serde_json::from_str(&ran.stdout).unwrap();
    (sandbox, summary)
}

#[test]
fn broken_bots_are_withdrawn_and_everybody_is_ranked() {
    let (sandbox, summary) = class();
    assert_eq!(column(&summary, "agent"), json!(["bot", "absent", "rubbish", "typo", "priority"]));
    assert_eq!(column(&summary, "rank"), json!([1, 3, 3, 3, 1]));
    let failures =
        json!([null, {"withdrawn": 30}, {"illegal_move": 25, "withdrawn": 5}, {"withdrawn": 30}, null]);
    assert_eq!(column(&summary, "failures"), failures);
    assert!(summary["agents"][0]["timing"]["slowest_move_seconds"].as_f64() > Some(0.0));
    sandbox.ok("verify run");

    let games = sandbox.read("run/games.jsonl");
    for kept in [40, 70, 87] {
        sandbox.write("run/games.jsonl", games.split_inclusive('\n').take(kept).collect::<String>());
        sandbox.fails("run --resume --out run --threads 5", 1, "withdrawn");
        assert!(sandbox.read("run/games.jsonl") == games, "{kept}");
    }
}

#[test]
fn a_roster_draws_its_seed_and_a_late_entry_takes_it() {
    let sandbox = Sandbox::new();
    sandbox.write("class", "Team #1=greedy\nTeam #2=cycle");
    sandbox.write("starts", "2 2 0/0 0 0/0 0 4");
    let run = "run --roster class --games 7 --starts starts --stop-at 32 --metric score";
    let ran = sandbox.run(&format!("{run} --format csv --out class-run"));
    let seed = sandbox.json("summary class-run")["seed"].take();
    assert!(ran.stderr.contains(seed.as_str().unwrap()), "{ran:?}");
    assert_ne!(sandbox.json(run)["seed"], seed);
    assert_eq!(sandbox.json(&format!("{run} --resume --out class-run"))["seed"], seed);
    sandbox.ok("run late=greedy --like class-run --out late");
    let merged = sandbox.json("merge class-run late --out all");
    assert_eq!(column(&merged, "agent"), json!(["Team #1", "Team #2", "late"]));
    assert_eq!(
        (&merged["agents"][2]["total_score"], &merged["metric"]),
        (&merged["agents"][0]["total_score"], &json!("score"))
    );
}

#[test]
fn a_bad_roster_is_refused_by_its_line_before_any_bot_starts() {
    let sandbox = Sandbox::new();
    let too_many: String = (0..10_000).map(|number| format!("{number}=greedy\n")).collect();
    for (rest, complaint) in [
        ("=cycle", "class, line 2: the label `` is empty"),
        ("first=cycle", "class, line 2: two agents have the label"),
        (&too_many, "there are 10001 agents"),
    ] {
        sandbox.write("class", format!("first=exec:./absent\n{rest}"));
        sandbox.refuses("run --roster class", complaint);
        sandbox.refuses("run --roster class --keep-going", complaint);
    }
}

#[test]
fn mirror_images_of_one_agent_tie() {
    let sandbox = Sandbox::new();
    let run = "run priority:order={o} --param o=dlru,drlu,ulrd,urld,ldur,ludr,rdul,rudl --games 200";
    let is_split =
        |seed: &u32| column(&sandbox.json(&format!("{run} --seed {seed}")), "rank") != json!([1; 8].to_vec());
    assert!((0..100).filter(is_split).count() <= 5);
}

#[test]
fn with_a_tile_to_stop_at_the_metric_is_reaching_it() {
    let sandbox = Sandbox::new();
    // From here greedy merges at once, and the other agent scores more on the way, or dies.
    let games = "--start '64 64 2 4/2 4 8 2/0 0 0 0/0 0 0 0' --stop-at 128";
    let agents = "late=priority:order=dulr greedy";
    let ranks = |flags: &str| column(&sandbox.json(&format!("run {agents} {games} {flags}")), "rank");
    assert_eq!([ranks("--out run"), ranks("--metric score")], [json!([2, 1]), json!([1, 2])]);
    assert_eq!(sandbox.json(&format!("compare {agents} {games}"))["verdict"], "b_better");
    for format in ["table", "markdown"] {
        let table = sandbox.ok(&format!("summary run --format {format}"));
        assert!(table.find("greedy") < table.find("late"), "{table}");
    }
    sandbox.ok("report run --out page.html");
    assert!(sandbox.read("page.html").contains("By reached, on the same games"));
}

#[test]
fn a_bot_that_hangs_is_withdrawn() {
    let run = "run 'exec:sleep 600' greedy --keep-going --games 40 --move-timeout 1 --start-timeout 1";
    assert!(Sandbox::new().fails(run, 1, "25 games in a row").stdout.contains("25 timeout, 15 withdrawn"));
}

#[test]
fn late_and_corrected_bots_join_by_merging() {
    let (sandbox, _) = class();
    sandbox.ok(&format!("run absent=greedy late=cycle {FLAGS} --out late"));
    sandbox.refuses("merge run late --out final", "--replace");
    let merged = sandbox.json("merge run late --replace --out final");
    assert_eq!(column(&merged, "agent"), json!(["bot", "absent", "rubbish", "typo", "priority", "late"]));
    let late = sandbox.lines("late/games.jsonl");
    let mut expected = sandbox.lines("run/games.jsonl");
    expected.splice(30..60, late[..30].to_vec());
    expected.extend_from_slice(&late[30..]);
    assert_eq!(sandbox.lines("final/games.jsonl"), expected);
    sandbox.ok("verify final");

    sandbox.ok("run short=greedy --games 29 --size 3x3 --out short");
    sandbox.refuses("merge run short --out no", "every agent needs the same games");
    sandbox.ok(&format!("run {} --games 30 --size 3x3 --out hurried", bot("well")));
    sandbox.refuses("merge run hurried --replace --out no", "`move_timeout_ms`");
}

#[test]
fn an_unfinished_run_is_summarised_as_far_as_it_got() {
    let sandbox = Sandbox::new();
    sandbox.fails("run greedy exec:false random --games 40 --out run", 1, "25 games in a row");
    let summary = sandbox.json("summary run");
    assert_eq!((column(&summary, "games"), &summary["unfinished_games"]), (json!([40, 25, 0]), &json!(55)));
    assert_eq!(column(&summary, "rank"), json!([1, 2, 3]));
    assert_eq!(sandbox.json("summary run --survival")["agents"][1]["survival"][0]["failed"], 25);
    assert!(sandbox.ok("summary run --survival").contains("The run is unfinished"));
    sandbox.ok("report run --out page.html");
    let page = sandbox.read("page.html");
    assert!(page.contains("The run is unfinished") && !page.contains("NaN"));
    sandbox.refuses("merge run --out merged", "--resume");
}
