"""Where a seat's tracks are heading, and so what a point on each is worth to it."""

from collections.abc import Mapping, Sequence
from functools import cache
from math import exp, log, sqrt
from typing import NamedTuple

from pbem_engine.pieces import ROLES, TOKENS_DRAWN, Cargo, Colour, Decision, Level
from pbem_engine.ruleset import CargoValues, RuleSet
from pbem_engine.view import ShipView, Table, View

# Roughly what is usual between normal bots. All of these figures were tuned by self-play.
SEIZED_A_VOYAGE = 0.22  # a ship that moves into the pirate zone
SEIZED_IN_ALL = 0.35  # a ship, on its whole way
ESCORTS = 0.6  # in a round
ESCORTS_A_VOYAGE = 0.3  # for a ship that moves into the pirate zone
OWNER_KEEPS = 0.35  # of the cargo's profit
INSURER_KEEPS = 0.1  # of the highest policy's
IN_TURN = 0.8  # a role goes to the active player

# By how many points a forecast may be out: at the very end, and for each root of a round to come.
LAST_MARGIN = 1.5
MARGIN_A_ROUND = 0.8
BOLDNESS = 2.0  # only one seat wins, so a gain raises its chance by more than a loss lowers it

# Where the lowest chooses first, whoever falls behind on a track gets more of its roles.
HALF_CAUGHT_UP = 12  # the rounds in which a gap to the table's mean halves
LOSS_FELT = 0.5  # the part of a loss that those roles do not make up for

_STEEPEST = 30.0  # keeps exp() in range, whatever a rule set's values are

_LIKELY_POLICY: Level = "normal"  # where it is unseen
# The place in ROLES of the next role to be offered. After a negotiation it is the first.
_ROLE_AFTER: dict[Decision, int] = {
    "load": 1, "insure": 2, "policy": 2, "sail": 3, "steer": 3,
    "patrol": 4, "board": 5, "report": 5, "raid": 6,
}  # fmt: skip


class Outlook(NamedTuple):
    """A seat's likely final score."""

    profit: float
    security: float
    piracy: float
    margin: float  # of error: by how many points each may be out

    def standing(self, profit: float = 0, security: float = 0, piracy: float = 0) -> float:
        """Return a soft minimum of the three tracks, with these points added."""
        a, b, c = self.profit + profit, self.security + security, self.piracy + piracy
        low, margin = min(a, b, c), self.margin
        near = exp((low - a) / margin) + exp((low - b) / margin) + exp((low - c) / margin)
        return low - margin * log(near)

    def worth(self, profit: float = 0, security: float = 0, piracy: float = 0) -> float:
        return self.standing(profit, security, piracy) - self.standing()

    def odds_gain(self, profit: float = 0, security: float = 0, piracy: float = 0) -> float:
        """Return by what share these points raise the seat's odds of winning."""
        lead = BOLDNESS * self.worth(profit, security, piracy) / self.margin
        return exp(min(lead, _STEEPEST)) - 1

    @property
    def spare_security(self) -> float:
        """How far security lies above the weaker of the other tracks, in margins of error."""
        return (self.security - min(self.profit, self.piracy)) / self.margin


class Stake(NamedTuple):
    """What a seat gains if a ship arrives, and the profit that it loses if the ship is ransomed."""

    profit: float
    security: float
    loss: float


def launches_left(table: Table) -> int:
    if table.closing:
        return 0
    return max(0, min(table.port - TOKENS_DRAWN + 1, table.round_limit - table.round + 1))


def cargo_values(rules: RuleSet, cargo: Cargo | None) -> tuple[float, float]:
    """Return the cargo's profit and security, or the means if the cargo is unseen."""
    if cargo:
        return rules.cargo[cargo]
    return _means(*rules.cargo.values())


@cache
def _means(*cargoes: CargoValues) -> tuple[float, float]:
    profits, securities = zip(*cargoes, strict=True)
    return sum(profits) / len(profits), sum(securities) / len(securities)


def loss_felt(rules: RuleSet) -> float:
    """Return how much of a lost point stays lost."""
    return LOSS_FELT if rules.lowest_first else 1


def outlook_of(view: View) -> Outlook:
    return forecast(view.table, view.seat, view.secrets.cargo, _policies(view))


def stake_in(ship: ShipView, view: View, policy: Level | None = None) -> Stake:
    """Return the seat's stake with that token on the ship, or with the one that it expects."""
    policy = policy or _policies(view).get(ship.colour, _LIKELY_POLICY)
    return _stake(ship, view.seat, view.table.rules, view.secrets.cargo.get(ship.colour), policy)


def _policies(view: View) -> dict[Colour, Level]:
    """Return the token believed to be on each ship. An insurer assumes it was accepted."""
    return {**view.secrets.handed, **view.secrets.policy}


def _stake(ship: ShipView, seat: int, rules: RuleSet, cargo: Cargo | None, policy: Level) -> Stake:
    profit, security = cargo_values(rules, cargo)
    freight = profit * (ship.crew["shipowner"] == seat)
    premium = rules.insurance[policy].profit * (ship.crew.get("insurer") == seat)
    loss = freight if policy == "none" else premium
    return Stake(freight + premium, security * (ship.crew.get("captain") == seat), loss)


def forecast(
    table: Table,
    seat: int,
    cargoes: Mapping[Colour, Cargo],
    policies: Mapping[Colour, Level],
    seized_a_voyage: float = SEIZED_A_VOYAGE,
) -> Outlook:
    """Estimate the final score from the points so far, the ships at sea and the roles to come."""
    rules, launches = table.rules, launches_left(table)
    usual_profit, usual_security = cargo_values(rules, None)
    owner, insurer, captain, officer, reporter, pirate, negotiator = _turns_to_come(
        table, seat, launches
    )
    profit, security, piracy = _score_after_catching_up(table, seat, launches)
    profit += owner * usual_profit * OWNER_KEEPS
    profit += insurer * rules.insurance["high"].profit * INSURER_KEEPS
    security += captain * (usual_security * (1 - SEIZED_IN_ALL) + ESCORTS)
    security += (officer + reporter) * ESCORTS + negotiator * usual_security * SEIZED_IN_ALL
    piracy += pirate * SEIZED_IN_ALL * rules.insurance["low"].piracy
    for ship in table.ships:
        if seat in ship.crew.values():
            risk = 1 if ship.held else seized_a_voyage * ship.exposed
            policy = policies.get(ship.colour, _LIKELY_POLICY)
            stake = _stake(ship, seat, rules, cargoes.get(ship.colour), policy)
            profit += stake.profit * (1 - risk) - stake.loss * risk
            security += stake.security * (1 - risk)
            security += ESCORTS_A_VOYAGE * (ship.exposed and ship.crew.get("captain") == seat)
    return Outlook(profit, security, piracy, LAST_MARGIN + MARGIN_A_ROUND * sqrt(launches))


def _score_after_catching_up(table: Table, seat: int, launches: int) -> Sequence[float]:
    """Return the seat's score, drawn towards the table's mean if the lowest chooses first."""
    score = table.scores[seat]
    if not table.rules.lowest_first:
        return score
    pull = launches / (launches + HALF_CAUGHT_UP)
    keep, share = 1 - pull, pull / table.players
    profit, security, piracy = map(sum, zip(*table.scores, strict=True))
    return (
        keep * score.profit + share * profit,
        keep * score.security + share * security,
        keep * score.piracy + share * piracy,
    )


def _turns_to_come(table: Table, seat: int, launches: int) -> tuple[float, ...]:
    """Estimate how often the seat will play each role: by the rotation, or else an equal share."""
    place, in_turn = (seat - table.active) % table.players, IN_TURN
    if table.rules.lowest_first:
        place, in_turn = 0, 0
    return _turns(place, table.players, next_role_of(table), launches, in_turn)


def next_role_of(table: Table) -> int:
    """Return the index in `ROLES` of the role that is on offer, or will be next."""
    question = table.question
    if question is None:
        return 0
    if question.role:
        return ROLES.index(question.role)
    return _ROLE_AFTER.get(question.decision, 0)


@cache
def _turns(
    place: int, players: int, next_role: int, launches: int, in_turn: float
) -> tuple[float, ...]:
    """Estimate how often the seat `place` left of the active one will play each role."""
    offers = launches * len(ROLES) + (-next_role) % len(ROLES)
    turns = [0.0] * len(ROLES)
    for number in range(offers):
        mine = number % players == place
        turns[(next_role + number) % len(ROLES)] += in_turn * mine + (1 - in_turn) / players
    return tuple(turns)
