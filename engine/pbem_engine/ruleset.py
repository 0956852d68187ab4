"""Rule sets: the token values, the number of course cards, and the tournament's three switches."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple, TypeVar

from pbem_engine.pieces import Cargo, Level, Place

FEWEST_CARDS = 4  # with fewer, the captains alone can empty a lane before the pirate chooses
SWITCHES = ("lowest_first", "spare_cards", "distinct_decoy")
_SPARE_PLACES = ("warship", "report", "boat")

_Name = TypeVar("_Name", bound=str)
_Values = TypeVar("_Values", "CargoValues", "PolicyValues")


class CargoValues(NamedTuple):
    profit: int
    security: int


class PolicyValues(NamedTuple):
    profit: int
    piracy: int


@dataclass(frozen=True, slots=True)
class RuleSet:
    name: str
    cargo: Mapping[Cargo, CargoValues]
    insurance: Mapping[Level, PolicyValues]
    cards: int  # course cards for each lane
    lowest_first: bool = False  # a role is offered from the lowest score on its track upwards
    spare_cards: bool = False  # only captains take their cards from the deck
    distinct_decoy: bool = False  # the hidden card must differ from the ship's

    @property
    def switches(self) -> dict[str, bool]:
        """The switches that are on."""
        return {name: True for name in SWITCHES if getattr(self, name)}

    def is_from_deck(self, place: Place) -> bool:
        """Return whether a card that lies there is missing from the deck."""
        return not (self.spare_cards and place in _SPARE_PLACES)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "cargo": {name: values._asdict() for name, values in self.cargo.items()},
            "insurance": {name: values._asdict() for name, values in self.insurance.items()},
            "cards": self.cards,
            **self.switches,
        }

    @staticmethod
    def from_json(data: object) -> "RuleSet":
        """Read stored or recorded rules, filling gaps from ORIGINAL. Raises ValueError."""
        if data == ORIGINAL.name:
            return ORIGINAL
        if data == TOURNAMENT.name:
            return TOURNAMENT
        given = _table(data, [each.name for each in fields(RuleSet)], "rules")
        name, cards = given.get("name", "house"), given.get("cards", ORIGINAL.cards)
        if not isinstance(name, str):
            raise ValueError("rules.name must be text")
        if type(cards) is not int or cards < FEWEST_CARDS:
            raise ValueError(f"rules.cards must be a whole number, {FEWEST_CARDS} or more")
        for switch in SWITCHES:
            if not isinstance(given.get(switch, False), bool):
                raise ValueError(f"rules.{switch} must be true or false")
        return RuleSet(
            name,
            _values(given.get("cargo", {}), ORIGINAL.cargo, "rules.cargo"),
            _values(given.get("insurance", {}), ORIGINAL.insurance, "rules.insurance"),
            cards,
            *(given.get(switch, False) for switch in SWITCHES),
        )


def rules_for_new_game(data: object) -> RuleSet:
    """Return the rule set of that name, or read its JSON, with six cards unless that differs.

    Raises ValueError.
    """
    if isinstance(data, RuleSet):
        return data
    if isinstance(data, dict):
        return RuleSet.from_json({"cards": STANDARD.cards, **data})
    if isinstance(data, str) and data.lstrip().startswith("{"):
        return rules_for_new_game(json.loads(data))
    for rules in BUILT_IN:
        if isinstance(data, str) and data.lower() == rules.name:
            return rules
    names = " or ".join(rules.name for rules in BUILT_IN)
    raise ValueError(f"rules must be {names}, or a rule set as a JSON object")


def _table(data: object, keys: Sequence[str], where: str) -> dict[str, Any]:
    if not isinstance(data, dict) or not set(data) <= set(keys):
        raise ValueError(f"{where} must be a table with no keys but {', '.join(keys)}")
    return data


def _values(data: object, standard: Mapping[_Name, _Values], where: str) -> dict[_Name, _Values]:
    given = _table(data, list(standard), where)
    result = {}
    for name, values in standard.items():
        changes = _table(given.get(name, {}), values._fields, f"{where}.{name}")
        if any(type(value) is not int or value < 0 for value in changes.values()):
            raise ValueError(f"{where}.{name} must hold whole numbers, 0 or more")
        result[name] = values._replace(**changes)
    return result


# What a record or a stored game means by a value that it leaves out. These can never change, and a
# new field's value here must be what the game did without it.
ORIGINAL = RuleSet(
    "standard",
    cargo={
        "grain": CargoValues(profit=2, security=2),
        "ore": CargoValues(profit=3, security=1),
        "medicine": CargoValues(profit=4, security=3),
        "cars": CargoValues(profit=4, security=1),
        "oil": CargoValues(profit=5, security=1),
        "arms": CargoValues(profit=6, security=2),
    },
    insurance={
        "none": PolicyValues(profit=0, piracy=0),
        "low": PolicyValues(profit=2, piracy=5),
        "normal": PolicyValues(profit=4, piracy=8),
        "high": PolicyValues(profit=6, piracy=11),
    },
    cards=4,
)
# For new games. At most five cards are out when the pirate chooses, so no lane can be shut.
STANDARD = replace(ORIGINAL, cards=6)
TOURNAMENT = replace(
    STANDARD, name="tournament", lowest_first=True, spare_cards=True, distinct_decoy=True
)
BUILT_IN = (STANDARD, TOURNAMENT)
