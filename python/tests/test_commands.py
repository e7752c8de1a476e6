"""The functions that stand for commands give what those give."""

import json
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import arena2048
from arena2048 import Board

SMALL_NET = "0123 4567"


def test_the_package_brings_the_command(program, untimed):
    command = shutil.which("arena2048", path=Path(sys.executable).parent)
    ran = subprocess.run([command, "run", "greedy", "--format=json"], check=True, capture_output=True)
    assert untimed(json.loads(ran.stdout)) == untimed(program("run", "greedy"))
    failed = subprocess.run([sys.executable, "-m", "arena2048", "run", "--games=x"], capture_output=True)
    assert failed.returncode == 2 and failed.stderr.startswith(b"error: --games: ")


def test_a_stored_run_loads_with_its_games(program, root):
    played = arena2048.run({"1": "greedy", "b": "random"}, games=30, out="run")
    loaded = arena2048.load(Path("run"))
    assert loaded.summary == played.summary and repr(loaded) == repr(played)
    assert arena2048.load("run", survival=True).summary == program("summary", "run", "--survival")
    lines = [json.loads(line) for line in Path("run/games.jsonl").read_text().splitlines()]
    kept = arena2048.run({"1": "greedy", "b": "random"}, games=30, keep_games=True)
    for result in (played, loaded, pickle.loads(pickle.dumps(kept))):
        assert result.games().to_dict("records") == lines
    with pytest.raises(ValueError, match="keep_games=True"):
        arena2048.run("random", games=1).games()
    assert len(arena2048.load(root / "fixtures/run-format-1").games()) > 0

    Path("run/games.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines[:40]) + '{"ag')
    with pytest.warns(UserWarning, match="lacks 20 of its games"):
        assert len(arena2048.load("run").games()) == 40


def test_a_stored_comparison_loads_with_its_verdict():
    played = arena2048.compare("greedy", "random", out="pair")
    loaded = arena2048.load("pair")
    assert (loaded.verdict, loaded.summary) == ("a_better", played.summary)
    assert loaded.games().equals(arena2048.compare("greedy", "random", keep_games=True).games())


def test_training(program, untimed):
    settings = {"net": SMALL_NET, "episodes": 50, "method": "td", "lambda_": 0, "seed": 5, "threads": 1}
    flags = [f"--{name.rstrip('_')}={value}" for name, value in settings.items()]
    trained = arena2048.train(**settings, out=Path("-a"))
    assert untimed(trained) == untimed(program("train", *flags, "--out=b"))
    assert Path("-a").read_bytes() == Path("b").read_bytes()
    assert arena2048.train(episodes=80, out="b", resume=True)["episodes"] == 80
    starts = arena2048.positions("greedy", games=5, sum=100)
    more = arena2048.train(from_="b", starts=starts, episodes=10, out="c")
    assert {"from", "starts"} <= more["settings"].keys()


def test_ctrl_c_leaves_a_training_that_resumes():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        arena2048.train(net=SMALL_NET, minutes=10, out="net")
    assert Path("net.checkpoint").exists()
    assert arena2048.train(minutes=0.02, out="net", resume=True)["settings"]["net"].startswith("0123@")


def test_tuning_and_solving(program, untimed):
    agent = "montecarlo:rollouts={r}"
    tuned = arena2048.tune(agent, range={"r": (1, 4)}, games=200, size=(2, 3), seed=3)
    flags = ["--range=r=1..4", "--games=200", "--size=2x3", "--seed=3"]
    assert untimed(tuned) == untimed(program("tune", agent, *flags))
    assert arena2048.solve(size="2x2", goal=[16, 32]) == program(
        "solve", "--size=2x2", "--goal=16", "--goal=32"
    )
    board = Board("32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2")
    solved = arena2048.solve(formation="XXX./XXX./XX../....", goal=64, start=board)
    assert abs(solved["moves"]["up"] - 0.990824499) < 2e-5


def test_positions_start_other_games(untimed):
    def first_legal(boards, legal):
        return legal.argmax(axis=1)

    boards = arena2048.positions(first_legal, games=20, sum=30, rules=6561)
    command = [sys.executable, "-m", "arena2048", "positions", "priority:order=urdl", "--games=20"]
    Path("starts").write_bytes(subprocess.check_output([*command, "--sum=30", "--rules=6561"]))
    assert [str(board) for board in boards] == Path("starts").read_text().splitlines() != []
    from_file = arena2048.run("greedy", games=50, starts="starts", rules=6561)
    assert untimed(arena2048.run("greedy", games=50, starts=boards).summary) == untimed(from_file.summary)


def test_sweeps_rosters_and_broken_agents(program, untimed, capfd):
    Path("roster").write_text("greedy\nbroken=gredy\n")
    agent = "expectimax:depth={d}"
    result = arena2048.run(agent, param={"d": range(1, 3)}, roster="roster", keep_going=True, games=3, seed=5)
    assert "`broken` is withdrawn" in capfd.readouterr().err
    flags = ["--param=d=1,2", "--roster=roster", "--keep-going", "--games=3", "--seed=5", "--format=json"]
    ran = subprocess.run([sys.executable, "-m", "arena2048", "run", agent, *flags], capture_output=True)
    assert untimed(result.summary) == untimed(json.loads(ran.stdout))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: arena2048.train(episodes=1, moves=1), "`episodes`"),
        (lambda: arena2048.train(method="sarsa"), "method: "),
        (lambda: arena2048.train(lambda_=2, episodes=1), "lambda_"),
        (lambda: arena2048.train(episodes=1.5), "episodes must be an integer"),
        (lambda: arena2048.train(epsiodes=1), "no argument 'epsiodes'"),
        (lambda: arena2048.tune("montecarlo:rollouts={r}", range={}), "range"),
        (lambda: arena2048.tune("montecarlo:rollouts={r}", range={"r": 3}), "lowest and its highest"),
        (lambda: arena2048.solve(formation="block"), "goal=512"),
        (lambda: arena2048.solve(start="2 0/0 0"), "`formation`"),
        (lambda: arena2048.solve(size="3x3", memory_limit=1), "limit of 1 MiB"),
        (lambda: arena2048.positions("greedy"), "`before_end`"),
        (lambda: arena2048.positions("greedy", every=0), "every=0"),
        (lambda: arena2048.load("."), "`out`"),
        (lambda: arena2048.run("expectimax:depth={d}"), r'param=\{"d": \[V1, V2\]\}'),
        (lambda: arena2048.tune("montecarlo:rollouts={r}", range={"q": (1, 3)}), r'\{"r": \(LOW, HIGH\)\}'),
        (lambda: arena2048.run("greedy", start=[[1, 1], [0, 0]]), r'Board\(..., notation="exponents"\)'),
        (lambda: arena2048.run([lambda *_: 0, lambda *_: 1]), "give them labels"),
        (lambda: arena2048.run({1: "greedy"}), "label is a string"),
        (lambda: arena2048.run(5), "a string or a function"),
        (lambda: arena2048.run("greedy", game=5), "there are agents, games, roster"),
        (lambda: arena2048.run("greedy", client="tcp"), "distributed.Client"),
        (lambda: arena2048.run("greedy", starts=["2 2/0 0", "2 2 0/0 0 0"]), "give one size"),
        (lambda: arena2048.compare("greedy", "random", metric="x"), "metric must be one of"),
        (lambda: arena2048.compare("greedy", "random", alpha=float("nan")), "alpha must be finite"),
        (lambda: arena2048.train(net=["0123", "4567"]), "net must be a string"),
        (lambda: arena2048.run("greedy", resume=True), "out"),
    ],
)
def test_errors_name_keywords_and_no_flags(call, cause):
    with pytest.raises((ValueError, TypeError, RuntimeError), match=cause) as caught:
        call()
    assert "--" not in str(caught.value)


def test_a_training_of_another_game_shows_its_progress_unless_told_not_to(tmp_path, capsys):
    game = {"rules": 6561, "size": (2, 3), "rare_chance": 0.2, "minutes": 0.02}
    trained = arena2048.train(**game, out=tmp_path / "shown")
    assert [trained["settings"][name] for name in ("rules", "size", "rare_chance")] == ["6561", "2x3", "1/5"]
    assert "left, mean " in capsys.readouterr().err
    arena2048.train(**game, out=tmp_path / "quiet", progress=False)
    assert capsys.readouterr() == ("", "")


def test_review_is_the_commands_json(tmp_path):
    arena2048.run({"greedy": "greedy"}, games=20, size="2x3", out=tmp_path / "run")
    review = arena2048.review(tmp_path / "run", games=10, worst=tmp_path / "worst.txt", progress=False)
    assert (review["games"], review["judges"]) == (10, ["optimal"])
    score = review["expected_score"] - review["lost_to_mistakes"] + review["luck"]
    assert score == pytest.approx(review["mean_score"])
    assert (tmp_path / "worst.txt").read_text().splitlines() == [it["board"] for it in review["mistakes"]]
    with pytest.raises(ValueError, match="no game to review"):
        arena2048.review([tmp_path / "missing.vrs"], progress=False)
    with pytest.raises(TypeError, match="source must be"):
        arena2048.review(7)
