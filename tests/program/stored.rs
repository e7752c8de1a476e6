use crate::support::*;

const RUN: &str = "run random greedy --games 300";

#[cfg(unix)]
#[test]
fn a_run_of_format_1_opens_whole() {
    let (sandbox, folder) = (Sandbox::new(), format!("{ROOT}/fixtures/run-format-1"));
    let stored =
        serde_json::from_str(&std::fs::read_to_string(format!("{folder}/summary.json")).unwrap()).unwrap();
    let stored = without_timing(stored);
    assert_eq!(
        crate::released::released_part(&sandbox.json(&format!("summary '{folder}'")), &stored),
        stored
    );
    assert_eq!(sandbox.json(&format!("verify '{folder}'"))["games"], 9);
    sandbox.ok(&format!("report '{folder}' --out page.html"));
}

#[test]
fn a_run_cut_anywhere_resumes_to_the_same_bytes() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("{RUN} --seed random --out run"));
    let games = sandbox.read("run/games.jsonl");
    let first_line = games.find('\n').unwrap();
    for cut in [0, 17, first_line, first_line + 1, games.len() / 2, games.len() - 1, games.len()] {
        sandbox.write("run/games.jsonl", &games[..cut]);
        assert_eq!(sandbox.json("run --resume --out run"), summary);
        assert!(sandbox.read("run/games.jsonl") == games, "cut at {cut}");
    }
}

#[cfg(unix)]
#[test]
fn a_run_survives_signals_and_keeps_out_a_second_writer() {
    let sandbox = Sandbox::new();
    let run = "run expectimax --games 4000 --max-moves 500";
    sandbox.ok(&format!("{run} --out whole"));
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let child = sandbox.spawn(&format!("{run} --threads 1 --out {name}"));
        wait_until(|| sandbox.path(name).join("games.jsonl").metadata().is_ok_and(|file| file.len() > 0));
        signal("STOP", child.id());
        sandbox.refuses(&format!("{run} --out {name} --resume"), "another process is writing");
        signal(name, child.id());
        signal("CONT", child.id());
        assert_eq!(finish(child).status, status);
        sandbox.fails(&format!("summary {name}"), 0, "finish it with `run --resume`");
        sandbox.ok(&format!("{run} --out {name} --resume"));
        assert!(sandbox.read(&format!("{name}/games.jsonl")) == sandbox.read("whole/games.jsonl"));
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_fails_and_resumes() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out whole"));
    sandbox.fails_on_a_full_disk(&format!("{RUN} --out full"), "--resume");
    sandbox.ok(&format!("{RUN} --out full --resume"));
    assert!(sandbox.read("full/games.jsonl") == sandbox.read("whole/games.jsonl"));
    sandbox.fails_on_a_full_disk("merge whole --out merged", "merge again");
    sandbox.ok("merge whole --out merged");
}

#[test]
fn other_settings_and_revisions_do_not_resume() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out run"));
    sandbox.refuses(&format!("{RUN} --out run --resume --seed 1"), "`seed` is `1` against `42`");
    sandbox.refuses("run random --out run --resume", "the number of agents is 1 against 2");
    sandbox.edit("run/manifest.json", "\"revision\": 1", "\"revision\": 0");
    sandbox.refuses("run --out run --resume", "revision");
    sandbox.refuses("verify run", "it was revision 0");
}

#[test]
fn verify_names_the_first_game_that_differs() {
    for flag in ["", "--keep-moves"] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{RUN} {flag} --out run"));
        assert!(sandbox.ok("verify run").contains("Played 600 games again"));
        sandbox.edit("run/games.jsonl", "\"game\":1,\"score\":1088", "\"game\":1,\"score\":1092");
        sandbox.fails("verify run", 1, "game 1 of `greedy` differs: `score` is `1092` against `1088`");
    }
}

#[test]
fn a_damaged_run_is_named_by_file_and_line_and_left_alone() {
    for (file, from, to, complaint) in [
        ("games.jsonl", "\"game\":2,", "\"game\":two,", "games.jsonl, line 3: "),
        ("games.jsonl", "\"game\":2,", "\"game\":3,", "line 3: this is game 3 of `random`, where game 2"),
        ("games.jsonl", "\"max_tile\":128", "\"max_tile\":77", "line 1: `board`, `max_tile`"),
        ("manifest.json", "\"format\": 3", "\"format\": 4", "manifest.json: the run has format 4"),
        ("manifest.json", "\"games\"", "games", "manifest.json: key must be a string at line"),
    ] {
        let (sandbox, file) = (Sandbox::new(), format!("run/{file}"));
        sandbox.ok(&format!("{RUN} --out run"));
        sandbox.edit(&file, from, to);
        let damaged = sandbox.read(&file);
        for command in [
            "summary run",
            "verify run",
            "report run --out x.html",
            "merge run --out x",
            "run --resume --out run",
        ] {
            sandbox.refuses(command, complaint);
        }
        assert!(sandbox.read(&file) == damaged);
    }
}

#[test]
fn resuming_drops_nothing_but_a_torn_line() {
    let sandbox = Sandbox::new();
    sandbox.ok("run random --games 3 --out run");
    let edited = sandbox.read("run/games.jsonl").replace("\"score\":1080", "\"score\":4");
    sandbox.write("run/games.jsonl", edited.trim_end());
    assert!(sandbox.run("run --resume --out run").stderr.contains("keeping the 3 stored games"));
    assert_eq!(sandbox.read("run/games.jsonl"), edited);
    sandbox.write("run/games.jsonl", edited.replace('\n', "\r"));
    sandbox.refuses("run --resume --out run", "line 1");

    sandbox.ok("compare greedy random --out pair");
    std::fs::remove_file(sandbox.path("pair/comparison.json")).unwrap();
    sandbox.edit("pair/games.jsonl", "\"score\":1088", "\"score\":1092");
    sandbox.ok("compare greedy random --out pair --resume");
    assert!(sandbox.read("pair/games.jsonl").contains("\"game\":1,\"score\":1092"));
    sandbox.refuses("run --resume --out pair", "made by `compare`");
}

#[test]
fn a_run_saved_again_on_windows_reads_the_same() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("{RUN} --out run"));
    for file in ["run/games.jsonl", "run/manifest.json"] {
        sandbox.write(file, format!("\u{feff}{}", sandbox.read(file).trim_end().replace('\n', "\r\n")));
    }
    assert_eq!(sandbox.json("summary run"), summary);
}

#[test]
fn a_report_needs_no_network_and_its_command_reproduces_the_run() {
    let sandbox = Sandbox::new();
    let summary = sandbox
        .json("run 'my bot=cycle' greedy --games 50 --start '2 0 0/0 0 0/0 0 4' --max-moves 30 --out run");
    sandbox.ok("report run --out page.html --no-review");
    let page = sandbox.read("page.html").replace("http://www.w3.org/2000/svg", "");
    assert!(["http", "src=", "href=", "url(", "import "].iter().all(|reference| !page.contains(reference)));
    assert!(page.contains("Paired differences") && page.matches("<svg").count() == 4);
    let command = page.split("<pre>arena2048 ").nth(1).unwrap().split("</pre>").next().unwrap();
    assert_eq!(sandbox.json(command), summary);
    sandbox.ok("report run --out page.html --no-review");
    sandbox.refuses("report run --out run/games.jsonl", "no earlier report");
}

#[cfg(unix)]
#[test]
fn a_reports_commands_carry_every_setting_and_the_folder() {
    let sandbox = Sandbox::new();
    let flags = "--games 2 --first-game 3 --seed 5 --max-moves 9 --move-timeout 50000 --start-timeout 60000 --game-time 70000";
    sandbox.ok(&format!("run {} {flags} --out 'my run'", crate::bots::bot("well")));
    sandbox.ok("report 'my run' --out page.html --no-review --show-commands");
    let page = sandbox.read("page.html").replace("&quot;", "\"").replace("&#39;", "'");
    let mut commands = page.split(">arena2048 ").filter_map(|rest| Some(rest.split_once("</")?.0));
    let run = commands.find(|command| command.starts_with("run ")).unwrap();
    sandbox.ok(&format!("{run} --out again"));
    assert_eq!(sandbox.read("again/manifest.json"), sandbox.read("my run/manifest.json"));
    assert_eq!(commands.find(|command| command.starts_with("verify")), Some("verify 'my run'"));
}

#[test]
fn a_run_saved_again_as_utf_16_reads_or_is_named() {
    let sandbox = Sandbox::new();
    let summary = sandbox.json(&format!("{RUN} --out run"));
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    for file in ["run/games.jsonl", "run/manifest.json"] {
        let text = sandbox.read(file);
        sandbox.write(file, utf_16(&text));
        sandbox.refuses("summary run", "UTF-16");
        sandbox.write(file, utf_16(&format!("\u{feff}{text}")));
        assert_eq!(sandbox.json("summary run"), summary);
    }
    sandbox.refuses("run --resume --out run", "saved again with a byte-order mark");
    assert_eq!(sandbox.json("merge run --out merged"), summary);
}

#[test]
fn a_message_names_its_line_once() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{RUN} --out run"));
    sandbox.edit("run/games.jsonl", "\"board\":\"", "\"board\":\"5 ");
    sandbox.write("boards", "2 5/0 0");
    for command in ["summary run", "analyze --file boards"] {
        let message = sandbox.run(command).stderr;
        assert_eq!(message.matches("line 1").count(), 1, "{message}");
    }
}

#[test]
fn games_are_read_without_their_agent_after_a_resume_and_a_merge() {
    let sandbox = Sandbox::new();
    let run = "run deep=expectimax greedy --games 3 --max-moves 201";
    sandbox.ok(&format!("{run} --out first"));
    let games = sandbox.read("first/games.jsonl");
    let lines = sandbox.lines("first/games.jsonl");
    assert_eq!(
        [&lines[0], &lines[3]].map(|line| line["packed_moves"].as_str().map(str::len)),
        [Some(68), None]
    );
    sandbox.write("first/games.jsonl", &games[..400]);
    sandbox.ok("run --resume --out first");
    sandbox.ok(&format!("{run} --first-game 3 --out second"));
    sandbox.ok("merge first second --out whole");
    sandbox.ok("compare stored:whole:deep random --out duel");
    let boards = sandbox.ok("positions expectimax --games 6 --max-moves 201 --every 50");

    for (folder, label) in [("whole", "deep"), ("duel", "stored:whole:deep")] {
        sandbox.edit(&format!("{folder}/manifest.json"), "\"revision\": 1", "\"revision\": 0");
        assert_eq!(sandbox.ok(&format!("positions stored:{folder}:{label} --every 50")), boards);
        assert_eq!(
            sandbox.json(&format!("replay {folder} --player {label} --game 1"))["board"],
            lines[1]["board"]
        );
        sandbox.refuses(&format!("verify {folder}"), "it was revision 0");
    }
    let ran = sandbox.run("positions stored:whole:deep --games 500 --sum 100");
    assert!(ran.stdout.lines().count() == 6 && ran.stderr.contains("only 6 games of the 500"), "{ran:?}");
}

#[cfg(unix)]
#[test]
fn a_changed_bot_cannot_finish_a_run_and_a_random_one_can() {
    let sandbox = Sandbox::new();
    let script = r#"while read -r line; do
      . ./order; for move in $order; do case $line in *"\"$move\""*) break ;; esac; done; echo $move
    done"#;
    let steady = "order='down left right up'";
    let random = "case $(od -An -N1 -tu1 /dev/urandom) in *[0-4]) order='down left right up' ;; *) order='left down up right' ;; esac";
    sandbox.write("bot.sh", script);
    for (order, folder) in [(random, "random"), (steady, "steady")] {
        sandbox.write("order", order);
        sandbox.ok(&format!("run 'exec:sh bot.sh' --games 8 --max-moves 25 --out {folder}"));
        let file = format!("{folder}/games.jsonl");
        let start: String = sandbox.read(&file).split_inclusive('\n').take(7).collect();
        let resume = format!("run --resume --out {folder}");
        sandbox.write(&file, &start);
        sandbox.ok(&resume);

        sandbox.write(&file, &start);
        sandbox.write("order", "order='up right left down'");
        sandbox.refuses(&resume, "is not the player of its stored games, since it played");
        assert_eq!(sandbox.read(&file), start);
    }
    sandbox.write("order", steady);
    sandbox.write("bot.sh", format!("{script} # changed"));
    sandbox.refuses("run --resume --out steady", "the file `bot.sh` has changed");
    sandbox.ok("run 'exec:sh bot.sh' --like steady --first-game 8 --out later");
    sandbox.refuses("merge steady later --out whole", "the file `bot.sh` has changed");
}
