use serde_json::{Value, json};

use crate::support::*;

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
fn wrong_sweeps_are_refused() {
    let many = (0..40).map(|value| value.to_string()).collect::<Vec<_>>().join(",");
    for (line, complaint) in [
        ("run 'expectimax:depth={d}'", "has no values for {d}"),
        ("run 'exec:sh {a} {b}' --param a=1", "has no values for {b}"),
        ("run greedy --param d=1", "values for {d}, which no agent's text has"),
        ("run 'expectimax:depth={d}' --param d=", "empty value"),
        ("run 'expectimax:depth={d}' --param d=1 --param d=2", "twice"),
        ("run 'expectimax:depth={d}' --param d=1,99", "from 1 to 12"),
        (&format!("run 'exec:sh {{a}} {{b}}' --param a={many} --param b={many}"), "limit of 1000 agents"),
    ] {
        Sandbox::new().refuses(line, complaint);
    }
}
