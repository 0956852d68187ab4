"""Bots at a table that plays by mail."""

import signal
from contextlib import closing
from random import Random

import pytest

from pbem.gameplay import proposals
from pbem.service.passes import run_step
from pbem_engine.bots import BOTS
from tests.club import Group
from tests.service.running import OnServers, serving, until


@pytest.fixture
def hasty(monkeypatch):
    """The search has tests of its own. Returns the views that the hard bot was given."""
    views = []
    monkeypatch.setitem(
        BOTS, "hard", lambda view, rng: views.append(view) or BOTS["normal"](view, rng)
    )
    return views


def test_bots_show_that_they_are_bots_and_play_a_game_out(club, hasty):
    club.start("bots 3 hard", "length 3", people=1).play_out(Random(0))
    assert all(name.startswith("Bot ") for name in club.ann.last.record.names[1:])
    assert {view.seat for view in hasty} == {1, 2, 3}


def test_a_thinking_bot_delays_no_mail_and_survives_a_restart(club, hasty):
    club.start("bots 3 hard", people=1)
    club.post.submit(club.ann.compose("pass\nrules", club.ann.last))
    for step in ("fetch", "handle", "send"):
        run_step(club.service, step)
    assert club.ann.last.kind == "report" and club.moves == ["pass shipowner"] and not hasty
    club.restart()
    club.run()
    assert hasty and club.ann.last.kind == "question"


def test_a_bots_chance_is_the_games_secret(make_club, monkeypatch):
    monkeypatch.setattr(proposals, "_new_game_id", lambda uow: "same")
    clubs = [Group.start(make_club(seed=1), "bots 3 easy", "length 5", people=1) for _ in "ab"]
    for club in clubs:
        club.ann.reply("always pass rest\nalways auto rest\nalways auto negotiations")
    assert clubs[0].game.port == clubs[1].game.port and clubs[0].moves != clubs[1].moves


@pytest.mark.slow
def test_a_hard_bot_thinks_in_another_process(pymap_servers, tmp_path):
    with closing(OnServers(pymap_servers, tmp_path, poll="0.1s")) as group:
        group.run()
        group.start("bots 3 hard", "length 3", people=1)
    group.ann.new()
    group.post.submit(group.ann.compose("take\nload 1", group.ann.last), group.ann.address)
    with serving(group.config) as process:
        assert until(group.ann.new)[0].kind == "question"
        process.send_signal(signal.SIGTERM)
        assert process.wait(30) == 0 and "ERROR" not in process.stderr.read()


def test_a_bots_move_is_dropped_if_the_game_has_gone_back_while_it_thought(club, monkeypatch):
    def overtaken(view, rng):
        club.post.submit(club.ann.compose("rollback 1", club.ann.last))
        for step in ("fetch", "handle"):
            run_step(club.service, step)
        return view.legal[0]

    monkeypatch.setitem(BOTS, "hard", overtaken)
    club.start("bots 3 hard", people=1).ann.reply("pass")
    assert club.moves == [] and club.ann.last.decision == "offer"
