//! Start sets, other games, sweeps, tuning, class tournaments, and why a bot died.

mod class;
mod contests;
mod games;
mod post_mortem;
mod sweeps;
mod tuning;

use crate::released::released_part;
use crate::support::*;

#[test]
fn files_of_format_2_open() {
    let sandbox = Sandbox::with_fixtures("format-2");
    assert_eq!(sandbox.json("verify run")["games"], 16);
    let mut stored = without_timing(serde_json::from_str(&sandbox.read("run/summary.json")).unwrap());
    // A rank is worked out anew, by today's rule.
    for agent in stored["agents"].as_array_mut().unwrap() {
        agent.as_object_mut().unwrap().remove("rank");
    }
    assert_eq!(released_part(&sandbox.json("summary run"), &stored), stored);
    assert_eq!(sandbox.json("replay game.json")["board"], "0 0 8 8/0 0 0 4/0 0 0 0/0 0 0 4");

    // A table that is solved again replaces the file.
    let table = || sandbox.path("cache/optimal-2048-2x2-score-1in2.table").metadata().unwrap();
    let before = std::os::unix::fs::MetadataExt::ino(&table());
    assert_eq!(
        sandbox.json("run optimal --size 2x2 --rare-chance 1/2 --games 5")["agents"][0]["mean_score"],
        40.0
    );
    assert_eq!(std::os::unix::fs::MetadataExt::ino(&table()), before);
}
