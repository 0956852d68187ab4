import json

import pytest

from pbem_engine.record import BadRecord, IllegalRecord, Record, trace_line
from pbem_engine.ruleset import ORIGINAL, STANDARD, RuleSet
from tests.games import RECORDED, recorded

SMALL = {"format": 1, "players": 4, "port": ["oil", "ore", "arms"], "moves": []}


def load(**changes):
    return Record.loads(json.dumps(SMALL | changes))


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: path.stem)
def test_a_recorded_game_replays_to_its_trace(path):
    trace = path.with_suffix(".trace.jsonl").read_text().splitlines()
    record = Record.loads(path.read_bytes())
    assert [trace_line(game) for game in record.positions()] == [json.loads(x) for x in trace]
    written = Record.of(record.replay())
    result = {key: json.loads(trace[-1])[key] for key in ("scores", "winners")}
    assert json.loads(written.dumps()) == json.loads(path.read_bytes()) | result
    assert Record.loads(written.dumps()) == written


@pytest.mark.parametrize(
    "result", [{"scores": [[5, 5, 5]]}, {"scores": [[5, 5]] * 4}, {"winners": [4]}, {"winners": 0}]
)
def test_a_malformed_result_is_named(result):
    with pytest.raises(BadRecord, match=next(iter(result))):
        load(**result)


def test_a_result_must_follow_from_the_moves():
    game = recorded("shared-win").replay()
    assert Record.of(game).agrees_with(game) and recorded("shared-win").agrees_with(game)
    assert not Record.loads(json.dumps(SMALL | {"winners": [0]})).agrees_with(game)


def test_the_optional_keys_survive():
    record = load(names=["Żaneta", "B", "C", "D"], salt="pepper", rules={"cards": 5})
    assert Record.loads(record.dumps()) == record
    assert (record.names[0], record.salt, record.rules.cards) == ("Żaneta", "pepper", 5)


def test_a_rule_set_changes_the_scores():
    data = json.loads(recorded("shared-win").dumps())
    data["rules"] = {"name": "famine", "cargo": {"grain": {"profit": 9}}}
    game = Record.loads(json.dumps(data)).replay()
    assert game.table().scores[0].profit == 5 + 9
    assert RuleSet.from_json(STANDARD.to_json()) == STANDARD
    assert load(rules="standard").rules == ORIGINAL


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"format": 2}, "format is 2"),
        ({"players": 3}, "players"),
        ({"players": "4"}, "players"),
        ({"port": ["oil", "ore"]}, "3 to 18"),
        ({"port": ["oil", "ore", ["gold"]]}, "gold"),
        ({"port": ["oil"] * 4}, "oil 4 times"),
        ({"moves": None}, "moves"),
        ({"moves": [[0, "take shipowner"], [0, "dance"]]}, "move 2.*dance"),
        ({"moves": [[4, "take shipowner"]]}, "move 1"),
        ({"moves": [[False, "take shipowner"]]}, "move 1"),
        ({"names": ["Ann"]}, "names"),
        ({"salt": 1}, "salt"),
        ({"rules": "mine"}, "rules"),
        ({"rules": {"cards": 3}}, "rules.cards"),
        ({"rules": {"cargo": {"gold": {}}}}, "rules.cargo"),
        ({"rules": {"insurance": {"low": {"profit": -1}}}}, "rules.insurance.low"),
    ],
)
def test_a_bad_record_names_its_fault(changes, named):
    with pytest.raises(BadRecord, match=named):
        load(**changes)


def test_an_illegal_record_names_the_move():
    with pytest.raises(IllegalRecord) as caught:
        load(moves=[[0, "take shipowner"], [0, "load cars"]]).replay()
    assert (caught.value.number, str(caught.value.move)) == (2, "load cars")
