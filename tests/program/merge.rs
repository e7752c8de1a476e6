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
    sandbox.write("run/.partial-arena2048-abc123", "{");
    sandbox.write("run/.partial-results.txt", "mine");
    sandbox.refuses(&format!("{RUN} --out run"), "is not empty");
    std::fs::remove_file(sandbox.path("run/.partial-results.txt")).unwrap();
    sandbox.ok(&format!("{RUN} --out run"));
    assert!(!sandbox.path("run/.partial-arena2048-abc123").exists());
}

#[test]
fn a_thousand_agents_merge_and_report() {
    let sandbox = Sandbox::new();
    let agents: String = (0..1000).map(|number| format!("agent{number}=random ")).collect();
    let whole = sandbox.json(&format!("run {agents} --games 4 --out whole"));
    sandbox.ok(&format!("run {agents} --games 2 --out a"));
    sandbox.ok(&format!("run {agents} --games 2 --first-game 2 --out b"));
    assert_eq!(sandbox.json("merge a b --out merged"), whole);
    sandbox.ok("report merged --out page.html --no-review");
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

#[test]
fn a_run_of_several_blocks_reads_as_one_file_on_any_threads() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json("run random cycle --games 6000 --out run");
    let games = sandbox.read("run/games.jsonl");
    assert!(games.len() > 1 << 20);
    sandbox.write("run/games.jsonl", games.replace('\n', "\r\n"));
    for threads in [1, 3] {
        assert_eq!(sandbox.json(&format!("summary run --threads {threads}")), whole);
        assert_eq!(sandbox.json(&format!("verify run --threads {threads}"))["games"], 12_000);
        sandbox.ok(&format!("merge run --out merged-{threads} --threads {threads}"));
        assert!(sandbox.read(&format!("merged-{threads}/games.jsonl")) == games);
    }
    sandbox.edit("run/games.jsonl", r#""cycle","game":5000,"#, r#""cycle","game":5001,"#);
    for command in ["summary run", "verify run", "merge run --out no"] {
        let ran = sandbox.run(command);
        assert!(ran.status != Some(0) && ran.stderr.contains("line 11001"), "{command}: {ran:?}");
    }
}

#[test]
fn a_resumed_run_takes_in_the_parts_that_a_cluster_left() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("{RUN} --out run"));
    let games = sandbox.read("run/games.jsonl");
    let lines: Vec<&str> = games.split_inclusive('\n').collect();
    std::fs::remove_file(sandbox.path("run/summary.json")).unwrap();
    sandbox.write("run/games.jsonl", lines[..20].concat());
    // One is partly appended already, one is cut short, and one follows a gap in both agents' games.
    sandbox.write("run/part-0-10-30.jsonl", lines[10..40].concat());
    sandbox.write("run/part-0-100-50.jsonl", lines[100..120].concat());
    sandbox.write("run/part-1-290-10.jsonl", lines[591..].concat());
    sandbox.fails("run --resume --out run", 2, "part-1-290-10.jsonl, line 1: this is game 291");
    sandbox.write("run/part-1-290-10.jsonl", lines[590..].concat());
    assert_eq!(sandbox.json("run --resume --out run"), whole);
    assert!(sandbox.read("run/games.jsonl") == games);
    assert_eq!(std::fs::read_dir(sandbox.path("run")).unwrap().count(), 3);
}
