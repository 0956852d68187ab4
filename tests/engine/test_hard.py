"""The hard bot's search and its judgement of a position. `test_bots` has what all bots share."""

from collections import Counter
from random import Random

import pytest

from pbem_engine.bots import hard, normal
from pbem_engine.bots.playouts import Playouts, kind_of, share_out
from pbem_engine.bots.raids import ransoms_to_come
from pbem_engine.bots.winning import chance_to_win
from pbem_engine.game import Game
from pbem_engine.moves import SAILS, Pass, Take
from pbem_engine.pieces import Score
from pbem_engine.ruleset import STANDARD, TOURNAMENT
from tests.engine.first_round import LAUNCH, PORT, to_raid
from tests.games import play


def play_until(game, is_there):
    rng = Random(1)
    while not is_there(game.state):
        game.play(game.seat, normal.choose(game.view(game.seat), rng))
    return game


def first_round(sail, patrol, raid):
    """Four players, of whom seat 0 is the next pirate, and a port for three launches."""
    game = play(Game.start(4, PORT[:5]), *LAUNCH, *to_raid(sail, patrol), raid)
    return play_until(game, lambda state: state.round == 2)


def mean_ransoms(game):
    found = ransoms_to_come(game.table())
    assert [sum(chances) for chances in found] == pytest.approx([1] * len(found))
    return [sum(count * chance for count, chance in enumerate(chances)) for chances in found]


def test_likely_moves_get_their_exact_share_and_rare_ones_are_right_on_average():
    rng, totals = Random(1), Counter()
    for _ in range(1000):
        shares = dict(share_out([14, 5, 0, 0.5, 0.5], 10, rng))
        assert (shares[0], shares[1]) == (7, 2.5)
        totals.update(shares)
    assert 2 not in totals
    assert (totals[3], totals[4]) == pytest.approx((250, 250), rel=0.2)


def test_sails_of_one_kind_are_worth_the_same():
    game, values = play(Game.start(4, PORT), *LAUNCH), {}
    for move in SAILS:
        value = Playouts(game.seat, 1).value(game, move, 100_000, Random(1))
        assert value == pytest.approx(values.setdefault(kind_of(move), value))
    assert len(set(values.values())) == 6


def test_a_remembered_voyage_is_worth_what_it_is_when_played():
    shared = Playouts(1, 1)
    for patrol in ("patrol G1", "patrol G2", "patrol A1"):
        game = play(Game.start(4, PORT), *LAUNCH, *to_raid("sail G2 hide A1", patrol))
        for raid in game.legal:
            alone = Playouts(1, 1).value(game, raid, 1, Random(1))
            assert shared.value(game, raid, 1, Random(1)) == alone


def test_the_pirate_of_an_unguarded_round_expects_more_ransoms():
    guarded, unguarded = (
        mean_ransoms(first_round("sail G2 hide A1", patrol, "raid G1"))
        for patrol in ("patrol G3", "patrol A1")
    )
    assert unguarded[0] > 2 * guarded[0] > 0
    assert unguarded[3] < guarded[3]


def test_the_last_pirate_does_not_raid_again_in_the_closing_round():
    ransoms = mean_ransoms(Game.start(4, PORT[:3]))
    assert [seat for seat, mean in enumerate(ransoms) if mean] == [1, 2]


@pytest.mark.parametrize("rules", [STANDARD, TOURNAMENT], ids=["standard", "tournament"])
def test_points_raise_the_chance_to_win_and_lower_a_rivals(rules):
    game = Game.start(4, PORT, rules)
    before = [chance_to_win(game, seat) for seat in (0, 1)]
    game.state.scores[0] = Score(5, 5, 10)
    assert chance_to_win(game, 0) > before[0] and chance_to_win(game, 1) < before[1]


def test_the_leaving_warship_is_taken_unless_that_costs_the_next_rounds_officer():
    game = first_round("sail G2 hide A1", "patrol A1", "raid G1")
    play_until(game, lambda state: state.offered == "officer")
    moves = {}
    while game.state.offered == "officer":
        moves[game.seat] = hard.choose(game.view(game.seat), Random(1), playouts=8)
        game.play(game.seat, Pass("officer"))
    assert moves == {2: Take("officer"), 0: Take("officer"), 1: Pass("officer")}


@pytest.mark.parametrize(
    ("patrol", "move"), [("patrol G3", Pass("pirate")), ("patrol A1", Take("pirate"))]
)
def test_the_lowest_pirate_waits_for_the_round_in_which_the_warship_leaves(patrol, move):
    game = play(Game.start(4, PORT, TOURNAMENT), *LAUNCH, *to_raid("sail G2 hide A1", patrol))
    play_until(play(game, "raid G1"), lambda state: state.offered == "pirate")
    game.state.scores[game.seat] = Score(piracy=0)
    assert hard.choose(game.view(game.seat), Random(1), playouts=8) == move
