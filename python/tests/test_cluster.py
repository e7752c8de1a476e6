import os
import shutil
import signal
import threading
import time
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import arena2048


def files_of(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.name != "summary.json"}


@pytest.fixture
def client():
    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster, set_as_default=False) as client:
        yield client


def test_a_cluster_withdraws_the_same_games(client, untimed):
    Path("bot.sh").write_text(
        """while read -r line; do
          case $line in *'"game":'[1-9][0-9],*) exit 1 ;; esac
          for move in down left right up; do case $line in *\\"$move\\"*) break ;; esac; done
          echo $move
        done"""
    )
    agents = {"tires": f"exec:sh {Path('bot.sh').absolute()}", "lost": "exec:./lost", "greedy": "greedy"}
    settings = {"games": 300, "keep_going": True, "size": "2x3", "regret": True, "game_time": 60_000}
    alone = arena2048.run(agents, out="alone", **settings)
    spread = arena2048.run(agents, out="spread", client=client, **settings)
    assert alone.summary["agents"][0]["failures"] == {"crash": 25, "withdrawn": 265}
    assert untimed(spread.summary) == untimed(alone.summary) and files_of("spread") == files_of("alone")


def test_a_function_is_tuned_alike_here_on_a_cluster_and_when_resumed(client, untimed):
    def policy(boards, legal, order, idle):
        assert isinstance(order, int) and isinstance(idle, float)
        return (legal * ([1, 2, 4, 3] if order > 6 else [3, 1, 4, 2])).argmax(axis=1)

    settings = {"range": {"order": (0, 9), "idle": (0, 1.0)}, "from_": {"order": 5}, "held_out": 200}
    settings |= {"starts": ["2 0 0/0 0 0/0 0 2", "4 0 0/0 4 0/0 0 0"], "progress": False}
    arena2048.tune(policy, games=100, out="t", client=client, **settings)
    resumed = arena2048.tune(policy, games=3000, out="t", resume=True)
    assert untimed(resumed) == untimed(arena2048.tune(policy, games=3000, **settings))
    assert resumed["effects"] == {"order": True, "idle": False} and resumed["improved"]
    assert resumed["agent"] == f"policy(idle=0.5, order={resumed['best']['order']})"

    text = {"agent": "montecarlo:rollouts={r}", "range": {"r": (1, 9)}, "games": 50, "size": "2x3"}
    assert untimed(arena2048.tune(client=client, **text)) == untimed(arena2048.tune(**text))
    with pytest.raises(ZeroDivisionError):
        arena2048.tune(lambda boards, legal, k: 1 / 0, range={"k": (1, 2)})


def test_a_cluster_writes_the_same_bytes_even_if_a_worker_is_killed(client, root, tmp_path, untimed):
    marker, home = tmp_path / "killed", os.getpid()

    def deadly(boards, legal):
        if os.getpid() != home and boards.max() >= 9 and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
            time.sleep(60)
        return legal.argmax(axis=1)

    # The workers are in another folder, so the weights have to be sent.
    Path("client").mkdir()
    os.chdir("client")
    Path("net").write_bytes((root / "fixtures/format-1.weights").read_bytes())
    agents = {"policy": deadly, "net": "ntuple:weights=net", "greedy": "greedy"}
    alone = arena2048.run(agents, games=500, first_game=3, out="alone")
    spread = arena2048.run(agents, games=500, first_game=3, out="spread", client=client)
    assert marker.exists() and untimed(spread.summary) == untimed(alone.summary)
    assert "packed_moves" in Path("spread/games.jsonl").read_text()
    for name in ("games.jsonl", "manifest.json"):
        assert Path("spread", name).read_bytes() == Path("alone", name).read_bytes()


def test_a_worker_with_another_version_is_refused(client):
    def pretend():
        import arena2048

        arena2048._native.VERSION = "0.0.1"

    client.run(pretend)
    with pytest.raises(RuntimeError, match=r"a worker has arena2048 0\.0\.1"):
        arena2048.run("random", games=10, client=client, out="run")
    assert not Path("run").exists()


@pytest.mark.parametrize("has_client", [True, False])
def test_finished_parts_outlast_a_failed_one_and_the_run_resumes(
    client, tmp_path, untimed, has_client, capfd
):
    broken = tmp_path / "broken"

    def first(boards, legal):
        # It fails only once parts that come after it are stored.
        while broken.exists():
            if any(tmp_path.glob("spread/part-1-*")):
                raise KeyError("mine")
            time.sleep(0.01)
        return legal.argmax(axis=1)

    def second(boards, legal):
        return 3 - legal[:, ::-1].argmax(axis=1)

    agents = {"first": first, "second": second}
    settings = {"games": 1, "seed": 9, "starts": ["2 2/0 0", "4 0/0 8"], "rare_chance": 0.5}
    agents |= {f"other {number}": "greedy" for number in range(3)}
    alone = arena2048.run(agents, out="alone", **settings)
    broken.touch()
    with pytest.raises(KeyError, match="mine"):
        arena2048.run(agents, out="spread", client=client, **settings)
    broken.unlink()
    resumed = arena2048.run(agents, out="spread", resume=True, client=client if has_client else None)
    assert "stored game" in capfd.readouterr().err.partition("keeping the")[2]
    assert untimed(resumed.summary) == untimed(alone.summary) and files_of("spread") == files_of("alone")


def test_a_cluster_goes_on_with_a_run_that_began_without_it(client):
    arena2048.run(
        ["greedy", "expectimax:depth={d}"], param={"d": [1]}, games=200, regret=True, size="2x2", out="whole"
    )
    shutil.copytree("whole", "cut")
    Path("cut/games.jsonl").write_bytes(Path("whole/games.jsonl").read_bytes()[:5000])
    assert len(arena2048.run(out="cut", resume=True, client=client).games()) == 400
    assert files_of("cut") == files_of("whole")


def test_workers_that_come_later_get_work(tmp_path):
    def policy(boards, legal):
        (tmp_path / f"worker-{os.getpid()}").touch()
        # Until a second worker has come, each part takes long.
        if len(list(tmp_path.glob("worker-*"))) < 2:
            time.sleep(0.2)
        return legal.argmax(axis=1)

    cluster = LocalCluster(
        n_workers=0, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    )
    with cluster, Client(cluster) as client:
        for delay, workers in [(0.5, 1), (3, 2)]:
            threading.Timer(delay, cluster.scale, [workers]).start()
        assert (
            arena2048.run(policy, games=200, size="2x2", client=client).summary["agents"][0]["games"] == 200
        )
    assert len(list(tmp_path.glob("worker-*"))) == 2


def test_the_workers_of_one_machine_build_a_table_once(client, tmp_path):
    log = tmp_path / "log"
    client.run(lambda: os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND), 2))
    board = "32768 16384 8192 0/4096 2048 1024 0/512 256 4 2/2 2 2 2"
    settings = {"start": board, "stop_at": 64, "games": 30}
    arena2048.run("endgame:goal=64", out="spread", client=client, **settings)
    arena2048.run("endgame:goal=64", out="alone", **settings)
    assert log.read_text().count("arena2048: building the table") == 1
    assert files_of("spread") == files_of("alone")


def test_optimal_waits_for_the_process_that_is_solving_its_table(capfd):
    fcntl = pytest.importorskip("fcntl")
    Path("cache").mkdir()
    # No other test has this chance, so this process does not hold its table already.
    game = {"size": "2x2", "rare_chance": "1/7"}
    with Path("cache/optimal-2048-2x2-score-1in7.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        solver = threading.Thread(target=arena2048.run, args=["optimal"], kwargs=game)
        solver.start()
        while solver.is_alive() and "waiting for another process" not in capfd.readouterr().err:
            time.sleep(0.01)
        assert solver.is_alive()
    solver.join()
    assert os.listdir("cache") == ["optimal-2048-2x2-score-1in7.table"]
