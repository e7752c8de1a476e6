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

fn labels(summary: &Value) -> Value {
    summary["agents"].as_array().unwrap().iter().map(|agent| agent["agent"].clone()).collect()
}

#[test]
fn a_grid_has_its_first_parameter_slowest_and_a_plot_for_each() {
    let sandbox = Sandbox::new();
    let agents =
        "greedy 'expectimax:cutoff={c},depth={d}' 'mc=montecarlo:rollouts={d}' 'n{d}=ntuple:depth={d}'";
    let summary = sandbox
        .json(&format!("run {agents} --param d=1,2 --param c=0.5,0.1 --games 2 --max-moves 20 --out run"));
    let search = |c, d| format!("expectimax:cutoff={c},depth={d}");
    let expected = json!([
        "greedy",
        search(0.5, 1),
        search(0.1, 1),
        search(0.5, 2),
        search(0.1, 2),
        "mc (d 1)",
        "mc (d 2)",
        "n1",
        "n2"
    ]);
    assert_eq!(labels(&summary), expected);
    assert_eq!(sandbox.json("run --resume --out run"), summary);
    sandbox.ok("report run --out page.html --no-review");
    let page = sandbox.read("page.html");
    assert!(
        ["Score against c", "Score against d", "Cut short: the limit on moves"]
            .iter()
            .all(|part| page.contains(part))
    );
}

#[test]
fn a_value_stays_one_argument_and_braces_without_parameters_stay_as_they_are() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", "printf '%s|' \"$@\" > \"arguments$#\"; read line; echo left");
    let flags = "--games 1 --max-moves 1";
    sandbox.ok(&format!(r#"run "exec:sh bot.sh {{v}} '-{{v}}-'" --param "v=a 'b; c" {flags}"#));
    assert_eq!(sandbox.read("arguments2"), "a 'b; c|-a 'b; c-|");
    sandbox.ok(&format!("run 'exec:sh bot.sh {{v}}' {flags}"));
    assert_eq!(sandbox.read("arguments1"), "{v}|");
}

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
    assert!(held_out.len() == 5 && held_out.iter().all(|game| !training.contains(game)));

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
    // Each of its 30 rounds has 10 candidates of 30 games.
    let child =
        sandbox.spawn("tune 'exec:sh bot.sh {n}' --range n=10..79 --size 3x3 --games 9000 --format json");
    wait_until(|| sandbox.path("asked").exists() && sandbox.read("asked").lines().count() > 950);
    signal("INT", child.id());
    let ran = finish(child);
    let tuned: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert!(ran.status == Some(130) && tuned["best"]["n"].is_u64() && tuned["held_out"].is_null(), "{ran:?}");
    assert!((900..9000).contains(&tuned["games"].as_u64().unwrap()));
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
fn wrong_sweeps_and_ranges_are_refused() {
    let many = (0..40).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
    for (line, complaint) in [
        ("run 'expectimax:depth={d}'", "has no values for {d}"),
        ("run 'exec:sh {a} {b}' --param a=1", "has no values for {b}"),
        ("run greedy --param d=1", "values for {d}, which no agent's text has"),
        ("run 'expectimax:depth={d}' --param d=", "empty value"),
        ("run 'expectimax:depth={d}' --param d=1 --param d=2", "twice"),
        ("run 'expectimax:depth={d}' --param d=1,99", "from 1 to 12"),
        (&format!("run 'exec:sh {{a}} {{b}}' --param a={many} --param b={many}"), "limit of 1000 agents"),
        ("tune 'expectimax:depth={d}' --range d=3..1", "is empty"),
        ("tune 'expectimax:depth={d}' --range d=1..x", "must be numbers"),
        ("tune 'expectimax:depth={d}' --range d=1..99", "from 1 to 12"),
        ("tune 'expectimax:depth={d}'", "has no range for {d}"),
        ("tune greedy --range d=1..2", "a range for {d}"),
        ("tune 'expectimax:depth={d}' --range d=1..2 --games 9", "raise --games"),
    ] {
        Sandbox::new().refuses(line, complaint);
    }
}
