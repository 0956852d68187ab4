"""What an invitation says about house rules."""

import pytest

from pbem.render.translator import Translator
from pbem.render.values import house_rules
from pbem_engine.ruleset import ORIGINAL, STANDARD, RuleSet

RICH = {"name": "rich", "cargo": {"oil": {"profit": 9}}}
HEADING = "The game has house rules, rich, with these values of their own."
OIL = "Oil: 9 profit, 1 security."


@pytest.mark.parametrize(
    ("stored", "lines"),
    [
        (ORIGINAL.to_json(), []),
        (STANDARD.to_json(), []),
        (RICH | {"cards": 6}, [HEADING, OIL]),
        (RICH | {"cards": 5}, [HEADING, OIL, "Course cards for each lane: 5."]),
        (RICH | {"cards": 4}, ["Course cards for each lane: 4.", HEADING, OIL]),
        ({"name": "x", "cards": 6}, ["The game has house rules, x, which change nothing."]),
        (
            RICH | {"cards": 6, "distinct_decoy": True},
            [
                "The game has house rules, rich, with these changes.",
                "A captain's hidden card must be of another lane than the ship's.",
                OIL,
            ],
        ),
        ({"name": "rich", "cards": 4}, [HEADING, "Course cards for each lane: 4."]),
    ],
)
def test_only_chosen_values_are_called_the_house_rules_own(stored, lines):
    assert list(map(Translator(), house_rules(RuleSet.from_json(stored)))) == lines
