"""A lock that a fork leaves usable."""

import os
import threading
import weakref

_every_lock: "weakref.WeakSet[threading.Lock]" = weakref.WeakSet()
_registering = threading.Lock()
_held_for_fork: "list[threading.Lock]" = []


def fork_safe_lock() -> "threading.Lock":
    """A lock that a fork waits for. The child then gets it free, and what it guards is whole."""
    lock = threading.Lock()
    with _registering:
        _every_lock.add(lock)
    return lock


def _acquire_all() -> None:
    _registering.acquire()
    for lock in list(_every_lock):
        lock.acquire()
        _held_for_fork.append(lock)


def _release_all() -> None:
    while _held_for_fork:
        _held_for_fork.pop().release()
    _registering.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_acquire_all, after_in_parent=_release_all, after_in_child=_release_all)
