"""What happens in a game. Each event names its audience, and nobody else is shown it."""

from dataclasses import dataclass
from typing import Literal

from pbem_engine.pieces import Cargo, Colour, Lane, Level, Place, Points, Role, Score, Vessel


class Public:
    __slots__ = ()
    audience: None = None  # everybody


@dataclass(frozen=True, slots=True)
class Secret:
    audience: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class RoundOpened(Public):
    round: int
    closing: bool


@dataclass(frozen=True, slots=True)
class NoFreeShip(Public):
    """Shipowner, insurer and captain are left out of this round."""


@dataclass(frozen=True, slots=True)
class Passed(Public):
    seat: int
    role: Role


@dataclass(frozen=True, slots=True)
class Took(Public):
    seat: int
    role: Role
    how: Literal["freely", "forced", "sole"]


@dataclass(frozen=True, slots=True)
class Launched(Public):
    seat: int
    ship: Colour


@dataclass(frozen=True, slots=True)
class PolicyOffered(Public):
    seat: int
    ship: Colour


@dataclass(frozen=True, slots=True)
class PolicyPlaced(Public):
    seat: int
    ship: Colour


@dataclass(frozen=True, slots=True)
class CardLaid(Public):
    seat: int
    place: Place


@dataclass(frozen=True, slots=True)
class Boarded(Public):
    seat: int
    vessel: Vessel


@dataclass(frozen=True, slots=True)
class Moved(Public):
    """A vessel moved in the voyage. This reveals its card, if it had one."""

    vessel: Vessel | Literal["boat"]
    lane: Lane
    field: int


@dataclass(frozen=True, slots=True)
class WarshipLeft(Public):
    decoy: Lane


@dataclass(frozen=True, slots=True)
class Arrived(Public):
    ship: Colour
    cargo: Cargo
    policy: Level
    points: tuple[Points, ...]


@dataclass(frozen=True, slots=True)
class Intercepted(Public):
    lane: Lane
    points: tuple[Points, ...]


@dataclass(frozen=True, slots=True)
class Escorted(Public):
    ship: Colour
    lane: Lane
    points: tuple[Points, ...]


@dataclass(frozen=True, slots=True)
class Seized(Public):
    ship: Colour
    lane: Lane


@dataclass(frozen=True, slots=True)
class RansomOffered(Public):
    seat: int
    ship: Colour


@dataclass(frozen=True, slots=True)
class RansomRefused(Public):
    seat: int
    ship: Colour
    points: tuple[Points, ...]


@dataclass(frozen=True, slots=True)
class Ransomed(Public):
    seat: int
    ship: Colour
    ransom: Level
    cargo: Cargo
    policy: Level
    points: tuple[Points, ...]


@dataclass(frozen=True, slots=True)
class RoundEnded(Public):
    round: int
    scores: tuple[Score, ...]


@dataclass(frozen=True, slots=True)
class Stranded(Public):
    """A ship was still held when the game ended."""

    ship: Colour


@dataclass(frozen=True, slots=True)
class GameEnded(Public):
    winners: tuple[int, ...]
    cause: Literal["port", "round limit"]


@dataclass(frozen=True, slots=True)
class Drew(Secret):
    tokens: tuple[Cargo, ...]


@dataclass(frozen=True, slots=True)
class Loaded(Secret):
    ship: Colour
    cargo: Cargo


@dataclass(frozen=True, slots=True)
class SawCargo(Secret):
    ship: Colour
    cargo: Cargo


@dataclass(frozen=True, slots=True)
class HandedPolicy(Secret):
    ship: Colour
    level: Level


@dataclass(frozen=True, slots=True)
class ChosePolicy(Secret):
    ship: Colour
    accepted: bool
    level: Level  # the token now on the ship


@dataclass(frozen=True, slots=True)
class SawPolicy(Secret):
    ship: Colour
    level: Level


@dataclass(frozen=True, slots=True)
class SawDeck(Secret):
    counts: tuple[int, ...]  # in the order of LANES


@dataclass(frozen=True, slots=True)
class ChoseCard(Secret):
    place: Place
    lane: Lane


@dataclass(frozen=True, slots=True)
class SawCard(Secret):
    place: Place
    lane: Lane


@dataclass(frozen=True, slots=True)
class HandedRansom(Secret):
    ship: Colour
    level: Level


Event = (
    RoundOpened | NoFreeShip | Passed | Took | Launched | PolicyOffered | PolicyPlaced | CardLaid
    | Boarded | Moved | WarshipLeft | Arrived | Intercepted | Escorted | Seized | RansomOffered
    | RansomRefused | Ransomed | RoundEnded | Stranded | GameEnded
    | Drew | Loaded | SawCargo | HandedPolicy | ChosePolicy | SawPolicy | SawDeck | ChoseCard
    | SawCard | HandedRansom
)  # fmt: skip
Events = list[Event]
