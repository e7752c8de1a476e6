use crate::support::*;

const RUN: &str = "run random greedy --games 300";

#[test]
fn parts_merge_into_the_whole_and_nothing_else_does() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("{RUN} --out whole"));
    for (name, flags) in
        [("a", "--games 100"), ("b", "--first-game 100 --games 50"), ("c", "--first-game 150 --games 150")]
    {
        sandbox.ok(&format!("run random greedy {flags} --out {name}"));
    }
    assert_eq!(sandbox.json("merge c a b --out merged"), whole);
    for file in ["games.jsonl", "manifest.json"] {
        assert!(sandbox.read(&format!("merged/{file}")) == sandbox.read(&format!("whole/{file}")));
    }
    sandbox.ok("run random greedy --first-game 100 --seed 1 --out other");
    sandbox.refuses("merge a c --out no", "a and c leave a gap of games 100 to 149");
    sandbox.refuses("merge whole b --out no", "whole and b overlap in games 100 to 149");
    sandbox.refuses("merge a other --out no", "a and other do not match: `seed`");
    sandbox.refuses("merge a b --out whole", "already holds a run");
    assert!(!sandbox.path("no").exists());
}

#[test]
fn a_killed_merge_is_finished_by_the_same_command() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("{RUN} --out whole"));
    let games = sandbox.read("whole/games.jsonl");
    for cut in [0, 17, games.len() / 2, games.len()] {
        let out = format!("cut-{cut}");
        sandbox.ok(&format!("merge whole --out {out}"));
        // This is what a kill leaves.
        std::fs::remove_file(sandbox.path(&out).join("summary.json")).unwrap();
        sandbox.write(&format!("{out}/games.jsonl"), &games[..cut]);
        sandbox.write(&format!("{out}/.partial-arena2048-abc123"), "{");
        assert_eq!(sandbox.json(&format!("merge whole --out {out}")), whole);
        assert!(sandbox.read(&format!("{out}/games.jsonl")) == games);
        assert_eq!(std::fs::read_dir(sandbox.path(&out)).unwrap().count(), 3);
    }
    assert!(!sandbox.run("merge whole --out cut-0").stderr.contains("--resume"));
}

#[test]
fn a_folder_that_holds_only_a_partial_file_counts_as_empty() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("run")).unwrap();
    sandbox.write("run/.partial-abc123", "{");
    sandbox.write("run/.partial-results.txt", "mine");
    sandbox.refuses(&format!("{RUN} --out run"), "is not empty");
    std::fs::remove_file(sandbox.path("run/.partial-results.txt")).unwrap();
    sandbox.ok(&format!("{RUN} --out run"));
    assert!(!sandbox.path("run/.partial-abc123").exists());
}

#[test]
fn a_thousand_agents_merge_and_report() {
    let sandbox = Sandbox::new();
    let agents: String = (0..1000).map(|number| format!("agent{number}=random ")).collect();
    let whole = sandbox.json(&format!("run {agents} --games 4 --out whole"));
    sandbox.ok(&format!("run {agents} --games 2 --out a"));
    sandbox.ok(&format!("run {agents} --games 2 --first-game 2 --out b"));
    assert_eq!(sandbox.json("merge a b --out merged"), whole);
    sandbox.ok("report merged --out page.html");
    assert!(sandbox.read("page.html").contains("agent999"));
}

#[test]
fn two_weight_files_of_one_name_share_a_folder() {
    let sandbox = Sandbox::new();
    for (folder, episodes) in [("one", 100), ("two", 200)] {
        std::fs::create_dir(sandbox.path(folder)).unwrap();
        sandbox.ok(&format!("train --net 0123 --episodes {episodes} --out {folder}/net.weights"));
    }
    let run = "run ntuple:weights=one/net.weights ntuple:weights=two/net.weights --games 2";
    sandbox.ok(&format!("{run} --out a"));
    sandbox.ok(&format!("{run} --first-game 2 --out b"));
    // Each part holds one of the files, under the same name.
    std::fs::rename(sandbox.path("one/net.weights"), sandbox.path("a/net.weights")).unwrap();
    std::fs::rename(sandbox.path("two/net.weights"), sandbox.path("b/net.weights")).unwrap();
    sandbox.ok("merge a b --out merged");
    assert_eq!(sandbox.json("verify merged")["games"], 8);
}
