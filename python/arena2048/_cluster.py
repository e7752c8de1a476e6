"""The client's side of a tournament on Dask: it hands out ranges of games and stores them."""

import collections
import contextlib
import json
import math
import sys
import tempfile
import threading
from pathlib import Path
from typing import Any

from . import _agents, _native
from ._agents import Entry
from ._results import Rendered
from ._settings import STARTS
from ._worker import Job, Part, Played, play

# Enough parts are on offer that no thread waits, and that an adaptive cluster sees a reason to grow.
_PARTS_PER_THREAD = 4
# A part is short, so that little is lost with it and a new worker soon has work.
_SECONDS_PER_PART = 2.0
_MAX_PARTS_PER_SECOND = 100
_MAX_GAMES_PER_PART = 100_000
# Loading the agent takes at most this share of a part's time.
_MAX_SHARE_OF_LOADING = 0.05
# The pace of a few games says little, so a part is at most this many times as large as any before.
_MAX_GROWTH = 16


def run(client: Any, entries: list[Entry], settings: dict[str, Any]) -> Rendered:
    """Plays the games that the run in `out` lacks, on the client's workers."""
    if not hasattr(client, "submit"):
        raise TypeError(f"client must be a distributed.Client, not {type(client).__name__}")
    if settings["out"] is None and not settings["resume"]:
        with tempfile.TemporaryDirectory() as folder:
            return _Dealer(client, entries, {**settings, "out": folder}).play()
    is_new_folder = settings["out"] is not None and not Path(settings["out"]).exists()
    dealer = _Dealer(client, entries, settings)
    try:
        return dealer.play()
    except BaseException:
        if is_new_folder and not dealer.has_stored:
            _remove_empty_run(Path(settings["out"]))
        elif not settings.get("is_quiet"):
            print(
                "arena2048: the games so far are stored; resume=True goes on",
                file=sys.stderr,
            )
        raise


def _remove_empty_run(folder: Path) -> None:
    """Any file that the user has put there meanwhile stays."""
    with contextlib.suppress(OSError):
        for name in ("manifest.json", "games.jsonl", STARTS):
            (folder / name).unlink(missing_ok=True)
        folder.rmdir()


class _Pace:
    """How long one agent's parts have taken."""

    def __init__(self) -> None:
        self._games = self._most_games = 0
        self._seconds = 0.0
        self._seconds_to_load = math.inf

    def add(self, part: Part, played: Played) -> None:
        self._games += part.games
        self._most_games = max(self._most_games, part.games)
        self._seconds += played.timing["seconds"]
        # The least, since a worker's first part may have built a table.
        self._seconds_to_load = min(self._seconds_to_load, played.seconds - played.timing["seconds"])

    def games_per_part(self, threads: int) -> int:
        if not self._games:
            return 1
        seconds = max(
            _SECONDS_PER_PART, threads / _MAX_PARTS_PER_SECOND, self._seconds_to_load / _MAX_SHARE_OF_LOADING
        )
        games = seconds * self._games / max(self._seconds, 1e-9)
        return max(1, int(min(games, _MAX_GROWTH * self._most_games, _MAX_GAMES_PER_PART)))


class _Dealer:
    """A run that is open, and its parts that are out with the workers."""

    def __init__(self, client: Any, entries: list[Entry], settings: dict[str, Any]) -> None:
        self.has_stored = False
        self._client, self._entries, self._settings = client, entries, settings
        self._run: _native.ClusterRun = _agents.tournament(
            entries, {**settings, "has_client": True}
        ).open_for_cluster()
        self._paces: dict[int, _Pace] = collections.defaultdict(_Pace)
        self._pending: dict[Any, Part] = {}

    def play(self) -> Rendered:
        with contextlib.closing(self._run):
            job = Job(json.loads(self._run.manifest()), self._entries, self._settings, self._run.assets)
            # A task and not scattered data, so that the scheduler can make it again after losing a worker.
            shared_job = self._client.submit(job.itself, key=job.key)
            try:
                while missing := self._run.missing():
                    self._play_all(shared_job, collections.deque(Part(*part) for part in missing))
            finally:
                self._client.cancel([*self._pending, shared_job])
            return self._run.finish()

    def _play_all(self, job: Any, missing: collections.deque[Part]) -> None:
        # `distributed.wait` would use the default client, which need not be ours.
        has_news = threading.Event()
        while missing or self._pending:
            threads = max(sum(self._client.nthreads().values()), 1)
            while missing and len(self._pending) < _PARTS_PER_THREAD * threads:
                agent, first, games = missing.popleft()
                if self._run.is_withdrawn(agent):
                    continue
                part = Part(agent, first, min(games, self._paces[agent].games_per_part(threads)))
                if part.games < games:
                    missing.appendleft(Part(agent, first + part.games, games - part.games))
                future = self._client.submit(play, job, *part, pure=False)
                future.add_done_callback(lambda _: has_news.set())
                self._pending[future] = part
            for future in [
                future for future, part in self._pending.items() if self._run.is_withdrawn(part.agent)
            ]:
                del self._pending[future]
                future.cancel()
            if not self._pending:
                return
            # The timeout lets a cluster that has grown meanwhile get work.
            has_news.wait(timeout=1)
            has_news.clear()
            # Every finished part is stored before a failed one raises.
            done = [future for future in self._pending if future.done()]
            for future in sorted(done, key=lambda future: future.status != "finished"):
                self._store(self._pending.pop(future), future.result())

    def _store(self, part: Part, played: Played) -> None:
        self._run.add(part, played.lines, json.dumps([played.timing, played.tables]))
        self.has_stored = True
        self._paces[part.agent].add(part, played)
        for name, text in played.logs.items():
            with Path(self._settings["out"], Path(name).name).open("ab") as log:
                log.write(text)
