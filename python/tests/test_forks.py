"""`multiprocessing` and DataLoader workers fork, whatever the parent's other threads are doing."""

import os
import signal
import subprocess
import sys
import textwrap

import pytest

import arena2048

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")

FORK_AGAIN_AND_AGAIN = """
import os, signal, threading, time
import arena2048

env = arena2048.VectorEnv(20000)
env.reset(seed=1)
board = "2 2 0 0/4 0 2 2/2 2 0 0/0 2 0 4"

def work():
    {work}

thread = threading.Thread(target=work)
thread.start()
children = []
while thread.is_alive() and len(children) < 4:
    time.sleep(0.01)
    children.append(os.fork())
    if children[-1] == 0:
        signal.alarm(100)
        work()
        os._exit(0)
assert children and all(os.waitpid(child, 0)[1] == 0 for child in children)
"""


@pytest.mark.parametrize(
    "work",
    [
        "arena2048.run('ntuple', games=1)",
        "arena2048.analyze(board, 'ntuple')",
        "[env.step(env.random_actions()) for _ in range(100)]",
    ],
)
def test_a_fork_can_do_what_another_thread_was_doing(work):
    assert subprocess.run([sys.executable, "-c", FORK_AGAIN_AND_AGAIN.format(work=work)]).returncode == 0


def test_a_forked_worker_does_not_keep_a_killed_run_locked():
    script = """
        import os, signal, time
        import arena2048

        def policy(boards, legal):
            if os.fork() == 0:
                print(os.getpid(), flush=True)
                time.sleep(100)
            os.kill(os.getpid(), signal.SIGKILL)

        arena2048.run({"mine": policy}, games=5, out="run")
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)], stdout=subprocess.PIPE) as parent:
        worker = int(parent.stdout.readline())
    try:
        result = arena2048.run({"mine": lambda _, legal: legal.argmax(axis=1)}, out="run", resume=True)
    finally:
        os.kill(worker, signal.SIGKILL)
    assert result.summary["agents"][0]["games"] == 5
