"""Who is shown what, written out from the rules and not from the engine."""

import pytest

from pbem_engine import refusals as no
from pbem_engine.events import HandedPolicy, HandedRansom, SawDeck, Took
from pbem_engine.game import Game
from pbem_engine.moves import parse_move
from pbem_engine.ruleset import ORIGINAL, STANDARD
from tests.games import play, recorded

ROUND = (
    "take shipowner", "load arms", "take insurer", "insure high", "refuse policy",
    "take captain", "sail G2 hide A1", "take officer", "patrol G3",
    "take reporter", "board red", "report G1", "take pirate", "raid G2",
)  # fmt: skip


def game_after(*moves, rules=STANDARD):
    """Six players, so that each role of the first round goes to a seat of its own."""
    return play(Game.start(6, ["oil", "arms", "ore", "cars", "grain", "oil"], rules), *moves)


def known(game):
    return [
        {name: value for name, value in game.view(seat).secrets._asdict().items() if value}
        for seat in range(6)
    ]


def deck(**missing):
    return {lane: 6 - missing.get(lane, 0) for lane in ("G1", "G2", "G3", "A1", "A2")}


def test_each_role_is_shown_its_own_secrets_and_no_others():
    owner, insurer, captain, officer, reporter, pirate = known(game_after(*ROUND))
    assert owner == {
        "drawn": ("oil", "arms", "ore"),
        "cargo": {"red": "arms"},
        "handed": {"red": "high"},
        "policy": {"red": "none"},
    }
    assert insurer == {"cargo": {"red": "arms"}, "handed": {"red": "high"}}
    assert captain == {
        "policy": {"red": "none"},
        "cards": {"red": "G2", "unknown": "A1"},
        "deck": deck(),
    }
    assert officer == {"cards": {"warship": "G3"}, "deck": deck(G2=1, A1=1)}
    assert reporter == {"cards": {"red": "G2", "report": "G1"}, "deck": deck(G2=1, A1=1, G3=1)}
    assert pirate == {"cards": {"report": "G1", "boat": "G2"}, "deck": deck(G1=1, G2=1, G3=1, A1=1)}


def test_a_ransom_is_shown_to_negotiator_and_pirate_alone():
    game = game_after(*ROUND, "take negotiator", "ransom low")
    assert [seen.get("ransom") for seen in known(game)] == ["low", None, None, None, None, "low"]


@pytest.mark.parametrize("name", ["four-players", "five-players", "six-players-long"])
def test_a_secret_goes_to_the_mover_and_at_most_to_whom_a_token_is_handed(name):
    record = recorded(name)
    game = Game.start(record.players, record.port, record.rules)
    for seat, move in record.moves:
        events = game.play(seat, move)
        for at, event in enumerate(events):
            if isinstance(event, HandedPolicy | HandedRansom):
                assert set(event.audience) == {seat, game.seat}
            elif event.audience is not None:
                # What a role shows is for whoever has just got it, or is now asked to steer.
                took = [each.seat for each in events[:at] if isinstance(each, Took)]
                steers = isinstance(event, SawDeck) and event is events[-1]
                assert event.audience == (game.seat if steers else [seat, *took][-1],)


def test_only_the_awaited_seat_sees_the_legal_moves():
    game = game_after("take shipowner")
    assert [len(game.view(seat).legal) for seat in range(6)] == [3, 0, 0, 0, 0, 0]


def refusal(game, seat, text):
    with pytest.raises(no.IllegalMove) as caught:
        game.play(seat, parse_move(text))
    return caught.value.refusal


SECOND_ROUND = (*ROUND[:-1], "raid A2", "take negotiator")
TO_STEER = (
    *SECOND_ROUND,
    *("take shipowner", "load oil", "take insurer", "insure low", "accept policy"),
    *("take captain", "sail G2 hide G2"),
)


@pytest.mark.parametrize(
    ("moves", "seat", "text", "expected"),
    [
        (ROUND[:1], 0, "load cars", no.NotDrawn("cars", ("oil", "arms", "ore"))),
        (ROUND[:2], 2, "take shipowner", no.RoleTaken("shipowner", 0)),
        (SECOND_ROUND, 2, "take captain", no.FigureOnBoard("captain", "red")),
        (SECOND_ROUND, 5, "take pirate", no.FigureOnBoard("pirate", None)),
        (ROUND[:10], 4, "board blue", no.CannotBoard("blue", held=False)),
        (TO_STEER, 2, "steer A1", no.OffRoute("red", "gulf")),
        ((*TO_STEER, "steer G2", "take officer"), 4, "patrol A1", no.OffRoute(None, "gulf")),
        ((*ROUND, "take negotiator"), 0, "ransom none", no.EmptyRansom()),
    ],
)
def test_a_refusal_gives_the_reason(moves, seat, text, expected):
    assert refusal(game_after(*moves), seat, text) == expected


def test_a_lane_can_run_out_in_a_game_of_four_cards():
    moves = (*TO_STEER, "steer G2", "take officer", "patrol G2", "take reporter", "board red")
    assert refusal(game_after(*moves, rules=ORIGINAL), 5, "report G2") == no.LaneEmpty("G2")


def test_a_move_out_of_turn_is_refused_alike_whether_or_not_it_would_be_legal():
    game = game_after("take shipowner")
    assert refusal(game, 1, "load oil") == refusal(game, 1, "load cars")
    assert isinstance(refusal(game, 1, "load oil"), no.NotYourTurn)
    assert isinstance(refusal(game, 0, "raid G1"), no.OtherQuestion)


def test_nothing_is_played_after_the_end():
    assert refusal(recorded("shared-win").replay(), 0, "take pirate") == no.GameIsOver()
