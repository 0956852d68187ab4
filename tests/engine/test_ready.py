"""The ready plan is short, sound, complete, and made from the view alone."""

from collections import Counter
from random import Random

import pytest

from pbem_engine.game import Game, shuffle_port
from pbem_engine.plans.checks import doubts, obstacle
from pbem_engine.plans.lines import NEGOTIATIONS, PlanLine
from pbem_engine.plans.plan import Plan, follow
from pbem_engine.plans.ready import ready_plan
from pbem_engine.worlds import sample_world
from tests.games import positions


@pytest.mark.parametrize("seed", range(6))
def test_it_is_short_draws_no_warning_and_survives_a_redeal(seed):
    rng = Random(seed)
    for game in positions(seed):
        view = game.view(rng.randrange(4))
        lines = ready_plan(view, Random(seed))
        assert len(lines) <= 9
        assert lines[-2:] == (PlanLine.of("rest", "pass"), PlanLine.of("rest", "auto"))
        assert not any(obstacle(line, view) for line in lines)
        assert game.over or not doubts(Plan(lines, whole=True), view)
        if rng.random() < 0.05:
            assert ready_plan(sample_world(view, rng).view(view.seat), Random(seed)) == lines


@pytest.mark.parametrize("players", [4, 5, 6])
def test_it_answers_everything_but_the_negotiations(players):
    rng, plans = Random(players), {}
    game = Game.start(players, shuffle_port(15, rng))
    while not game.over:
        if game.state.round not in plans:
            views = map(game.view, range(players))
            plans[game.state.round] = [Plan(ready_plan(view, rng), whole=True) for view in views]
        played = follow(plans[game.state.round][game.seat], game.view(game.seat), rng)
        assert (played is None) == (game.state.decision in NEGOTIATIONS)
        game.play(game.seat, played.move if played else rng.choice(game.legal))


def test_it_mixes_its_lanes():
    first_captain = Game.start(4, shuffle_port(15, Random(1))).view(2)
    lines = [line for seed in range(60) for line in ready_plan(first_captain, Random(seed))]
    lanes = Counter(line.options[0][0].value for line in lines if line.topic == "sail")
    assert len(lanes) == 5 and lanes.total() == 60 and max(lanes.values()) < 30
