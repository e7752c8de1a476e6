"""A progress bar on stderr, or in a notebook's cell."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from typing import Any

from tqdm import tqdm

Show = Callable[[str, int, int | None, str], None]
"""Takes a task, how much of it is done, of how much if that is known, and how it has gone."""

# Quicker work shows no bar.
_QUIET_SECONDS = 0.3
# Every update stays in a log, so there they are few.
_SECONDS_BETWEEN_LOGGED_UPDATES = 5
_WITH_TOTAL = "{desc} {bar} {n:,}/{total:,}, {remaining} left{postfix}"
_WITHOUT_TOTAL = "{elapsed}{postfix}"


@contextlib.contextmanager
def shown(is_wanted: bool) -> Iterator[Show]:
    """A function that shows each task's progress in turn."""
    if not is_wanted or sys.stderr is None:
        yield lambda *_: None
        return
    is_live = sys.stderr.isatty() or "ipykernel" in sys.modules
    interval = 0.1 if is_live else _SECONDS_BETWEEN_LOGGED_UPDATES
    bar: tqdm[Any] = tqdm(delay=_QUIET_SECONDS, miniters=0, bar_format=_WITHOUT_TOTAL)

    def show(task: str, done: int, total: int | None, detail: str) -> None:
        if (task, total) != (bar.desc, bar.total) or done < bar.n:
            bar.desc, bar.total = task, total
            # What was done before, as by a training that is resumed, says nothing of the speed.
            bar.n = bar.last_print_n = bar.initial = done
            bar.bar_format = _WITH_TOTAL if total else _WITHOUT_TOTAL
        bar.set_postfix_str(detail, refresh=False)
        if bar.update(done - bar.n):
            bar.mininterval = interval

    with bar:
        yield show
