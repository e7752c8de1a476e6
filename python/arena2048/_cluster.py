"""A tournament on Dask workers: each plays a range of games, and the parts are merged."""

import json
import math
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import _native

Entry = tuple[str | None, str | Callable[..., Any]]

# Enough parts that a slow or lost one holds nobody up for long, and none too large to send.
_PARTS_PER_THREAD = 8
_MAX_GAMES_PER_PART = 100_000


def run(client: Any, entries: list[Entry], settings: dict[str, Any]) -> tuple[str, str, str]:
    """Plays the tournament on the client's workers."""
    from distributed import as_completed

    out = Path(settings["out"]) if settings["out"] else None
    if settings["resume"]:
        raise ValueError(
            "resume does not work with a client; play the missing games with first_game, and merge"
        )
    if out and out.exists() and (out.is_file() or any(out.iterdir())):
        raise ValueError(f"{out} is not empty; choose a new or empty folder for out")
    manifest, asset_paths = _native.Tournament(entries, json.dumps(settings), {}).manifest()
    expected = json.loads(manifest)
    assets = {path: Path(path).expanduser().read_bytes() for path in set(asset_paths)}
    if settings["starts"]:
        assets[settings["starts"]] = Path(settings["starts"]).read_bytes()
    # A task and not scattered data, so that the scheduler can make it again after losing a worker.
    shared = client.submit(_Shared, _Shared((entries, assets)), pure=False)

    first = expected["first_game"]
    games = expected["games"]
    threads = max(sum(client.nthreads().values()), 1)
    step = min(math.ceil(games / (threads * _PARTS_PER_THREAD)), _MAX_GAMES_PER_PART)
    ranges = [(start, min(step, first + games - start)) for start in range(first, first + games, step)]
    pending = {client.submit(_play, shared, settings, expected, *part, pure=False) for part in ranges}
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out and out.parent) as scratch:
        folders: list[Path] = []
        try:
            for future in as_completed(pending):
                folders.append(Path(scratch, str(len(folders))))
                folders[-1].mkdir()
                for name, content in future.result().items():
                    (folders[-1] / Path(name).name).write_bytes(content)
                pending.discard(future)
        finally:
            client.cancel(list(pending))
        whole = out or Path(scratch, "whole")
        rendered = _native.merge(folders, whole)
        for log in (log for folder in folders for log in folder.glob("stderr-*.log")):
            with (whole / log.name).open("ab") as kept:
                kept.write(log.read_bytes())
        return rendered


class _Shared:
    """What every part needs. Wrapped, so that Dask does not look inside it for tasks."""

    def __init__(self, content: Any) -> None:
        self.content: Any = content.content if isinstance(content, _Shared) else content


def _play(
    shared: _Shared, settings: dict[str, Any], expected: dict[str, Any], first: int, games: int
) -> dict[str, bytes]:
    """Runs on a worker, and returns the files of its part."""
    if expected["version"] != _native.VERSION:
        raise RuntimeError(
            f"a worker has arena2048 {_native.VERSION} and the client {expected['version']}; install the same"
        )
    entries, assets = shared.content
    with tempfile.TemporaryDirectory() as folder:
        # Dask already runs one task for each of a worker's threads.
        threads = settings["threads"] or 1
        part = {**settings, "first_game": first, "games": games, "out": folder, "threads": threads}
        _native.Tournament(entries, json.dumps(part), assets).run()
        written = {file.name: file.read_bytes() for file in Path(folder).iterdir()}
    for theirs, ours in zip(json.loads(written["manifest.json"])["agents"], expected["agents"], strict=True):
        # The revision, and the hash of each asset.
        for key in sorted(theirs.keys() | ours.keys()):
            if theirs.get(key) != ours.get(key):
                raise RuntimeError(
                    f"on a worker, {ours['agent']!r} has another {key}; install the same arena2048"
                )
    return written
