"""The sentences that schema 0001 stored are read back into facts."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pbem.store.opening import open_database

OLD = Path(__file__).parents[1] / "fixtures" / "stored" / "0001"
GAME = json.loads((OLD / "games.json").read_text())["turns"]["id"]


def phrase(text, /, **blanks):
    return {"text": text, "blanks": blanks, "plural": None}


def migrated(folder, change, values, query):
    with closing(sqlite3.connect(folder / "old.db", isolation_level=None)) as old:
        old.executescript((OLD / "pbem.sql").read_text("utf-8"))
        old.execute(change, values)
    open_database(f"sqlite:///{folder}/old.db").close()
    with closing(sqlite3.connect(folder / "old.db")) as new:
        return new.execute(query, [GAME]).fetchone()


@pytest.mark.parametrize(
    ("news", "kind", "by", "people", "value"),
    [
        (phrase("{name} pauses the game.", name=phrase("The admin")), "paused", None, 0, None),
        (
            phrase("{name} invites {names}.", name="Ann", names=["Bob", "Cat"]),
            "invited",
            "Ann",
            2,
            None,
        ),
        (
            phrase("{name} announces: “{text}”", name="Bob", text="Ann!"),
            "announced",
            "Bob",
            0,
            "Ann!",
        ),
        (
            phrase("{name} sets the number of bots to {n}.", name="Ann", n=0),
            "bots set",
            "Ann",
            0,
            0,
        ),
        (phrase("Something else."), "legacy", None, 0, phrase("Something else.")),
    ],
)
def test_history(tmp_path, news, kind, by, people, value):
    row = migrated(
        tmp_path,
        "UPDATE act SET news = ?",
        [json.dumps(news)],
        "SELECT kind, name, about, CAST(value AS TEXT) FROM history"
        " LEFT JOIN member ON member.id = by_id WHERE history.game_id = ?",
    )
    assert (*row[:2], len(json.loads(row[2])), json.loads(row[3])) == (kind, by, people, value)


def test_advice(tmp_path):
    advice = phrase("The warship is leaving the pirate zone, so its card is only a decoy.")
    why = {"member": 1, "line": None, "skipped": 0, "advice": advice}
    query = "SELECT why FROM journal WHERE game_id = ?"
    (stored,) = migrated(tmp_path, "UPDATE journal SET why = ?", [json.dumps(why)], query)
    assert json.loads(stored) == why | {"advice": "DECOY"}


def test_a_name_means_its_first_holder_until_that_seat_is_taken(tmp_path):
    change = "UPDATE member SET name = 'Dan' WHERE game_id = ? AND name = 'Eve'"
    query = (
        "SELECT member.state FROM history JOIN member ON member.id = by_id"
        " WHERE history.game_id = ? AND kind = 'resigned'"
    )
    assert migrated(tmp_path, change, [GAME], query) == ("gone",)
