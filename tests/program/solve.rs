use serde_json::Value;

use crate::support::*;

fn covers(interval: &Value, value: f64) -> bool {
    (interval[0].as_f64().unwrap()..=interval[1].as_f64().unwrap()).contains(&value)
}

#[test]
fn a_tournament_of_optimal_lands_on_the_solvers_values() {
    let sandbox = Sandbox::new();
    for (game, goal) in [("--size 3x2", 128), ("--size 2x3 --rules 6561", 243)] {
        let solved = sandbox.json(&format!("solve {game} --goal {goal}"));
        let agents = &sandbox.json(&format!("run optimal optimal:goal={goal} {game} --games 4000"))["agents"];
        assert!(
            covers(&agents[0]["mean_score_ci95"], solved["expected_score"].as_f64().unwrap()),
            "{solved} {agents}"
        );
        let counts = agents[1]["max_tile_counts"].as_object().unwrap().iter();
        let reached = counts
            .filter(|(tile, _)| tile.parse::<u64>().unwrap() >= goal)
            .map(|(_, games)| games.as_u64().unwrap())
            .sum();
        let interval = arena2048_stats::proportion_interval(reached, 4000).to_vec().into();
        assert!(covers(&interval, solved["reach"][goal.to_string()].as_f64().unwrap()), "{solved} {agents}");
    }
}

#[test]
fn intervals_cover_the_true_mean_about_95_times_in_100() {
    let sandbox = Sandbox::new();
    sandbox.ok("run optimal --size 2x2 --games 200000 --out run");
    let scores: Vec<f64> =
        sandbox.lines("run/games.jsonl").iter().map(|game| game["score"].as_f64().unwrap()).collect();
    let covered = scores.chunks(200).filter(|scores| {
        let mut moments = arena2048_stats::Moments::default();
        scores.iter().for_each(|&score| moments.add(score));
        covers(&moments.interval().unwrap().to_vec().into(), 66.964149457)
    });
    assert!((930..=970).contains(&covered.count()));
}

#[test]
fn regret_is_what_separates_an_agent_from_perfect_play() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json("run optimal greedy --size 2x3 --regret --games 3000 --out run");
    let [optimal, greedy] = [0, 1].map(|agent| &summary["agents"][agent]);
    assert_eq!(optimal["regret"]["mean_regret"], 0.0);
    let figure = |key: &str| greedy["regret"][key].as_f64().unwrap();
    assert!(covers(&greedy["mean_score_ci95"], figure("optimal_score") - figure("mean_regret")), "{greedy}");
    assert_eq!(figure("share_of_optimal"), greedy["mean_score"].as_f64().unwrap() / figure("optimal_score"));
    assert_eq!(sandbox.json("summary run"), summary);
    assert_eq!(sandbox.json("run optimal greedy --size 2x3 --regret --games 3000 --threads 7"), summary);
    assert!(sandbox.ok("summary run").contains("of perfect") && sandbox.ok("verify run").contains("6,000"));
    sandbox.edit("run/games.jsonl", "\"regret\":0.0", "\"regret\":1.0");
    sandbox.fails("verify run", 1, "`regret`");
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let sandbox = Sandbox::new();
    let answer = sandbox.json("analyze '2 2 0/0 4 8' --agent optimal");
    let path = sandbox.path("cache/optimal-2048-2x3-score.table");
    let table = std::fs::read(&path).unwrap();
    std::fs::write(&path, &table[..table.len() / 2]).unwrap();
    assert_eq!(sandbox.json("analyze '2 2 0/0 4 8' --agent optimal"), answer);
    assert!(std::fs::read(&path).unwrap() == table);
}

#[test]
fn what_cannot_be_solved_is_refused() {
    let sandbox = Sandbox::new();
    for command in ["solve --size 3x4", "run optimal", "run greedy --regret"] {
        sandbox.refuses(command, "the limit is 9 cells");
    }
    sandbox.refuses("analyze '65536 2/0 0' --agent optimal", "too large to solve");
    sandbox.refuses("solve --size 2x2 --goal 100", "100 is not a tile");
    sandbox.refuses("run greedy --size 2x2 --regret --max-moves 5", "whole games");
    sandbox.fails("solve --rules 6561 --memory-limit 8", 1, "memory limit of 8 MiB");
}
