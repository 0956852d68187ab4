"""What holds in every position of every game."""

from collections import Counter
from random import Random

import pytest

from pbem_engine import events as ev
from pbem_engine.moves import ALL_MOVES
from pbem_engine.pieces import LANES, ROLES, SHIP_ROLES, TRACKS
from pbem_engine.refusals import IllegalMove, why_not
from pbem_engine.worlds import sample_world
from tests.games import positions

SEEDS = range(40)


@pytest.mark.parametrize("seed", SEEDS)
def test_cards_tokens_and_figures_are_conserved(seed):
    for game in positions(seed):
        state = game.state
        spare = ("warship", "report", "boat") if state.rules.spare_cards else ()
        out = [lane for place, lane in state.cards.items() if place not in spare]
        cards = Counter(state.deck) + Counter(out)
        assert cards == dict.fromkeys(LANES, state.rules.cards)
        assert min(state.deck.values()) >= 0
        landed = [e.cargo for e in game.log if isinstance(e, ev.Arrived | ev.Ransomed)]
        afloat = [ship.cargo for ship in state.ships]
        assert Counter(state.port + afloat + landed) == Counter(game.port)
        figures = [*state.figures.items(), *(f for s in state.ships for f in s.crew.items())]
        assert len(set(figures)) == len(figures)
        assert set(state.figures) <= set(ROLES) - set(SHIP_ROLES)
        assert len({ship.colour for ship in state.ships}) == len(state.ships)
        assert state.reporter_aboard in (None, "warship", *(ship.colour for ship in state.ships))


@pytest.mark.parametrize("seed", SEEDS)
def test_every_game_ends_and_every_point_has_its_event(seed):
    for game in positions(seed):
        assert game.state.round <= 2 * len(game.port) + 1
    assert game.state.winners
    won = Counter()
    for event in game.log:
        for seat, _, track, amount in getattr(event, "points", ()):
            won[seat, track] += amount
    for seat, score in enumerate(game.state.scores):
        assert list(score) == [5 + won[seat, track] for track in TRACKS]


@pytest.mark.parametrize("seed", range(10))
def test_a_copy_plays_on_alone(seed):
    rng = Random(seed)
    for game, untouched in zip(positions(seed), positions(seed), strict=True):
        if rng.random() < 0.1:
            game.view(0)
            copy = game.copy()
            assert copy == game
            while not copy.over:
                copy.play(copy.seat, rng.choice(copy.legal))
                copy.view(0)
            assert (game.state, game.log) == (untouched.state, untouched.log)
            assert game.view(0) == untouched.view(0)


@pytest.mark.parametrize("seed", range(5))
def test_a_refused_move_changes_nothing(seed):
    rng = Random(seed)
    for game in positions(seed):
        before = game.copy()
        for move in rng.sample(ALL_MOVES, 10):
            seat = rng.choice([game.seat, rng.randrange(4)])
            if seat != game.seat or move not in game.legal:
                with pytest.raises(IllegalMove):
                    game.play(seat, move)
        assert (game.state, game.log, game.moves) == (before.state, before.log, before.moves)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_redeal_leaves_the_view_and_the_refusals_the_same(seed):
    rng = Random(seed)
    for game in positions(seed):
        if game.over or rng.random() < 0.08:
            view = game.view(rng.randrange(4))
            other = sample_world(view, rng).view(view.seat)
            assert other == view
            move = rng.choice(ALL_MOVES)
            assert why_not(other, move) == why_not(view, move)


def test_a_redeal_really_changes_each_kind_of_secret():
    game = next(
        game
        for game in positions(3, players=6, tokens=15)
        if game.state.round == 3 and game.state.offered == "negotiator"
    )
    states = [
        sample_world(game.view(seat), Random(seed)).state for seat in range(6) for seed in range(9)
    ]
    assert len({tuple(state.port) for state in states}) > 40
    assert len({state.ships[-1].cargo for state in states}) > 1
    assert len({state.ships[-1].policy for state in states}) > 1
    for place in game.state.cards:
        assert len({state.cards[place] for state in states}) > 1


@pytest.mark.parametrize("seed", range(15))
def test_what_a_seat_believes_is_true(seed):
    for game in positions(seed):
        state = game.state
        for seat in range(len(state.scores)):
            secrets = game.view(seat).secrets
            assert secrets.cards.items() <= state.cards.items()
            assert secrets.cargo.items() <= {(s.colour, s.cargo) for s in state.ships}
            assert secrets.policy.items() <= {(s.colour, s.policy) for s in state.ships}
            assert secrets.ransom in (None, state.handed)
