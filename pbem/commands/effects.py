"""What a command returns: the list of what has happened, for its caller to act on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from pbem.gameplay import contact, lobby
from pbem.gameplay.advance import advance
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import Notification, Shows
from pbem.language.command import Command
from pbem.language.phrase import Blank, Phrase
from pbem.render.history import HistoryEvent
from pbem.render.letter import Kind
from pbem.store.models import Member, Person

_Kind = TypeVar("_Kind")
_SEVERITY: tuple[Kind, ...] = ("receipt", "report", "error")


class Refused(Exception):
    """The writer's mistake: why, and what to write instead.

    Raising it undoes all that the command has changed. Returning it keeps the changes.
    """

    def __init__(self, *reasons: Phrase) -> None:
        super().__init__()
        self.reasons = reasons


@dataclass(frozen=True)
class Reply:
    """A part of the one answer that the writer gets."""

    kind: Kind
    headline: Phrase
    notes: Sequence[Phrase] = ()
    pages: Mapping[str, Blank] = field(default_factory=dict)
    shows: Shows | None = None
    about: Member | None = None  # if it belongs to another game than the token's


@dataclass(frozen=True)
class SeparateMail:
    """A further mail that the writer has asked for: a request for consent, or a question."""

    to: Member | Person
    notification: Notification


@dataclass(frozen=True)
class Remark:
    """Something to tell the writer that is not worth a mail of its own."""

    note: Phrase


@dataclass(frozen=True)
class Played:
    move: Command


@dataclass(frozen=True)
class Progress:
    """Something that the game waited for has been answered, which can happen only once."""


@dataclass(frozen=True)
class GameChanged:
    game: GameContext
    may_begin: bool = False  # a seat has been filled, so a complete lobby begins


@dataclass(frozen=True)
class PersonChanged:
    """A person has come or gone, which matters to each of their games."""

    person: Person


@dataclass(frozen=True)
class Forgotten:
    """The writer is to be erased, once their games have gone on without them."""


Effect = (
    Reply
    | SeparateMail
    | Remark
    | Played
    | Progress
    | GameChanged
    | PersonChanged
    | Forgotten
    | HistoryEvent
    | Refused
)
Effects = Sequence[Effect]


def receipt(headline: Phrase, *notes: Phrase, **pages: Blank) -> Reply:
    return Reply("receipt", headline, notes, pages)


def report(headline: Phrase, *notes: Phrase, **pages: Blank) -> Reply:
    return Reply("report", headline, notes, pages)


def only(kind: type[_Kind], effects: Effects) -> list[_Kind]:
    return [effect for effect in effects if isinstance(effect, kind)]


def has_changes(effects: Effects) -> bool:
    return any(isinstance(effect, GameChanged | PersonChanged) for effect in effects)


def has_progress(effects: Effects) -> bool:
    return any(isinstance(effect, Played | Progress) for effect in effects)


def answer(effects: Effects) -> Reply | None:
    """Join the replies and remarks into one reply, under the headline of the most severe."""
    if not (replies := only(Reply, effects)):
        return None
    notes = [note for reply in replies for note in reply.notes]
    notes += [remark.note for remark in only(Remark, effects)]
    pages = {page: lines for reply in replies for page, lines in reply.pages.items()}
    asked_for = (reply.pages.get("list") for reply in replies if reply.kind == "report")
    if len(lists := [each for each in asked_for if isinstance(each, list)]) > 1:  # a shared page
        pages["list"] = [line for lines in lists for line in lines]
    return replace(
        max(replies, key=lambda reply: _SEVERITY.index(reply.kind)),
        notes=[note for at, note in enumerate(notes) if note not in notes[:at]],
        pages=pages,
        shows=next((reply.shows for reply in replies if reply.shows), None),
        about=next((reply.about for reply in replies if reply.about), None),
    )


def advance_games(uow: UnitOfWork, effects: Effects) -> None:
    """Advance the games that the effects name, and those of the people whom they name."""
    games = [changed.game for changed in only(GameChanged, effects)]
    for changed in only(PersonChanged, effects):
        games += [game for game, _ in contact.games_under_way(uow, changed.person)]
    for game in dict.fromkeys(games):
        is_ready = game.stored.state == "lobby" and lobby.is_complete(game)
        if is_ready and GameChanged(game, may_begin=True) in effects:
            with game.faults_as_broken():
                lobby.begin(game)
        advance(game)
