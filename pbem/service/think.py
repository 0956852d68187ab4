"""A hard bot answers its question as a person does: outside any transaction, and by its id."""

import logging
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from random import Random

from pbem.gameplay.advance import advance
from pbem.service.outage import where_it_failed
from pbem.service.service import Service
from pbem.store import games
from pbem.store.database import DatabaseTrouble
from pbem_engine.bots import BOTS
from pbem_engine.moves import Move
from pbem_engine.view import View

log = logging.getLogger("pbem")


def has_thinking_to_do(service: Service) -> bool:
    try:
        with service.transaction() as uow:
            waiting = games.oldest_bot_question(uow.session) is not None
    except DatabaseTrouble:
        return False  # the other steps have said so
    return waiting and not service.stopping.is_set()


def think(service: Service) -> None:
    """Make one bot's move, so that the mail that follows from it can go before the next."""
    with service.transaction() as uow:
        if (question := games.oldest_bot_question(uow.session)) is None:
            return
        game = uow.lock_game(question.game_id)
        member = game.member(question.member_id)
        with game.faults_as_broken():
            view, chance = game.view(member), game.chance()
    assert member.bot
    move = _search(service, member.bot, view, chance)
    with service.transaction() as uow:
        game = uow.lock_game(question.game_id)
        is_open = any(each.id == question.id for each in game.questions)
        if is_open and game.stored.state == "running":
            with game.faults_as_broken():
                game.play(view.seat, move)
            advance(game)


def _search(service: Service, level: str, view: View, chance: Random) -> Move:
    try:
        if service.thinker:
            return service.thinker.submit(BOTS[level], view, chance).result()
        return BOTS[level](view, chance)
    except Exception as error:
        log.error("A bot could not think, so the advisor moves: %s", where_it_failed(error))
        if service.thinker:
            service.thinker.shutdown(wait=False)
            service.thinker = new_thinker()
        return BOTS["normal"](view, chance)


def new_thinker() -> ProcessPoolExecutor:
    """Return the pool in which hard bots search. Its process starts with the first search."""
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_parent)


def _end_with_parent() -> None:
    """Make the search process ignore signals, and end when the service's process does."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, signal.SIG_IGN)

    def die_with_it() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        parent.join()
        os._exit(0)

    threading.Thread(target=die_with_it, daemon=True).start()
