use std::fs;

use serde_json::json;

use crate::support::*;

const TRAIN: &str = "train --net 0123,4567,0145 --corner-moves 200000 --threads 1";
const GATE: &str = "16384 8192 4096 4/2048 1024 512 2/4 2 0 0/0 0 0 0";

fn bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    fs::read(sandbox.path(name)).unwrap()
}

fn mean_of(sandbox: &Sandbox, arguments: &str) -> f64 {
    sandbox.json(&format!("run {arguments} --games 200"))["agents"][0]["mean_score"].as_f64().unwrap()
}

#[test]
fn it_learns_repeatably_and_its_curve_is_of_whole_games() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json(&format!("{TRAIN} --moves 2100000 --out a"));
    assert_eq!(sandbox.json(&format!("ARENA2048_BACKEND=scalar {TRAIN} --moves 2100000 --out b")), trained);
    assert!(bytes(&sandbox, "a") == bytes(&sandbox, "b"));
    assert_eq!(trained["total_moves"], 2_100_000);
    assert_eq!(trained["settings"]["net"], "0123@256/3 4567@256/3 0145@64/4");

    let mean = mean_of(&sandbox, "ntuple:weights=a");
    assert!(
        mean > 15_000.0 && (trained["mean_score"].as_f64().unwrap() / mean - 1.0).abs() < 0.2,
        "{mean} {trained}"
    );
    assert!(mean_of(&sandbox, "ntuple:weights=a,depth=2") > mean);
    assert_eq!(sandbox.json(&format!("analyze '{GATE}' --agent ntuple:weights=a"))["unit"], "none");
    sandbox
        .ok("run ntuple:weights=a,depth=2 --start '65536 32768 32768 4/2 4 0 0/0 0 0 0/0 0 0 0' --games 2");

    let curve = sandbox.read("a.csv");
    let moves: Vec<&str> = curve.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert!(moves.starts_with(&["moves", "200000"]) && moves.ends_with(&["2100000"]), "{curve}");
    assert!(curve.ends_with(",0.0000\n"), "{curve}");
    let hazards = sandbox.read("a.hazard.csv");
    let last = hazards.lines().filter(|line| line.starts_with("2100000,"));
    assert_eq!(last.map(|line| line.split(',').nth(3).unwrap().parse::<u64>().unwrap()).sum::<u64>(), 200);

    sandbox.ok("train --net 0123 --moves 50000 --out '<c>'");
    sandbox.ok("plot a b.csv '<c>' --out all.svg");
    let plot = sandbox.read("all.svg");
    assert!(plot.matches("<polyline").count() == 6 && plot.contains("&lt;c&gt;"), "{plot}");
    sandbox.ok("plot a --out all.svg");
    let intervals = sandbox.read("all.svg").matches("<path d=").count();
    assert_eq!(intervals, 2 * (sandbox.read("a.csv").lines().count() - 1));
    sandbox.refuses("plot a --out b.svg", "is no earlier plot");
    sandbox.refuses("train --resume --moves 100 --out a", "ask for 2100000 or more");
    assert!(
        sandbox.run("train --resume --net 01 --moves 9 --out typo").stderr.contains("this is a new training")
    );
}

#[test]
fn in_the_block_style_the_books_play_the_gate_also_after_a_resume() {
    let sandbox = Sandbox::new();
    sandbox.write("gate", GATE);
    let train = format!("{TRAIN} --starts gate --moves 200000");
    let [free, block] =
        ["free", "block"].map(|style| sandbox.json(&format!("{train} --style {style} --out {style}")));
    assert!(
        block["mean_score"].as_f64().unwrap() > 2.0 * free["mean_score"].as_f64().unwrap(),
        "{block} {free}"
    );
    let resumed = sandbox.json("train --resume --moves 400000 --threads 1 --out block");
    assert!(
        resumed["settings"]["style"] == "block"
            && resumed["mean_score"].as_f64() > free["mean_score"].as_f64(),
        "{resumed}"
    );
    sandbox.refuses("train --style block --episodes 10 --out c", "is only for --recipe curriculum");
    sandbox.refuses("train --style snake --out c", "use free or block");
}

#[test]
fn every_curve_is_plotted_also_from_a_spreadsheet() {
    let sandbox = Sandbox::with_fixtures("0.1.0/files");
    sandbox.ok("train --net 0123 --episodes 500 --threads 1 --out whole");
    sandbox.ok("plot whole --out plot.svg");
    let (curve, plot) = (sandbox.read("whole.csv"), sandbox.read("plot.svg"));
    let with_semicolons = curve.replace(',', ";").replace('.', ",");
    for saved in [format!("sep=;\r\n{with_semicolons}"), curve.replace(',', "\t").to_uppercase()] {
        sandbox.write("whole.csv", saved);
        sandbox.ok("plot whole --out plot.svg");
        assert!(sandbox.read("plot.svg") == plot);
    }
    sandbox.write("whole.csv", "moves;mean_score\n200.000;5");
    sandbox.refuses("plot whole --out plot.svg", "line 2, moves: `200.000` is no plain number");
    // This curve has only episodes.
    sandbox.ok("plot net.weights --out plot.svg");
    assert!(sandbox.read("plot.svg").contains("episodes"));
}

#[test]
fn a_longer_budget_keeps_the_finished_weights_until_it_has_better_ones() {
    let sandbox = Sandbox::new();
    let finished = sandbox.json(&format!("{TRAIN} --moves 1500000 --out net"))["mean_score"].as_f64();
    let weights = bytes(&sandbox, "net");
    let last = sandbox.read("net.csv");
    let mut longer =
        sandbox.spawn("train --resume --moves 90000000 --threads 1 --checkpoint-every 0 --out net");
    wait_until(|| sandbox.read("net.csv") != last);
    longer.kill().and_then(|()| longer.wait()).unwrap();
    assert!(bytes(&sandbox, "net") == weights || Some(mean_of(&sandbox, "ntuple:weights=net")) > finished);
    assert!(
        sandbox.json("train --resume --moves 6000000 --threads 1 --out net")["mean_score"].as_f64()
            > finished
    );
    assert!(bytes(&sandbox, "net") != weights);
}

#[test]
fn a_network_of_one_pattern_does_not_diverge_on_two_threads() {
    let sandbox = Sandbox::new();
    for seed in 0..20 {
        sandbox.ok(&format!("train --net 0123 --moves 400000 --threads 2 --seed {seed} --out {seed}"));
    }
}

#[cfg(unix)]
#[test]
fn a_killed_training_resumes_to_the_same_weights() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --stages 2 --moves 3000000 --out whole"));
    let child = sandbox.spawn(&format!("{TRAIN} --stages 2 --moves 3000000 --checkpoint-every 0 --out cut"));
    wait_until(|| sandbox.path("cut.checkpoint").exists());
    signal("KILL", child.id());
    assert_eq!(finish(child).status, None);
    sandbox.refuses("train --resume --horizon 100 --out cut", "`horizon` is `100` against `10000`");
    sandbox.ok("train --resume --net 0123,4567,0145 --threads 1 --out cut");
    assert!(bytes(&sandbox, "cut") == bytes(&sandbox, "whole"));
    assert_eq!(sandbox.read("cut.hazard.csv"), sandbox.read("whole.hazard.csv"));
}

#[test]
fn a_checkpoint_of_format_2_goes_on() {
    let sandbox = Sandbox::with_fixtures("format-2");
    let trained = sandbox.json("train --resume --moves 700000 --out curriculum.weights");
    assert_eq!([&trained["total_moves"], &trained["settings"]["stages"]], [&json!(700_000), &json!("1")]);
    assert!(sandbox.read("curriculum.weights.csv").contains("\n600000,"));
}

#[test]
fn each_budget_ends_each_recipe() {
    let sandbox = Sandbox::new();
    for recipe in ["classic", "curriculum"] {
        let train = |budget: &str| {
            sandbox.json(&format!(
                "train --recipe {recipe} --net 0123 --threads 2 --out {recipe}{} {budget}",
                budget.len()
            ))
        };
        assert_eq!(train("--episodes 321")["episodes"], 321);
        assert!((30_001..40_000).contains(&train("--moves 30001")["total_moves"].as_u64().unwrap()));
        assert!(train("--minutes 0.0001")["episodes"].as_u64() > Some(0));
    }
}

#[test]
fn it_goes_on_from_weights_and_trains_on_chosen_boards() {
    let sandbox = Sandbox::new();
    sandbox.write("gate", format!("{GATE}\n"));
    sandbox.ok("train --net 0123,4567,0145 --episodes 1500 --threads 1 --out points");
    sandbox.ok(&format!("{TRAIN} --moves 1500000 --out survival"));
    for (source, unit) in [("points", "points"), ("survival", "none")] {
        // So few moves teach a new network next to nothing.
        sandbox.ok(&format!("train --from {source} --recipe curriculum --stages 3 --moves 2000 --threads 1 --out more-{source}"));
        let [before, after] =
            ["", "more-"].map(|prefix| mean_of(&sandbox, &format!("ntuple:weights={prefix}{source}")));
        assert!(after > 0.8 * before, "{source}: {before} {after}");
        assert_eq!(
            sandbox.json(&format!(
                "analyze '2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 4' --agent ntuple:weights=more-{source}"
            ))["unit"],
            unit
        );
    }

    sandbox.ok("train --from survival --starts gate --moves 500000 --threads 1 --out special");
    let at_gate = |name: &str| {
        sandbox.json(&format!("run ntuple:weights={name} --starts gate --games 300"))["agents"][0]["total_moves"].as_u64()
    };
    // This training gets much better and then much worse, and the file keeps its best weights.
    assert!(at_gate("special") > at_gate("survival"));
    assert_ne!(at_gate("special.checkpoint"), at_gate("special"));
    fs::remove_file(sandbox.path("gate")).unwrap();
    assert!(sandbox.json("train --resume --moves 600000 --out special")["reach"]["16384"] == 1.0);
}

#[test]
#[ignore = "needs ARENA2048_TEST_DATA"]
fn outside_data_networks_of_tdl2048_can_be_trained_on() {
    let sandbox = Sandbox::new();
    let folder = format!("{}/weights", std::env::var("ARENA2048_TEST_DATA").unwrap());
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let networks: Vec<_> =
        files.filter(|path| path.extension().is_some_and(|ending| ending == "w" || ending == "xz")).collect();
    assert!(!networks.is_empty());
    for (index, path) in networks.iter().enumerate() {
        sandbox.ok(&format!(
            "train --from {} --recipe classic --moves 2000 --threads 1 --out net{index}",
            path.display()
        ));
        let before = mean_of(&sandbox, &format!("ntuple:weights={}", path.display()));
        assert!(mean_of(&sandbox, &format!("ntuple:weights=net{index}")) > 0.8 * before);
    }
}

#[test]
fn bad_input_is_refused_before_training() {
    let sandbox = Sandbox::with_fixtures("format-2");
    sandbox.write("dead", format!("{GATE}\n2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2\n"));
    sandbox.write("small", "2 2 0/0 0 0/0 0 0\n");
    sandbox.write("empty", "");
    for (flags, complaint) in [
        ("--moves 5 --minutes 1", "--moves and --minutes are two budgets"),
        ("--episodes 5 --moves 1", "--episodes and --moves are two budgets"),
        ("--moves 0", "--moves cannot be 0"),
        ("--minutes NaN", "--minutes cannot be NaN"),
        ("--from curriculum.weights --net 4x6", "the weights of --from have the patterns 012@256/3 45@64/4"),
        ("--from curriculum.weights --reward points", "have learned survival, not points"),
        ("--from curriculum.weights --stages none", "can be split but not joined"),
        ("--starts dead", "board 2, 2 4 2 4/4 2 4 2/2 4 2 4/4 2 4 2, is dead"),
        ("--starts small --size 4x4", "are 3x3"),
        ("--starts empty", "no board"),
        ("--net 01234567@4096/3,89abcdef@4096/3", "would not fit in memory"),
        ("--recipe classic --net 0123456,456789a --stages 1,2,3,4,5", "would not fit in memory"),
        ("--net 0123@100/2", "is no view"),
        ("--net 0123@128/4,4567", "only some of the patterns have a view"),
        ("--stages 9", "is no list of stages"),
        ("--recipe curriculum --restarts 2", "--restarts is only for --recipe classic"),
        ("--episodes 9 --horizon 100", "--horizon is only for --reward survival"),
    ] {
        sandbox.refuses(&format!("train {flags} --out new"), complaint);
        assert!(!sandbox.path("new").exists());
    }
}
