use crate::support::*;

#[test]
fn a_clear_difference_is_found_early_on_any_thread_count() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("compare greedy priority --threads 1");
    assert!(result["verdict"] == "a_better" && result["games"].as_u64() <= Some(600), "{result}");
    assert_eq!(sandbox.json("compare greedy priority --threads 7"), result);
    assert_eq!(sandbox.json("compare priority greedy")["verdict"], "b_better");
    assert_eq!(sandbox.json(&format!("run greedy priority --games {}", result["games"])), result["summary"]);
    assert!(sandbox.ok("compare greedy priority").contains("greedy is better than priority"));
}

#[test]
fn equal_agents_are_equivalent() {
    for agents in ["cycle:order=urdl cycle:order=rdlu", "a=greedy b=greedy", "random greedy --metric wins"] {
        assert_eq!(Sandbox::new().json(&format!("compare {agents}"))["verdict"], "equivalent", "{agents}");
    }
}

#[test]
fn identical_play_is_pointed_out() {
    assert!(Sandbox::new().ok("compare a=greedy b=greedy").contains("the same score in every game"));
}

#[test]
fn too_few_games_leave_it_undecided_with_a_forecast() {
    let result = Sandbox::new().json("compare priority cycle --max-games 40");
    assert!(
        result["verdict"] == "undecided" && result["games"] == 40 && result["more_games"].as_u64() > Some(0),
        "{result}"
    );
}

#[test]
fn an_undecided_comparison_goes_on_to_the_files_of_an_unbroken_one() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json("compare priority cycle --max-games 5000 --out whole");
    assert!(
        sandbox
            .ok("compare priority cycle --max-games 1 --out parts")
            .contains("after 1 game, since no verdict comes before 32")
    );
    let resume = "compare --out parts --resume --max-games";
    assert_eq!(sandbox.json(&format!("{resume} 40"))["verdict"], "undecided");
    sandbox.refuses(&format!("{resume} 39"), "more than the 39 games");
    sandbox.refuses(&format!("{resume} 50 --alpha 0.1"), "only --max-games may change");
    assert!(sandbox.ok("summary parts").contains("undecided after 40 games"));
    assert_eq!(sandbox.json(&format!("{resume} 5000")), whole);
    for file in ["games.jsonl", "manifest.json"] {
        assert_eq!(sandbox.read(&format!("parts/{file}")), sandbox.read(&format!("whole/{file}")));
    }
}

#[cfg(unix)]
#[test]
fn a_resumed_comparison_takes_more_stored_games_but_no_others() {
    let sandbox = Sandbox::new();
    let store = |agent: &str, games: u64| {
        let _ = std::fs::remove_dir_all(sandbox.path("old"));
        sandbox.write("bot.sh", format!("{agent}\n. {ROOT}/tests/program/bots/misbehave.sh"));
        sandbox.ok(&format!("run \"exec:sh bot.sh\" --games {games} --out old"));
    };
    store("set well", 10);
    assert!(sandbox.ok("compare priority:order=ldru stored:old --out duel").contains("has no more games"));
    let before = ["games.jsonl", "manifest.json"].map(|file| sandbox.read(&format!("duel/{file}")));
    for (agent, games, complaint) in
        [("set well", 5, "more than the 5 games"), (": > asked; set fickle", 12, "has changed")]
    {
        store(agent, games);
        sandbox.refuses("compare --resume --out duel", complaint);
        assert_eq!(
            ["games.jsonl", "manifest.json"].map(|file| sandbox.read(&format!("duel/{file}"))),
            before
        );
    }
    store("set well", 12);
    assert_eq!(sandbox.json("compare --resume --out duel")["games"], 12);
}

#[test]
fn damaged_pairs_leave_the_folder_untouched() {
    let sandbox = Sandbox::new();
    sandbox.ok("compare priority cycle --max-games 40 --out duel");
    sandbox.write("duel/pairs.jsonl", "garbage\n");
    let files =
        || ["games.jsonl", "manifest.json", "pairs.jsonl"].map(|file| sandbox.read(&format!("duel/{file}")));
    let before = files();
    sandbox.refuses("compare --resume --out duel --max-games 80", "pairs.jsonl, line 1");
    sandbox.refuses("summary duel", "pairs.jsonl, line 1");
    sandbox.refuses("verify duel", "is not finished");
    assert_eq!(files(), before);
}

#[test]
fn a_report_gives_the_verdict_and_the_command() {
    let sandbox = Sandbox::new();
    sandbox.ok("run cycle --games 40 --out old");
    let result = sandbox.ok("compare priority stored:old --out duel");
    sandbox.ok("report duel --out duel.html --show-commands");
    let page = sandbox.read("duel.html");
    assert!(
        result.lines().rev().take(2).all(|line| page.contains(line)) && !page.contains("Paired"),
        "{page}"
    );
    let command = page.split_once("<pre>arena2048 ").unwrap().1.split_once("</pre>").unwrap().0;
    assert_eq!(sandbox.ok(command).lines().last(), result.lines().last());
}

#[test]
fn a_stored_side_sets_the_games_and_gives_the_same_answer() {
    let sandbox = Sandbox::new();
    let settings = "--seed 7 --size 3x4 --first-game 100";
    sandbox.ok(&format!("run random old=priority {settings} --out run"));
    let live = sandbox.json(&format!("compare greedy old=priority {settings} --max-games 1000"));
    for sides in ["greedy old=stored:run:old", "greedy old=stored:run:old --out again"] {
        assert_eq!(sandbox.json(&format!("compare {sides} --max-games 1000")), live);
    }
    sandbox.ok("verify again");
    assert_eq!(sandbox.json("compare stored:run:random stored:run:old")["verdict"], "b_better");
    sandbox.refuses("compare greedy stored:run", "name one of `random`, `old`");
    sandbox.refuses("compare greedy stored:run:old --seed random", "against `7`");
    sandbox.refuses("run stored:run:old", "use `compare`");
    sandbox.refuses("compare --resume --out absent", "name the agents");
    sandbox.refuses("compare greedy stored:run:old --seed 8", "`seed` is `8` against `7`");
}

#[cfg(unix)]
#[test]
fn a_killed_comparison_resumes_to_the_same_files() {
    let sandbox = Sandbox::new();
    let compare = "compare a=cycle b=cycle:order=rdlu --margin 0.7 --alpha 0.001";
    let whole = sandbox.json(&format!("{compare} --out whole"));
    let mut child = sandbox.spawn(&format!("ARENA2048_BACKEND=scalar {compare} --out killed"));
    wait_until(|| sandbox.path("killed/pairs.jsonl").metadata().is_ok_and(|file| file.len() > 5000));
    child.kill().unwrap();
    assert_eq!(finish(child).status, None);
    for _ in 0..2 {
        assert_eq!(sandbox.json(&format!("{compare} --out killed --resume")), whole);
        assert!(sandbox.read("killed/games.jsonl") == sandbox.read("whole/games.jsonl"));
    }
    assert_eq!(sandbox.json("summary killed"), whole["summary"]);
}

#[test]
fn wrong_questions_are_refused() {
    for (flag, complaint) in
        [("--alpha 0", "a probability"), ("--margin -1", "a percentage"), ("--max-games 0", "1 or more")]
    {
        Sandbox::new().refuses(&format!("compare greedy random {flag}"), complaint);
    }
}

#[test]
fn a_stored_side_with_regret_verifies_and_the_flags_are_kept() {
    let sandbox = Sandbox::new();
    sandbox.ok("run greedy --size 2x2 --regret --games 100 --out with");
    sandbox.ok("run greedy --size 2x2 --games 100 --out without");
    let flags = "--regret --keep-moves --max-games 100";
    sandbox.ok(&format!("compare random greedy --size 2x2 {flags} --out live"));
    for stored in ["with", "without"] {
        sandbox.ok(&format!("compare random stored:{stored} --out plain-{stored}"));
        sandbox.ok(&format!("verify plain-{stored}"));
        sandbox.ok(&format!("compare random greedy=stored:{stored} {flags} --out full-{stored}"));
        sandbox.ok(&format!("verify full-{stored}"));
        assert_eq!(sandbox.lines(&format!("full-{stored}/games.jsonl")), sandbox.lines("live/games.jsonl"));
    }
}
