//! Long runs on machines that limit them: by signals, descriptors, memory and threads.

use crate::bots::bot;
use crate::support::*;

#[test]
fn a_hangup_stops_the_program_unless_it_was_ignored() {
    for (line, sign_of_work) in [
        ("run expectimax --games 2000 --max-moves 500 --threads 1 --out out", "out/games.jsonl"),
        (
            "train --net 0123,4567 --episodes 5000 --threads 1 --checkpoint-every 0 --out out",
            "out.checkpoint",
        ),
    ] {
        // `nohup` does what this trap does.
        for (prelude, status) in [("trap '' HUP", 0), ("true", 130)] {
            let sandbox = Sandbox::new();
            let child = sandbox.spawn_after(prelude, line);
            wait_until(|| sandbox.path(sign_of_work).exists());
            assert!(signal("HUP", child.id()));
            assert_eq!(finish(child).status, Some(status), "{prelude}; {line}");
        }
    }
}

#[test]
fn a_lack_of_descriptors_costs_workers_and_no_game() {
    let sandbox = Sandbox::new();
    let games = "--games 150 --max-moves 20";
    sandbox.ok(&format!("run bot=priority {games} --keep-moves --out inside"));
    let run = format!("run {} {games} --threads 72 --move-timeout 100000 --out outside", bot("well"));
    let ran = finish(sandbox.spawn_after("ulimit -n 256", &run));
    assert!(ran.status == Some(0) && ran.stderr.contains("ulimit -n"), "{ran:?}");
    assert!(sandbox.read("outside/games.jsonl") == sandbox.read("inside/games.jsonl"));
}

#[test]
fn no_limit_on_descriptors_is_ever_blamed_on_a_bot() {
    let sandbox = Sandbox::new();
    let mut stopped = 0;
    for limit in 8..32 {
        let run = format!("run {} --games 4 --max-moves 5 --threads 4 --out {limit}", bot("well"));
        let ran = finish(sandbox.spawn_after(&format!("ulimit -n {limit}"), &run));
        if ran.status != Some(0) {
            assert!(ran.stderr.contains("open files") && !ran.stderr.contains("panic"), "{limit}: {ran:?}");
            stopped += 1;
        }
        assert_only_whole_games(&sandbox, limit);
    }
    assert!((1..24).contains(&stopped), "{stopped}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_table_over_the_memory_limit_is_refused() {
    let ran = finish(Sandbox::new().spawn_after("ulimit -v 200000", "solve --size 3x3 --threads 1"));
    assert!(matches!(ran.status, Some(1 | 2)) && ran.stderr.contains("memory"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_huge_file_that_is_no_network_is_refused_from_its_start() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.path("huge")).unwrap().set_len(1500 << 20).unwrap();
    let ran = finish(sandbox.spawn_after("ulimit -v 500000", "run ntuple:weights=huge --threads 1"));
    assert!(ran.status == Some(2) && ran.stderr.contains("not a weight file"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_training_under_any_memory_limit_ends_or_says_what_to_do() {
    for mebibytes in (150..=450).step_by(30) {
        let prelude = format!("ulimit -v {}", mebibytes << 10);
        let ran = finish(Sandbox::new().spawn_after(&prelude, "train --moves 1000 --threads 2 --out net"));
        let has_advice =
            ["smaller network", "raise the limit"].iter().any(|advice| ran.stderr.contains(advice));
        let is_told = matches!(ran.status, Some(1 | 2)) && has_advice;
        assert!(ran.status == Some(0) || is_told, "{mebibytes}: {ran:?}");
    }
}

/// A thousand threads' stacks alone would pass this limit.
#[cfg(target_os = "linux")]
#[test]
fn solving_and_training_start_no_more_threads_than_there_are_cores() {
    for line in ["solve --size 2x2", "train --net 0123 --episodes 100 --out net"] {
        let prelude = "export MALLOC_ARENA_MAX=1 && ulimit -v 1500000";
        let ran = finish(Sandbox::new().spawn_after(prelude, &format!("{line} --threads 1024")));
        assert_eq!(ran.status, Some(0), "{line}: {ran:?}");
    }
}

#[test]
fn a_signal_to_the_whole_job_is_no_crash_of_the_bot() {
    let sandbox = Sandbox::new();
    // The bot dies first, and the referee's signal comes a moment later.
    sandbox.write("bot.sh", "read line; (sleep 0.1; kill $PPID) <&- >&- 2>&- & kill $$");
    let ran = sandbox.run("run 'exec:sh bot.sh' --games 1 --out run");
    assert_eq!((ran.status, sandbox.read("run/games.jsonl").as_str()), (Some(130), ""), "{ran:?}");
}

/// The limit on processes counts all of a user's, so the test takes a user of its own.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root, setpriv and prlimit"]
fn as_root_a_lack_of_processes_costs_workers_and_no_game() {
    let sandbox = Sandbox::new();
    std::fs::copy(env!("CARGO_BIN_EXE_arena2048"), sandbox.path("arena2048")).unwrap();
    sandbox.write("bot.sh", include_str!("bots/misbehave.sh"));
    sandbox.write("wrapper.sh", "cd \"$(dirname \"$0\")\" && sh bot.sh well");
    let mut finished = 0;
    for limit in [3, 5, 6, 7, 8, 12, 30, 50] {
        let user = 54_000 + limit;
        let script = format!(
            "chmod 777 . && setpriv --reuid {user} --regid {user} --clear-groups prlimit --nproc={limit} \
             ./arena2048 run 'exec:sh wrapper.sh' --games 60 --max-moves 5 --threads 16 --out {limit}"
        );
        let mut shell = std::process::Command::new("sh");
        let ran = Ran::from(shell.args(["-c", &script]).current_dir(sandbox.path("")).output().unwrap());
        assert!(ran.stderr.contains("processes") && !ran.stderr.contains("panic"), "{limit}: {ran:?}");
        assert_only_whole_games(&sandbox, limit);
        finished += usize::from(ran.status == Some(0));
    }
    assert!(finished >= 3, "{finished}");
}

fn assert_only_whole_games(sandbox: &Sandbox, limit: u32) {
    let games = std::fs::read_to_string(sandbox.path(&format!("{limit}/games.jsonl"))).unwrap_or_default();
    assert!(json_lines(&games).iter().all(|game| game["end"] == "move_limit"), "{limit}: {games}");
}
