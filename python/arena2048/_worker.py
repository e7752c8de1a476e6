"""The worker's side of a tournament on Dask: it plays one range of one agent's games at a time."""

from __future__ import annotations

import json
import tempfile
import time
import uuid
from pathlib import Path
from typing import Any, NamedTuple

from . import _agents, _native, _settings
from ._agents import Entry

# What a worker's record of an agent may differ in, although it plays the same games.
_NOT_DECIDING = {"params", "tables"}


class Part(NamedTuple):
    """A range of the games of the agent with this index."""

    agent: int
    first: int
    games: int


class Played(NamedTuple):
    """What comes back for a part."""

    lines: bytes
    logs: dict[str, bytes]
    """A bot's stderr, by the name of its file."""
    tables: list[dict[str, Any]]
    timing: dict[str, float]
    seconds: float
    """With the time to load the agent."""


class Job:
    """What every part of a run needs. Each worker gets it once."""

    def __init__(
        self, manifest: dict[str, Any], entries: list[Entry], given: dict[str, Any], assets: dict[str, bytes]
    ) -> None:
        self.key = f"arena2048-{uuid.uuid4()}"
        self.version = _native.VERSION
        self.agents: list[dict[str, Any]] = manifest["agents"]
        self.policies = {label: agent for agent, label in entries if callable(agent)}
        self.assets = assets
        # They come from the manifest, since a resumed run takes those that were left out from there.
        self.settings = {
            **_settings.of_manifest(manifest, _settings.STARTS),
            "is_training": given.get("is_training", False),
            "is_quiet": True,
            "batch_size": given["batch_size"],
            # Dask already runs one task for each of a worker's threads.
            "threads": given["threads"] or 1,
        }
        self.last_played: _native.Tournament | None = None
        """Keeps its agent's tables in this worker's memory for the next part."""

    def itself(self) -> Job:
        """The task that puts it on the cluster."""
        return self

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "last_played": None}


def play(job: Job, agent: int, first: int, games: int) -> Played:
    """Runs on a worker."""
    if job.version != _native.VERSION:
        raise RuntimeError(
            f"a worker has arena2048 {_native.VERSION} and the client {job.version}; install the same"
        )
    start, ours = time.perf_counter(), job.agents[agent]
    entry = Entry(job.policies.get(ours["agent"], ours["spec"]), ours["agent"])
    with tempfile.TemporaryDirectory() as folder:
        settings = {**job.settings, "first_game": first, "games": games, "out": folder}
        tournament = _agents.tournament([entry], settings, job.assets)
        [summary] = json.loads(tournament.run()[0])["agents"]
        job.last_played = tournament
        [theirs] = json.loads(Path(folder, "manifest.json").read_bytes())["agents"]
        lines = Path(folder, "games.jsonl").read_bytes()
        logs = {file.name: file.read_bytes() for file in Path(folder).glob("stderr-*.log")}
    if summary.get("failures", {}).get("withdrawn") == games:
        raise RuntimeError(
            f"{ours['agent']!r} starts here but not on a worker; give each worker all that it needs"
        )
    # The revision, and the hash of each asset.
    for key in sorted((theirs.keys() | ours.keys()) - _NOT_DECIDING):
        if theirs.get(key) != ours.get(key):
            raise RuntimeError(
                f"on a worker, {ours['agent']!r} has another {key}; install the same arena2048"
            )
    return Played(lines, logs, theirs.get("tables", []), summary["timing"], time.perf_counter() - start)
