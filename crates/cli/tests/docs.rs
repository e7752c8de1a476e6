//! Every command in the manual and in the help goes through the real argument parser.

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

#[test]
fn every_command_in_the_manual_parses() {
    let sandbox = Sandbox::new();
    let pages = ["docs", "results"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(format!("{ROOT}/{folder}")).unwrap());
    let pages =
        pages.map(|page| page.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md"));
    let mut commands = 0;
    for page in pages.chain([format!("{ROOT}/README.md").into()]) {
        let text = std::fs::read_to_string(page).unwrap().replace("\\\n", "");
        for line in text.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines())
        {
            commands += usize::from(line.contains("arena2048 "));
            assert_parses(&sandbox, line);
        }
    }
    assert!(commands > 20, "{commands}");
}

#[test]
fn every_agent_that_is_listed_plays_and_is_in_the_manual() {
    let (sandbox, manual) =
        (Sandbox::new(), std::fs::read_to_string(format!("{ROOT}/docs/agents.md")).unwrap());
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
