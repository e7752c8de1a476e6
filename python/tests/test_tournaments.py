import runpy
import signal
import threading
import traceback
from pathlib import Path

import numpy as np
import pytest

import arena2048


def priority(boards, legal):
    order = np.array([2, 3, 1, 0])
    return order[legal[:, order].argmax(axis=1)]


def test_a_run_is_that_of_the_command_line(program, untimed, root):
    bot = f"exec:python3 '{root}/examples/bots/bot.py'"
    result = arena2048.run(
        {"mine": priority, "greedy": "greedy", "bot": bot},
        games=40,
        seed=3,
        size=(3, 4),
        out="a",
        keep_moves=True,
    )
    flags = ["--games=40", "--seed=3", "--size=3x4", "--out=b", "--keep-moves"]
    assert untimed(result.summary) == untimed(program("run", "mine=priority", "greedy", f"bot={bot}", *flags))
    assert Path("a/games.jsonl").read_bytes() == Path("b/games.jsonl").read_bytes()
    assert result.to_dataframe().loc["mine", "total_score"] == result.summary["agents"][0]["total_score"]


def test_a_comparison_and_an_analysis_are_those_of_the_command_line(program, untimed):
    result = arena2048.compare("greedy", priority, alpha=0.01)
    assert untimed(result.summary) == untimed(program("compare", "greedy", "priority", "--alpha=0.01"))
    arena2048.run("priority", seed=9, out="old")
    assert arena2048.compare("greedy", "stored:old").summary["summary"]["seed"] == "9"
    board = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4"
    assert arena2048.analyze(arena2048.Board(board).tiles) == program("analyze", board)


def test_an_endgame_table_is_built_with_a_word_and_named(capfd):
    board = "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2"
    analysis = arena2048.analyze(board, agent="endgame:goal=64")
    assert (analysis["formation"], analysis["unit"]) == ("XXX./XXX./XX../....", "probability")
    assert abs(analysis["moves"]["up"]["value"] - 0.990824499) < 2e-5
    assert "building the table" in capfd.readouterr().err
    result = arena2048.run("endgame:goal=64", start=board, stop_at=64, games=200)
    assert result.summary["agents"][0]["reached"] > 190


def test_a_notebook_shows_labels_as_text():
    page = arena2048.run({"<b>": "random"}, games=2)._repr_html_()
    assert "<table>" in page and "&lt;b&gt;" in page and "<b>" not in page


def test_a_policy_runs_on_the_calling_thread_and_raises_with_its_traceback():
    def broken(boards, legal):
        assert threading.current_thread() is threading.main_thread()
        raise KeyError("mine")

    with pytest.raises(KeyError, match="mine") as caught:
        arena2048.run(broken, games=5000, out="run")
    assert traceback.extract_tb(caught.tb)[-1].name == "broken"
    assert Path("run/games.jsonl").read_bytes() == b""


def test_wrong_input_is_named():
    for agent, settings, error, cause in [
        (lambda boards, legal: [0], {}, ValueError, r"shape \(10,\)"),
        (lambda boards, legal: np.zeros(len(boards)), {}, TypeError, "float64"),
        ("gredy", {}, ValueError, "did you mean"),
        ([3], {}, TypeError, "string or a function"),
        ("random", {"seed": -1}, ValueError, "seed"),
        ("random", {"size": "1x9"}, ValueError, "2x2 to 8x8"),
        ("random", {"sede": 1}, TypeError, "sede"),
    ]:
        with pytest.raises(error, match=cause):
            arena2048.run(agent, games=10, **settings)


def test_ctrl_c_interrupts_a_deep_search():
    # A shell starts background jobs with SIGINT ignored, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        arena2048.run("expectimax:depth=8,cutoff=0", games=1000)


def test_the_example_learns(root):
    example = runpy.run_path(str(root / "examples/train_policy.py"))
    summary = example["main"](steps=6000).summary
    assert summary["agents"][0]["mean_score"] > 2 * summary["agents"][1]["mean_score"]


def test_resuming_takes_the_agents_the_seed_and_the_timeouts_from_the_folder(tmp_path, capfd):
    first = arena2048.run(["cycle", "mine=greedy"], games=30, seed="random", move_timeout=1234, out=tmp_path)
    games = tmp_path / "games.jsonl"
    whole = games.read_bytes()
    games.write_bytes(whole[: len(whole) // 3])
    again = arena2048.run(seed="random", out=tmp_path, resume=True)
    assert games.read_bytes() == whole and "keeping the 20 stored games" in capfd.readouterr().err
    assert again.summary["seed"] == first.summary["seed"] != "42"
    assert '"move_timeout_ms": 1234' in (tmp_path / "manifest.json").read_text()


def test_any_label_resumes_and_a_policy_is_asked_for_again(tmp_path):
    arena2048.run({"depth=1": "expectimax:depth=1"}, games=2, out=tmp_path / "a")
    assert arena2048.run(out=tmp_path / "a", resume=True).summary["agents"][0]["agent"] == "depth=1"
    arena2048.run({"mine": priority, "a=b": "greedy"}, games=2, out=tmp_path / "b")
    with pytest.raises(ValueError, match="pass the agents again"):
        arena2048.run(out=tmp_path / "b", resume=True)


def test_a_start_board_brings_its_rules():
    start = arena2048.Board("3 3/0 0", rules=6561)
    assert arena2048.run("greedy", games=1, start=start).summary["rules"] == "6561"
    assert arena2048.Env(start=start).reset(seed=1)[0].tolist() == start.exponents.tolist()


def test_the_settings_of_experiments_reach_the_games(tmp_path):
    (tmp_path / "starts").write_text("64 64/0 0\n2 4/4 2\n")
    settings = {"starts": tmp_path / "starts", "stop_at": 128, "goal": 128, "rare_chance": 0.25}
    summary = arena2048.run("greedy", games=10, **settings).summary
    assert (summary["rare_chance"], summary["agents"][0]["reached"], summary["agents"][0]["wins"]) == (
        "1/4",
        5,
        5,
    )


def test_a_retrained_policy_cannot_finish_a_run_and_a_random_one_can():
    weights, generator = np.array([4.0, 3, 2, 1]), np.random.default_rng(1)

    def steady(boards, legal):
        return (legal * weights).argmax(axis=1)

    def sampling(boards, legal):
        return (legal * weights * generator.uniform(0.1, 1, legal.shape)).argmax(axis=1)

    def resume(policy):
        games = Path(policy.__name__, "games.jsonl")
        games.write_text("".join(games.read_text().splitlines(keepends=True)[:30]))
        arena2048.run(policy, out=policy.__name__, resume=True)

    for policy in (steady, sampling):
        arena2048.run(policy, games=40, out=policy.__name__)
        resume(policy)
    weights[:2] = 3, 6
    for policy in (steady, sampling):
        with pytest.raises(ValueError, match="is not the player of its stored games"):
            resume(policy)


def test_a_late_entry_plays_like_a_roster():
    Path("class").write_text("greedy")
    first = arena2048.run(roster="class", games=5, metric="wins", out="run").summary
    late = arena2048.run("greedy", like="run").summary
    assert (late["seed"], late["metric"], late["agents"][0]["games"]) == (first["seed"], "wins", 5)
    assert late["seed"] != "42"
