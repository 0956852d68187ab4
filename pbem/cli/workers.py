"""Playing a match's games, in one process or in several."""

import multiprocessing
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.pool import IMapIterator
from multiprocessing.process import BaseProcess

from pbem.cli.own_bot import BotFailed
from pbem_engine.matches import Match

# Quick games go to a process in batches; this many for each keeps all busy to the end.
_BATCHES_A_JOB = 200
_SECONDS_BETWEEN_CHECKS = 0.5

_Batch = list[list[int]]


@contextmanager
def winners_of_each(match: Match, games: int, jobs: int) -> Iterator[Iterator[list[int]]]:
    """Start the workers, and give each game's winners in order. Reading them raises BotFailed."""
    if jobs == 1:
        yield map(match.winners, range(games))
        return
    size = games // jobs // _BATCHES_A_JOB + 1
    batches = [range(games)[start : start + size] for start in range(0, games, size)]
    others = set(multiprocessing.active_children())
    # Ctrl-C is for this process, which then ends the workers.
    with multiprocessing.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        workers = set(multiprocessing.active_children()) - others
        results = pool.imap(partial(_play_batch, match), batches)
        yield (winners for _ in batches for winners in _next_batch(results, workers))


def _play_batch(match: Match, numbers: range) -> _Batch:
    return [match.winners(number) for number in numbers]


def _next_batch(results: "IMapIterator[_Batch]", workers: set[BaseProcess]) -> _Batch:
    """Wait for it while all workers live. A pool would wait for a dead one's games for ever."""
    while all(worker.is_alive() for worker in workers):
        with suppress(multiprocessing.TimeoutError):
            return results.next(_SECONDS_BETWEEN_CHECKS)
    raise BotFailed("A process died in the middle of a game. A bot may have crashed it.")
