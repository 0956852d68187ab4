"""The ready plan is sound, complete, and made from the view alone."""

from random import Random

import pytest

from pbem_engine.game import Game, shuffle_port
from pbem_engine.plans.checks import doubts, obstacle
from pbem_engine.plans.lines import PlanLine
from pbem_engine.plans.plan import Plan, follow
from pbem_engine.plans.ready import ASKED, ready_plan
from pbem_engine.worlds import sample_world
from tests.games import positions


@pytest.mark.parametrize("seed", range(6))
def test_it_draws_no_warning_and_survives_a_redeal(seed):
    rng = Random(seed)
    for game in positions(seed):
        view = game.view(rng.randrange(4))
        lines = ready_plan(view)
        assert lines[-1] == PlanLine.of("rest", "auto")
        assert not any(obstacle(line, view) for line in lines)
        assert game.over or not doubts(Plan(lines, whole=True), view)
        if rng.random() < 0.05:
            assert ready_plan(sample_world(view, rng).view(view.seat)) == lines


@pytest.mark.parametrize("questions", ASKED)
@pytest.mark.parametrize("players", [4, 5, 6])
def test_it_answers_all_but_what_the_player_wants_asked(players, questions):
    rng, plans = Random(players), {}
    game = Game.start(players, shuffle_port(15, rng))
    while not game.over:
        if game.state.round not in plans:
            views = map(game.view, range(players))
            plans[game.state.round] = [
                Plan(ready_plan(view, questions), whole=True) for view in views
            ]
        played = follow(plans[game.state.round][game.seat], game.view(game.seat), rng)
        assert (played is None) == (game.state.decision in ASKED[questions])
        game.play(game.seat, played.move if played else rng.choice(game.legal))
