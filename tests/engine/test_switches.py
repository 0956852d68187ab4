"""Each tournament rule does its own work when it is on, and none of the others'."""

import json
from dataclasses import replace
from random import Random

import pytest

from pbem_engine import refusals as no
from pbem_engine.bots import easy
from pbem_engine.game import Game
from pbem_engine.matches import Match
from pbem_engine.moves import parse_move
from pbem_engine.pieces import LANES, Score
from pbem_engine.plans.checks import NoFallback, doubts, obstacle
from pbem_engine.plans.plan import Plan, follow
from pbem_engine.record import Record
from pbem_engine.ruleset import STANDARD, SWITCHES, TOURNAMENT, RuleSet
from tests.engine.first_round import LAUNCH, PORT, to_raid
from tests.games import play
from tests.language.plan_lines import lines_of

ALONE = {switch: replace(STANDARD, name="house", **{switch: True}) for switch in SWITCHES}
every_rule_set = pytest.mark.parametrize(
    "rules", [STANDARD, TOURNAMENT, *ALONE.values()], ids=["standard", "tournament", *ALONE]
)


def to_sail(rules):
    return play(Game.start(6, PORT, rules), *LAUNCH)


@every_rule_set
def test_who_is_asked_first_and_must_take_what_all_pass(rules):
    game = play(Game.start(4, PORT, rules), "take shipowner")
    game.state.scores[:] = [Score(4, 9, 9), Score(9, 7, 9), Score(4, 8, 1), Score(6, 2, 9)]
    play(game, "load oil")
    by_profit = (2, 0, 3, 1) if rules.lowest_first else (1, 2, 3, 0)  # seat 1 is active
    assert game.table().question.candidates == by_profit
    play(game, *["pass insurer"] * 4)
    assert (game.seat, game.state.decision, game.state.active) == (by_profit[0], "insure", 2)
    play(game, "insure low", "accept policy")
    by_security = (3, 1, 2, 0) if rules.lowest_first else (2, 3, 0, 1)
    assert game.table().question.candidates == by_security


@every_rule_set
def test_which_cards_the_pirate_finds_missing(rules):
    game = play(to_sail(rules), *to_raid("sail G2 hide A1", "patrol G3", report="G1"))
    missing = {lane for lane, left in game.view(game.seat).secrets.deck.items() if left < 6}
    assert missing == ({"G2", "A1"} if rules.spare_cards else {"G1", "G2", "G3", "A1"})


def test_spare_cards_do_not_run_out():
    game = to_sail(replace(ALONE["spare_cards"], cards=4))
    play(game, *to_raid("sail G2 hide G2", "patrol G2", report="G2"))
    assert {move.lane for move in game.legal} == set(LANES)


@every_rule_set
def test_whether_the_decoy_may_be_of_the_ships_lane(rules):
    game, move = to_sail(rules), parse_move("sail G2 hide G2")
    assert len(game.legal) == (20 if rules.distinct_decoy else 25)
    if rules.distinct_decoy:
        assert no.why_not(game.view(game.seat), move) == no.SameDecoy("G2")


@every_rule_set
def test_a_bare_sail_hides_any_lane_that_is_allowed(rules):
    view, plan = to_sail(rules).view(2), Plan(lines_of("sail G2"))
    hidden = {follow(plan, view, Random(seed)).move.hide for seed in range(50)}
    assert hidden == set(LANES) - ({"G2"} if rules.distinct_decoy else set())


def test_a_forbidden_decoy_is_warned_of_and_neither_shadows_nor_covers():
    view = Game.start(4, PORT, ALONE["distinct_decoy"]).view(2)
    plain, always, other, secret = lines_of(
        "sail G2 hide G2", "always sail G2 hide G2", "always sail G1", "sail A1 if token is none"
    )
    assert obstacle(plain, view) == no.SameDecoy("G2")
    assert doubts(Plan((always, other)), view) == [(always, no.SameDecoy("G2"))]
    assert doubts(Plan((secret, plain)), view) == [(secret, NoFallback())]


@every_rule_set
def test_a_record_keeps_its_switches(rules):
    game = Match([easy.choose] * 4, tokens=5, rules=rules).play(0)
    assert Record.loads(Record.of(game).dumps()).replay().state == game.state


@pytest.mark.parametrize(
    ("given", "rules"),
    [
        ("standard", STANDARD),
        ("tournament", TOURNAMENT),
        ({"spare_cards": True}, ALONE["spare_cards"]),
        (json.dumps({"lowest_first": True, "cards": 4}), replace(ALONE["lowest_first"], cards=4)),
    ],
)
def test_a_match_takes_its_rules_by_name_or_as_json(given, rules):
    assert Match([easy.choose] * 4, tokens=3, rules=given).play(0).table().rules == rules


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_switch_is_true_or_false(switch):
    with pytest.raises(ValueError, match=switch):
        RuleSet.from_json({switch: "false"})
