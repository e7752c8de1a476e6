use serde_json::{Value, json};

use crate::bots::bot;
use crate::support::*;

/// Runs its argument before each move, and notes what it is told.
const BOT: &str = r#"
while read -r line; do
  echo "$line" >> told
  eval "$1"
  for move in down left right up; do case $line in *"\"$move\""*) break ;; esac; done
  echo $move
done"#;

fn with_bot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT);
    sandbox
}

#[test]
fn each_game_has_its_own_clock_which_the_bot_is_told() {
    let sandbox = with_bot();
    let run = "run \"exec:sh bot.sh 'sleep 0.2'\" --games 2 --threads 1 --game-time 700 --out run";
    let ran = sandbox.fails(run, 1, "too slow for --game-time 700");
    assert!(!ran.stderr.contains("flush") && ran.stdout.contains("2 timeout"), "{ran:?}");
    for game in [0, 1] {
        let told = sandbox.lines("told").into_iter().filter(|line| line["game"] == game);
        let left: Vec<u64> = told.map(|line| line["time_left_ms"].as_u64().unwrap()).collect();
        assert!(left[0] == 700 && left.len() > 2 && left[left.len() - 1] < 700, "{left:?}");
    }
    sandbox.ok("verify run");
    sandbox.refuses("run --resume --out run --game-time 800", "game_time_ms");
}

#[test]
fn only_a_bot_that_waits_for_input_is_told_to_flush() {
    let sandbox = with_bot();
    let limits = "--games 1 --move-timeout 300 --start-timeout 300";
    sandbox.fails(&format!("run \"exec:sh -c 'read a; read b'\" {limits}"), 1, "flush stdout");
    #[cfg(target_os = "linux")]
    for slow in ["sleep 60", "while :; do :; done"] {
        sandbox.fails(&format!("run \"exec:sh bot.sh '{slow}'\" {limits}"), 1, "too slow");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn cpu_time_and_memory_include_a_bots_children() {
    let sandbox = with_bot();
    let child = "head -c 150000000 /dev/zero | (tail; true) | (sleep 1; wc -c) >&2";
    let text = sandbox.ok(&format!("run \"exec:sh bot.sh '{child}'\" --games 1 --max-moves 1 --format json"));
    let timing = &json_lines(&text)[0]["agents"][0]["timing"];
    assert!((150_000_000..400_000_000).contains(&timing["peak_memory_bytes"].as_u64().unwrap()), "{timing}");
    assert!(timing["cpu_seconds"].as_f64() > Some(0.0), "{timing}");
}

#[test]
fn limits_that_make_no_sense_are_refused() {
    for (flag, complaint) in [
        ("--game-time 0", "is not a time"),
        ("--game-time 86400001", "is not a time"),
        ("--game-time -5", "not a whole number"),
        ("--bot-memory 0", "makes no sense"),
        ("--bot-memory 1.5", "not a whole number"),
        ("--bot-memory 1073741824", "makes no sense"),
    ] {
        Sandbox::new().refuses(&format!("run greedy {flag}"), complaint);
    }
}

#[test]
fn an_interrupted_run_or_comparison_prints_its_results_so_far() {
    for command in [
        "run greedy 'exec:sh bot.sh :' --games 100000",
        "compare 'exec:sh bot.sh :' priority --margin 0.00001",
    ] {
        let sandbox = with_bot();
        let child = sandbox.spawn(&format!("{command} --threads 1 --format json"));
        wait_until(|| sandbox.path("told").exists() && sandbox.read("told").contains("\"game\":5,"));
        signal("INT", child.id());
        let ran = finish(child);
        let result = &json_lines(&ran.stdout)[0];
        let games = result.get("summary").unwrap_or(result)["agents"][1]["games"].as_u64().unwrap();
        assert!(ran.status == Some(130) && (1..100_000).contains(&games), "{ran:?}");
    }
}

#[test]
fn a_bots_values_are_shown_beside_the_judges() {
    let sandbox = Sandbox::new();
    let board = "'2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 4'";
    let analysis = sandbox.json(&format!("analyze {board} --agent {}", bot("values")));
    assert_eq!(
        [&analysis["moves"]["down"]["value"], &analysis["moves"]["up"]["value"]],
        [&json!(1.5), &Value::Null]
    );
    assert_eq!(analysis["judge"], sandbox.json(&format!("analyze {board}")));
    assert!(sandbox.ok(&format!("analyze {board} --agent {}", bot("values"))).contains("1.5  played"));

    sandbox.ok(&format!("run {} --games 3 --out run", bot("values")));
    sandbox.ok("verify run");
    sandbox.ok("merge run --out copy");
    let last = &sandbox.json("replay copy --game median --last 2")["last"][1];
    let played = last["played"].as_str().unwrap();
    let judged = sandbox.json(&format!("analyze {}", last["board"]));
    assert_eq!(
        [&last["values"][played], &last["judge_values"][played]],
        [&json!(1.5), &judged["moves"][played]["value"]]
    );
    assert!(sandbox.ok("replay run --last 2").contains("1.5 / "));
}

#[test]
fn twelve_moves_fit_on_a_screen() {
    let sandbox = Sandbox::new();
    sandbox.ok("run expectimax --games 3 --out run");
    let text = sandbox.ok("replay run --game best --last 12");
    assert!(text.lines().count() <= 24 && text.lines().all(|line| line.len() <= 80), "{text}");
    assert_eq!(text.matches(": ").count(), 12);
}

#[test]
fn a_leaderboard_shows_no_command_or_path_unless_asked() {
    let sandbox = with_bot();
    std::fs::create_dir(sandbox.path("secret")).unwrap();
    sandbox.write("secret/bot.sh", BOT);
    sandbox.write("secret/net", std::fs::read(format!("{ROOT}/fixtures/format-1.weights")).unwrap());
    let agents = "'ada=exec:sh secret/bot.sh' 'exec:sh secret/bot.sh :' ntuple:weights=secret/net ./secret/lost \
                  'broken=exec:false secret' 'x=exec:sh {file}' --param file=secret/bot.sh greedy";
    sandbox.fails(&format!("run {agents} --games 3 --keep-going --out secret/run"), 1, "failed");
    sandbox.ok("report secret/run --out page.html --title '<i>Cup</i>'");
    let page = sandbox.read("page.html");
    assert!(!page.contains("secret") && !page.contains("exec:") && page.contains("<h1>&lt;i&gt;Cup"));
    assert!(page.contains("broken (FAILED most games)") && !page.contains("ada (FAILED"));
    for part in ["ada: best", "bot #2: median", "agent #3: worst"] {
        assert!(page.contains(part), "{part}");
    }
    sandbox.ok("report secret/run --out page.html --show-commands --no-review");
    assert!(sandbox.read("page.html").contains("ada=exec:sh secret/bot.sh"));
    sandbox.refuses("report secret/run --out page.html --title ' '", "--title is empty");

    sandbox.ok("compare stored:secret/run:ada 'exec:sh secret/bot.sh' --out duel");
    sandbox.ok("report duel --out page.html --no-review");
    assert!(!sandbox.read("page.html").contains("secret"));
}
