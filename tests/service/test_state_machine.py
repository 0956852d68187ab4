"""Random play, failures, restarts and clock jumps. `world.py` says what must hold.

For a longer run: ATALANTA_MACHINE_SEED=7 ATALANTA_MACHINE_RUNS=200 pytest -m slow THIS_FILE
"""

import os
import sys
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test

from pbem.render import mails
from tests.club import Club, empty
from tests.service.world import POLL, Fault, World

ANYBODYS = [
    Fault("RECIPIENT", "451 4.3.0 Temporary failure"),
    Fault("RECIPIENT", "550 Request failed; Mailbox unavailable"),
    Fault("MESSAGE", "554 5.7.1 Transaction failed"),
    Fault("MESSAGE", "550 5.7.1 Message content rejected"),
    Fault("bounce", "5.9.9 Words that nobody has seen before"),
    Fault("bounce", "5.9.9 Words that nobody has seen before", hours_late=5),
]
OURS = [
    Fault("SENDER", "451 4.3.0 Temporary failure"),
    Fault("MESSAGE", "550 5.2.251 Sender throttled"),
    Fault("bounce", "5.7.708 Access denied"),
    Fault("bounce", "5.7.708 Access denied", hours_late=5),
]
THEIRS = [
    Fault("RECIPIENT", "550 5.1.1 No such user"),
    Fault("RECIPIENT", "452 4.2.2 Mailbox full"),
    Fault("bounce", "5.1.1 No such user", hours_late=5),
    Fault("bounce", "5.2.2 Mailbox full"),
]
SEATS = st.sampled_from([0, 1, 2])
HOURS = st.sampled_from([2, 8, 22, 30, 56])
OUTAGES = st.sampled_from(ANYBODYS + OURS)


class Machine(RuleBasedStateMachine):
    def __init__(self, url, database):
        super().__init__()
        empty(database)
        self.club = Club(None, database=url, opened=database, poll=f"{POLL.seconds}s")
        self.world = None

    @initialize(pace=st.sampled_from(["turns", "rounds"]), turns=st.sampled_from([5, 3, 1, 0]))
    def open_game(self, pace, turns):
        self.world = World(self.club, pace)
        for turn in range(turns):
            self.world.answer(self.club.players[turn % 3])

    @rule(seats=st.lists(SEATS, min_size=1, max_size=3, unique=True), choice=st.integers(0, 3))
    def answer(self, seats, choice):
        for seat in seats:
            self.world.answer(self.club.players[seat], choice)

    @rule(seat=SEATS, text=st.sampled_from(["rollback 1", "status", "announce Hello", "back"]))
    def write(self, seat, text):
        self.world.write(self.club.players[seat], text)

    @rule(hours=HOURS)
    def wait(self, hours):
        self.world.live(timedelta(hours=hours))

    @rule(fault=OUTAGES, spares_ours=st.booleans())
    def begin_outage(self, fault, spares_ours):
        self.world.outage, self.world.spares_ours = fault, spares_ours

    @rule(fault=OUTAGES, spares_ours=st.booleans(), asks_vote=st.booleans(), hours=HOURS)
    def play_into_outage(self, fault, spares_ours, asks_vote, hours):
        """The other rules would seldom meet in this order."""
        self.begin_outage(fault, spares_ours)
        if asks_vote:
            self.write(0, "rollback 1")
        else:
            self.answer([2, 1, 0], 0)
        self.wait(hours)

    @rule(seats=st.sets(SEATS, min_size=1, max_size=2), fault=st.sampled_from(THEIRS + ANYBODYS))
    def fail_for_some(self, seats, fault):
        self.world.faults = {self.club.players[seat].address: fault for seat in seats}

    @rule(everything=st.booleans())
    def mend(self, everything):
        self.world.outage = None
        if everything:
            self.world.faults = {}

    @rule(hours_down=st.sampled_from([0, 10, 100]))
    def restart(self, hours_down):
        self.club.restart(self.club.service.database)
        self.world.run(timedelta(hours=hours_down, minutes=1))

    @rule(days=st.sampled_from([0, -2, 2, 365]))
    def set_clock(self, days):
        if days > 60 and self.world.bounces:
            return  # the service would prune the mails that are about to bounce
        self.world.set_clock(timedelta(days=days))

    def teardown(self):
        try:
            if self.world and not sys.exception():
                self.world.check_recovery()
        finally:
            self.club.close()


@pytest.mark.slow
def test_nobody_loses_a_turn_to_a_mail_that_never_reached_them(_kept_database, caplog, monkeypatch):
    for name in mails._DRAW:  # drawing would take most of the time
        monkeypatch.setitem(mails._DRAW, name, lambda *_, **__: b"")
    run_state_machine_as_test(
        seed(int(os.environ.get("ATALANTA_MACHINE_SEED", 1)))(lambda: Machine(*_kept_database)),
        settings=settings(
            max_examples=int(os.environ.get("ATALANTA_MACHINE_RUNS", 5)),
            stateful_step_count=12,
            phases=[Phase.generate],  # shrinking would take minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
    assert "ERROR" not in [record.levelname for record in caplog.records]
