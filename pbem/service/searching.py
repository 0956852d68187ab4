"""Runs a bot's search in a process of its own, which is killed if it takes too long."""

import multiprocessing
import os
import signal
import threading
from datetime import timedelta
from multiprocessing.connection import Connection
from random import Random

from pbem_engine.bots import Bot
from pbem_engine.moves import Move
from pbem_engine.view import View

LONGEST_SEARCH = timedelta(minutes=1)


def in_own_process(bot: Bot, view: View, chance: Random, timeout: timedelta) -> Move:
    """Return the bot's move. Raises TimeoutError if it hangs, and EOFError if it fails."""
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe(duplex=False)
    process = context.Process(target=_search, args=(bot, view, chance, theirs), daemon=True)
    with ours, theirs:
        process.start()
        theirs.close()
        try:
            if not ours.poll(timeout.total_seconds()):
                raise TimeoutError
            move: Move = ours.recv()
            return move
        finally:
            process.kill()
            process.join()


def _search(bot: Bot, view: View, chance: Random, pipe: Connection) -> None:
    for stop in (signal.SIGINT, signal.SIGTERM):  # the service decides when to stop
        signal.signal(stop, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        pipe.send(bot(view, chance))
    except Exception:
        os._exit(1)  # its message may hold a secret, so it is not printed


def _end_with_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(0)
