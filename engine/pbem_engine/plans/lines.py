"""What a plan is made of: `MOVE [or MOVE…] [if CONDITION [and CONDITION]]`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pbem_engine.pieces import Decision, Role
from pbem_engine.view import Question

# What a line is for: a role (its offer), any other decision, or whatever no other line covers.
Topic = Role | Decision | Literal["rest"]

NEGOTIATIONS = ("ransom", "release")
# The picks that come with taking a role.
PICKS: dict[Role, tuple[Decision, ...]] = {
    "shipowner": ("load", "policy"),
    "insurer": ("insure",),
    "captain": ("sail",),
    "officer": ("patrol",),
    "reporter": ("board", "report"),
    "pirate": ("raid",),
    "negotiator": (),
}
# In the order in which they come in a round.
TOPICS: tuple[Topic, ...] = (
    "shipowner", "load", "insurer", "insure", "policy", "captain", "sail", "steer",
    "officer", "patrol", "reporter", "board", "report", "pirate", "raid", "negotiator",
    "ransom", "release", "rest",
)  # fmt: skip


class Pick(NamedTuple):
    """Narrows the legal moves.

    | kind | value | for |
    |---|---|---|
    | `auto`, `ask`, `random` | | any |
    | `take`, `pass` | | a role, rest |
    | `accept`, `refuse`; `from` | ; a level | policy, release |
    | `cargo`; `drawn`; `best` | a cargo; 1 to 3; profit or security | load |
    | `level` | a level | insure, ransom |
    | `vessel` | a colour, warship, new or mine | board |
    | `lane`; `route` | a lane; gulf or africa | any card |
    | `hide` | a lane | sail |
    | `hold` | | steer, patrol |
    | `missing` | most or least | any card but sail |
    | `ship` | a colour, new or mine | patrol, report, raid |
    | `truth`, `lie` | | report |
    | `report`; `avoid` | ; report or mine | raid |
    """

    kind: str
    value: str = ""


class Condition(NamedTuple):
    """`subject relation value`.

    | subject | relation | value |
    |---|---|---|
    | a role | `=`, `!=` | a seat's number, or me |
    | `held` (a ship is), `patrolling` (the warship is) | `=`, `!=` | |
    | `cargo` | `=`, `!=` | a cargo |
    | `profit`, `security` (of the cargo) | any | a number |
    | `level` (of the token in question) | any | a level |
    """

    subject: str
    relation: str = "="
    value: str = ""

    @property
    def is_secret(self) -> bool:
        return self.subject in ("cargo", "profit", "security", "level")


# Picks that must all hold at once. A tie between the moves that are left is broken by chance.
Option = tuple[Pick, ...]


@dataclass(frozen=True, slots=True)
class PlanLine:
    topic: Topic
    options: tuple[Option, ...]  # the first that gives a legal move is played
    conditions: tuple[Condition, ...] = ()
    always: bool = False  # it outlasts its round

    @staticmethod
    def of(topic: Topic, kind: str, value: str = "", *conditions: Condition) -> "PlanLine":
        """Make a line with one pick, as in `PlanLine.of("raid", "missing", "most")`."""
        return PlanLine(topic, ((Pick(kind, value),),), conditions)

    def to_json(self) -> list[Any]:
        return [self.topic, self.options, self.conditions, self.always]

    @staticmethod
    def from_json(data: Sequence[Any]) -> "PlanLine":
        topic, options, conditions, always = data
        picks = tuple(tuple(Pick(*pick) for pick in option) for option in options)
        return PlanLine(topic, picks, tuple(Condition(*each) for each in conditions), always)

    def has(self, *kinds: str) -> bool:
        return any(pick.kind in kinds for option in self.options for pick in option)


def topic_of(question: Question) -> Topic:
    return question.role or question.decision


def role_of(topic: Topic) -> Role | None:
    """Return the role that makes this decision, if any."""
    return next((role for role, picks in PICKS.items() if topic in picks), None)
