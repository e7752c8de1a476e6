use crate::support::*;

const TRAIN: &str = "train --net 0123,4567,0145 --threads 1";

#[test]
fn training_learns_repeatably_and_its_network_plays() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json(&format!("{TRAIN} --episodes 1500 --out a"));
    assert_eq!(sandbox.json(&format!("ARENA2048_BACKEND=scalar {TRAIN} --episodes 1500 --out b")), trained);
    assert_eq!(std::fs::read(sandbox.path("a")).unwrap(), std::fs::read(sandbox.path("b")).unwrap());
    assert!(trained["mean_score"].as_f64() > Some(10_000.0), "{trained}");
    assert!(
        sandbox.read("a.csv").starts_with("moves,seconds,episodes,games,mean_score,")
            && sandbox.read("a.svg").contains("<polyline")
    );

    let summary = sandbox.json("run ntuple:weights=a ntuple:weights=a,depth=2 --games 30 --out run");
    let mean = |agent: usize| summary["agents"][agent]["mean_score"].as_f64().unwrap();
    assert!(10_000.0 < mean(0) && mean(0) < mean(1), "{summary}");
    sandbox.ok("verify run");
    sandbox
        .ok("train --net 0123 --method td --restarts 2 --init 5000 --episodes 300 --threads 3 --out other");
    std::fs::rename(sandbox.path("other"), sandbox.path("a")).unwrap();
    sandbox.refuses("verify run", "its weights have changed");
    std::fs::remove_file(sandbox.path("a")).unwrap();
    sandbox.refuses("verify run", "copy them to run/a");
    std::fs::rename(sandbox.path("b"), sandbox.path("run/a")).unwrap();
    sandbox.ok("verify run");
}

#[cfg(unix)]
#[test]
fn a_stopped_training_resumes_to_the_same_weights() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --episodes 2500 --out whole"));
    for (name, status) in [("INT", Some(130)), ("KILL", None)] {
        let child = sandbox.spawn(&format!("{TRAIN} --episodes 2500 --checkpoint-every 0 --out {name}"));
        wait_until(|| sandbox.path(&format!("{name}.checkpoint")).exists());
        signal(name, child.id());
        assert_eq!(finish(child).status, status);
        sandbox
            .refuses(&format!("train --resume --lambda 0.1 --out {name}"), "`lambda` is `0.1` against `0.5`");
        sandbox.ok(&format!("train --resume --threads 1 --out {name}"));
        assert!(std::fs::read(sandbox.path(name)).unwrap() == std::fs::read(sandbox.path("whole")).unwrap());
    }
}

#[cfg(unix)]
#[test]
fn a_failed_save_leaves_the_checkpoint_whole() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --episodes 200 --out net"));
    let before = std::fs::read(sandbox.path("net.checkpoint")).unwrap();
    sandbox.fails_on_a_full_disk("train --resume --episodes 300 --out net", "cannot write");
    assert!(std::fs::read(sandbox.path("net.checkpoint")).unwrap() == before);
}

#[test]
fn a_checkpoint_of_format_1_goes_on() {
    let sandbox = Sandbox::new();
    std::fs::copy(format!("{ROOT}/fixtures/format-1.weights.checkpoint"), sandbox.path("net.checkpoint"))
        .unwrap();
    assert_eq!(sandbox.json("train --resume --episodes 300 --out net")["settings"]["net"], "012 45");
    assert!(sandbox.read("net.csv").contains(",,200,"));
}

#[test]
fn a_training_that_diverges_fails_and_writes_no_weights() {
    let sandbox = Sandbox::new();
    sandbox.fails(
        &format!("{TRAIN} --method td --rate 1 --lambda 1 --episodes 2000 --out net"),
        1,
        "diverged",
    );
    assert!(!sandbox.path("net").exists());
}

#[cfg(unix)]
#[test]
fn weights_may_lie_in_the_home_folder() {
    let sandbox = Sandbox::new();
    std::fs::copy(format!("{ROOT}/fixtures/format-1.weights"), sandbox.path("net")).unwrap();
    for line in ["run ntuple:weights=~/net --games 2 --out run", "verify run"] {
        let ran = finish(sandbox.command(line).env("HOME", sandbox.path("")).spawn().unwrap());
        assert_eq!(ran.status, Some(0), "{ran:?}");
    }
}

#[test]
fn every_preset_trains_and_plays() {
    let sandbox = Sandbox::new();
    for net in ["4x5", "4x6", "8x6"] {
        sandbox.ok(&format!("train --net {net} --method td --episodes 100 --threads 1 --out {net}"));
        let summary = sandbox.json(&format!("run ntuple:weights={net} --games 50"));
        assert!(summary["agents"][0]["mean_score"].as_f64() > Some(3500.0), "{net}: {summary}");
    }
}

#[test]
fn downgrading_halves_the_tiles_above_the_largest_gap() {
    let sandbox = Sandbox::new();
    let values = |board: &str, agent: &str| {
        let moves =
            sandbox.json(&format!("analyze '{board}/128 64 8 2/4 2 0 0/0 0 0 0' --agent {agent}"))["moves"]
                .take();
        ["right", "down"].map(|direction| moves[direction]["value"].as_f64().unwrap())
    };
    // A network with views sees large tiles only by their order, so this takes one without.
    sandbox.write("starts", "8192 4096 2048 256/128 64 8 2/4 2 0 0/0 0 0 0");
    sandbox.ok(&format!("{TRAIN} --episodes 100 --starts starts --out net"));
    let [early, late] = ["ntuple:weights=net,downgrade=16384", "ntuple:weights=net,downgrade=32768"];
    let halved = values("8192 4096 2048 256", early);
    assert_eq!(values("16384 8192 4096 256", early), halved);
    assert_ne!(values("16384 8192 4096 256", late), halved);
    for agent in [early, late] {
        assert_eq!(values("65536 32768 16384 256", agent), halved, "{agent}");
    }
}

#[test]
fn resuming_never_replaces_another_file() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --episodes 100 --out net"));
    sandbox.write("net", "my notes");
    sandbox.refuses("train --resume --episodes 200 --out net", "net is not from the training");
    assert_eq!(sandbox.read("net"), "my notes");
    sandbox.ok(&format!("{TRAIN} --episodes 200 --out longer"));
    std::fs::copy(sandbox.path("longer"), sandbox.path("net")).unwrap();
    sandbox.refuses("train --resume --out net", "net is not from the training");
}

#[test]
fn weights_one_save_behind_their_checkpoint_are_resumed() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --episodes 100 --out net"));
    let earlier = std::fs::read(sandbox.path("net")).unwrap();
    sandbox.ok("train --resume --episodes 200 --out net");
    let later = std::fs::read(sandbox.path("net")).unwrap();
    sandbox.write("net", earlier);
    sandbox.ok("train --resume --out net");
    assert!(std::fs::read(sandbox.path("net")).unwrap() == later && !sandbox.path("net.lock").exists());
}

#[test]
fn a_second_training_cannot_take_the_same_file() {
    let sandbox = Sandbox::new();
    let mut first = sandbox.spawn(&format!("{TRAIN} --episodes 1000000 --checkpoint-every 0 --out net"));
    wait_until(|| sandbox.path("net.checkpoint").exists());
    let second = ["", "--resume"].map(|flag| sandbox.run(&format!("{TRAIN} {flag} --out net")));
    first.kill().and_then(|()| first.wait()).unwrap();
    assert!(
        second.iter().all(|ran| ran.status == Some(2) && ran.stderr.contains("another training")),
        "{second:?}"
    );
}

#[test]
fn the_mean_is_of_exactly_the_last_tenth() {
    let sandbox = Sandbox::new();
    let mean = sandbox.json(&format!("{TRAIN} --episodes 100 --out net"))["mean_score"].as_f64().unwrap();
    let checkpoint =
        String::from_utf8_lossy(&std::fs::read(sandbox.path("net.checkpoint")).unwrap()).into_owned();
    assert!(checkpoint.contains(&format!(r#"{{"episodes":10,"score":{:.0},"#, 10.0 * mean)), "{mean}");
}

#[test]
fn weights_in_a_runs_folder_serve_to_resume_and_go_along_in_a_merge() {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("{TRAIN} --episodes 100 --out net"));
    sandbox.ok("run ntuple:weights=net --games 5 --out run");
    let (games, weights) = (sandbox.read("run/games.jsonl"), std::fs::read(sandbox.path("net")).unwrap());
    sandbox.write("run/games.jsonl", &games[..300]);
    sandbox.ok("train --resume --episodes 200 --out net");
    sandbox.refuses("run --resume --out run", "copy the weights that it played with");
    sandbox.write("run/net", weights);
    sandbox.ok("run --resume --out run");
    assert_eq!(sandbox.read("run/games.jsonl"), games);
    sandbox.ok("merge run --out merged");
    sandbox.ok("verify merged");
}

#[test]
fn wrong_settings_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("mine", "not weights");
    for (arguments, complaint) in [
        ("--net 0123456789", "would not fit in memory"),
        ("--net 4x7", "is no network"),
        ("--net 0120", "a cell twice"),
        ("--lambda 2", "--lambda cannot be 2"),
        ("--rate NaN", "--rate cannot be NaN"),
        ("--episodes 0", "1 or more"),
        ("--out mine", "mine exists"),
        ("--resume --out mine", "mine.checkpoint is missing"),
        ("--out absent/net", "cannot write"),
    ] {
        sandbox.refuses(&format!("train {arguments}"), complaint);
    }
    sandbox.refuses("run ntuple:weights=a,b.w", "a path cannot hold a comma");
    sandbox.refuses("run ntuple:weights=mine", "mine: this is not a weight file");
}

#[test]
fn the_built_in_network_is_strong_and_sensible_past_32768() {
    let sandbox = Sandbox::new();
    let mean = sandbox.json("run ntuple --games 100 --seed 1")["agents"][0]["mean_score"].as_f64().unwrap();
    let value =
        sandbox.json("analyze '2 2 0 0/0 0 0 0/0 0 0 0/0 0 0 0' --agent ntuple")["moves"]["left"]["value"]
            .as_f64();
    assert!(mean > 290_000.0 && (value.unwrap() / mean - 1.0).abs() < 0.15, "{mean} {value:?}");
    let summary = sandbox
        .json("run ntuple expectimax --games 20 --start '131072 65536 32768 0/0 0 0 0/0 0 0 0/0 0 0 2'");
    for agent in summary["agents"].as_array().unwrap() {
        assert!(agent["failed"] == 0 && agent["mean_score"].as_f64() > Some(8_000.0), "{agent}");
    }
}

#[test]
fn the_champions_search_makes_a_users_network_stronger() {
    let sandbox = Sandbox::new();
    for reward in ["survival", "points"] {
        sandbox.ok(&format!(
            "train --net 0123,4567,0145 --reward {reward} --moves 600000 --threads 1 --out {reward}"
        ));
        let file = std::fs::read(sandbox.path(reward)).unwrap();
        assert!(String::from_utf8_lossy(&file).contains(r#""steps":[{"#));
        let agents = format!("ntuple:weights={reward} champion:level=2,weights={reward}");
        let run = sandbox.json(&format!("run {agents} --games 12 --out run-{reward}"));
        let [alone, searched] = [0, 1].map(|agent| run["agents"][agent]["mean_score"].as_f64().unwrap());
        assert!(searched > 1.3 * alone, "{reward}: {searched} against {alone}");
        sandbox.ok(&format!("verify run-{reward}"));
    }
}
