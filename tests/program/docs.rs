//! The manual's commands are carried out, and those of the help and the results go through the argument parser.

use crate::support::*;

/// With `--threads 0`, a line that parses is refused before any work is done.
fn assert_parses(sandbox: &Sandbox, line: &str) {
    let Some((before, arguments)) =
        line.split_once("arena2048 ").or(line.split_once("cargo run --release -- "))
    else {
        return;
    };
    if !before.trim().trim_start_matches('$').split_whitespace().all(|word| word.contains('='))
        && !before.trim_end().ends_with('|')
    {
        return;
    }
    let words = shlex::split(arguments).unwrap_or_else(|| panic!("{line}"));
    let words = words.iter().map(|word| if word.starts_with('$') { "1" } else { word.as_str() });
    let mut words: Vec<&str> = words.take_while(|word| ![">", "|", "<"].contains(word)).collect();
    if let Some(flag) = words.iter().position(|&word| word == "--threads") {
        words.drain(flag..flag + 2);
    }
    sandbox.refuses(&format!("{} --threads 0", shlex::try_join(words).unwrap()), "there cannot be 0 threads");
}

#[test]
fn every_help_ends_with_examples_that_parse() {
    let sandbox = Sandbox::new();
    let overview = sandbox.ok("--help");
    let listed =
        overview.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next())
        .collect();
    assert!(names.contains(&"run"));
    let reference = page("docs/commands.md");
    assert!(names.iter().all(|&name| name == "help" || reference.contains(&format!("\n## {name}\n"))));
    for name in names.into_iter().filter(|&name| name != "help").chain([""]) {
        let help = sandbox.ok(&format!("{name} --help"));
        let (_, examples) =
            help.split_once("Examples:\n").unwrap_or_else(|| panic!("{name} has no examples"));
        for line in examples.lines() {
            assert!(line.contains("arena2048 "), "{line}");
            assert_parses(&sandbox, line);
        }
    }
}

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/{name}")).unwrap()
}

fn pages_in(folder: &str) -> Vec<String> {
    let names = std::fs::read_dir(format!("{ROOT}/{folder}")).unwrap().map(|page| page.unwrap().file_name());
    names.map(|name| format!("{folder}/{}", name.display())).filter(|name| name.ends_with(".md")).collect()
}

fn lines_of_blocks(page: &str, language: &str) -> Vec<String> {
    let blocks = page
        .split(&format!("```{language}\n"))
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect::<Vec<_>>();
    blocks.concat().lines().map(String::from).collect()
}

/// A folder with the files that the manual assumes.
fn readers_folder() -> Sandbox {
    let sandbox = Sandbox::with_fixtures("../examples/bots");
    sandbox.write("class.txt", lines_of_blocks(&page("docs/guide.md"), "text").join("\n"));
    sandbox.write("record.vrs", page("fixtures/2048next/next.txt"));
    sandbox
}

#[cfg(unix)]
fn in_a_shell(sandbox: &Sandbox, line: &str) -> String {
    let program = std::path::Path::new(env!("CARGO_BIN_EXE_arena2048"));
    let path = format!("{}:{}", program.parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", line]).env("PATH", path).env("ARENA2048_CACHE", sandbox.path("cache"));
    let ran = Ran::from(shell.current_dir(sandbox.path("")).output().unwrap());
    assert_eq!(ran.status, Some(i32::from(line.contains("--keep-going"))), "{line}: {ran:?}");
    ran.stdout
}

/// What makes the manual's commands quick.
const SMALLER: [(&str, &str); 18] = [
    ("--games 1000", "--games 3"),
    ("--games 200", "--games 40"),
    ("--games 100", "--games 3"),
    ("--first-game 1000", "--first-game 3"),
    ("--minutes 5", "--moves 20000"),
    ("--minutes 20", "--moves 40000"),
    ("--minutes 30", "--moves 20000"),
    ("--moves 50000000", "--moves 20000"),
    ("--episodes 20000", "--episodes 100"),
    ("--size 3x3", "--size 2x3"),
    ("block --goal 512", "block --goal 16"),
    ("block --goal 256", "block --goal 16"),
    ("five --goal 512", "five --goal 16"),
    ("--stop-at 256", "--stop-at 16"),
    ("--games 500", "--games 3"),
    ("block-512", "block-16"),
    ("block,goal=512", "block,goal=16"),
    ("--stop-at 512", "--stop-at 16"),
];

#[cfg(unix)]
#[test]
#[ignore = "needs python3"]
fn the_manuals_commands_run_at_small_sizes() {
    let mut commands = 0;
    for name in pages_in("docs").into_iter().chain(["README.md".into()]) {
        let sandbox = readers_folder();
        for line in lines_of_blocks(&page(&name), "sh").iter().filter(|line| line.starts_with("arena2048 ")) {
            let line = SMALLER
                .iter()
                .fold(line.replace("examples/bots/", ""), |line, (from, to)| line.replace(from, to));
            assert!(!line.contains("--minutes"), "SMALLER must shorten {line}");
            // A server never ends, and has tests of its own.
            if line.starts_with("arena2048 serve") {
                assert_parses(&sandbox, &line);
            } else {
                in_a_shell(&sandbox, &line);
                commands += 1;
            }
        }
    }
    assert!(commands > 40, "{commands}");
}

/// The guide leaves out some lines, and the timings at the ends of others.
#[cfg(unix)]
#[test]
#[ignore = "needs python3"]
fn the_guide_shows_what_its_commands_print() {
    let sandbox = readers_folder();
    let lines = lines_of_blocks(&(page("README.md") + &page("docs/guide.md")), "console");
    assert!(lines.len() > 50);
    for session in lines.chunk_by(|_, next| !next.starts_with("$ ")) {
        let printed = in_a_shell(&sandbox, &session[0][2..]);
        let mut rest = printed.lines();
        for shown in &session[1..] {
            assert!(rest.any(|line| line.starts_with(shown)), "{}\nlacks {shown:?}:\n{printed}", session[0]);
        }
    }
}

#[test]
fn the_commands_in_the_results_parse() {
    let sandbox = Sandbox::new();
    let lines: Vec<_> =
        pages_in("results").iter().flat_map(|name| lines_of_blocks(&page(name), "sh")).collect();
    assert!(lines.iter().any(|line| line.starts_with("arena2048 ")));
    lines.iter().for_each(|line| assert_parses(&sandbox, line));
}

#[test]
fn every_agent_that_is_listed_plays_and_is_in_the_manual() {
    let (sandbox, manual) = (Sandbox::new(), page("docs/agents.md"));
    let listing = sandbox.json("agents");
    assert!(listing["agents"].as_array().unwrap().len() >= 8, "{listing}");
    for name in listing["agents"].as_array().unwrap().iter().map(|agent| agent["name"].as_str().unwrap()) {
        assert!(manual.contains(&format!("| `{name}")), "{name}");
        let size = if name == "optimal" { "2x2" } else { "4x4" };
        sandbox.ok(&format!("run {name} --size {size} --games 1 --max-moves 5"));
    }
}

#[test]
fn completions_know_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = Sandbox::new().ok(&format!("completions {shell}"));
        assert!(script.contains("check-bot") && script.contains("first-game"), "{shell}");
    }
}
