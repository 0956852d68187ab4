"""New games have six cards a lane, so that no lane can be shut. Old games keep their four."""

import json

import pytest

from pbem_engine.bots import normal
from pbem_engine.game import Game
from pbem_engine.matches import Match
from pbem_engine.pieces import LANES
from pbem_engine.record import Record
from pbem_engine.ruleset import ORIGINAL, STANDARD
from tests.games import play

PORT = ["oil", "arms", "ore", "cars", "grain", "oil"]
LAUNCH = ("take shipowner", "load oil", "take insurer", "insure low", "accept policy")


def crowd(game, lane, *, steer=False):
    """Play a round up to the raid, with every card on one lane."""
    play(game, *LAUNCH, "take captain", f"sail {lane} hide {lane}")
    play(game, *[f"steer {lane}"] * steer, "take officer", f"patrol {lane}")
    return play(game, "take reporter", "board warship", f"report {lane}", "take pirate")


def open_lanes(game):
    return {move.lane for move in game.legal}


@pytest.mark.parametrize("lane", LANES)
def test_four_cards_on_a_lane_shut_it_only_in_an_old_game(lane):
    assert open_lanes(crowd(Game.start(6, PORT), lane)) == set(LANES)
    assert open_lanes(crowd(Game.start(6, PORT, ORIGINAL), lane)) == set(LANES) - {lane}


def test_the_most_cards_that_can_be_out_leave_one_for_the_pirate():
    game = play(crowd(Game.start(6, PORT), "G1"), "raid A1", "take negotiator")
    crowd(game, "G1", steer=True)
    assert game.state.deck["G1"] == 1 and open_lanes(game) == set(LANES)


def test_every_raid_of_a_match_has_every_lane():
    def watching(view, rng):
        if view.question.decision == "raid":
            raids.append(len(view.legal))
        return normal.choose(view, rng)

    raids = []
    for number in range(10):
        Match([watching] * 4).play(number)
    assert set(raids) == {len(LANES)}


def test_a_new_games_record_names_its_cards():
    text = Record.of(Game.start(4, PORT)).dumps()
    assert json.loads(text)["rules"] == {"name": "standard", "cards": 6}
    assert Record.loads(text).rules == STANDARD


@pytest.mark.parametrize(
    "rules", [{}, {"rules": "standard"}, {"rules": {"name": "standard"}}, {"rules": {"name": "x"}}]
)
def test_a_record_that_does_not_name_its_cards_has_four(rules):
    record = Record.loads(
        json.dumps({"format": 1, "players": 4, "port": PORT, "moves": []} | rules)
    )
    assert set(record.replay().state.deck.values()) == {4}
    assert Record.loads(record.dumps()) == record
