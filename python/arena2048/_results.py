"""What `run`, `compare` and `load` return."""

from __future__ import annotations

import html
import json
import os
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native

if TYPE_CHECKING:
    import pandas

# A result as JSON, as text and as HTML.
Rendered = tuple[str, str, str]

_COLUMNS = ["agent", "game", "score", "moves", "max_tile", "goal_tiles", "board", "end"]


class Result:
    """A tournament's result. It prints as the command line's table, and shows as one in a notebook."""

    # The folder that has the games, or their JSON. A result that 0.1.0 pickled has only this default.
    _games: Path | str | None = None

    def __init__(self, rendered: Rendered, games: Path | str | None = None) -> None:
        self._games = games
        text, self._table, self._html = rendered
        self.summary: dict[str, Any] = json.loads(text)
        """The command's JSON."""

    def _agents(self) -> Any:
        return self.summary["agents"]

    def to_dataframe(self) -> pandas.DataFrame:
        """One row for each agent, indexed by label. Needs pandas."""
        import pandas

        return pandas.json_normalize(self._agents()).set_index("agent")

    def games(self) -> pandas.DataFrame:
        """A row for each game, as in `games.jsonl`. Needs pandas, and `out` or `keep_games=True`."""
        import pandas

        if self._games is None:
            raise ValueError("the games were not kept; play them with keep_games=True or with `out`")
        lines = json.loads(self._games if isinstance(self._games, str) else _native.games(self._games))
        return pandas.DataFrame(lines, columns=None if lines else _COLUMNS)

    def __repr__(self) -> str:
        return self._table

    def _repr_html_(self) -> str:
        return self._html


class Comparison(Result):
    """A comparison's result."""

    @property
    def verdict(self) -> str:
        """`a_better`, `b_better`, `equivalent` or `undecided`."""
        return str(self.summary["verdict"])

    def _agents(self) -> Any:
        return self.summary["summary"]["agents"]

    def _repr_html_(self) -> str:
        return self._html + "".join(f"<p>{html.escape(line)}</p>" for line in self._table.splitlines()[-2:])


def load(folder: str | os.PathLike[str], *, survival: bool = False) -> Result:
    """A stored run, recomputed from its games as `arena2048 summary` does. A comparison gives a `Comparison`.

    With `survival`, it is a plain `Result` that also says where the games ended, by the sum of the tiles.
    """
    rendered, is_comparison = _native.load(os.fspath(folder), bool(survival))
    result = (Comparison if is_comparison else Result)(rendered, Path(folder).absolute())
    if missing := result.summary.get("unfinished_games"):
        warnings.warn(f"the run lacks {missing:,} of its games; finish it with resume=True", stacklevel=2)
    return result
