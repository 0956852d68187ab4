"""What a mail may know of a finished game, beyond its reader's view."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pbem.language.phrase import Phrase
from pbem_engine.events import Event
from pbem_engine.view import View


class OpenMove(NamedTuple):
    """A move of a finished game, or its set-up."""

    events: Sequence[Event]  # the secret ones too
    view: View  # an onlooker's, afterwards


class StoryRound(NamedTuple):
    number: int
    paragraphs: list[list[Phrase]]
    standings: Phrase | None  # None if the game was closed in this round


class Story(NamedTuple):
    rounds: list[StoryRound]
    outcome: Phrase
    moves: Sequence[OpenMove]  # to draw the animation from


@dataclass(frozen=True)
class Ending:
    seat_changes: Sequence[Phrase]  # who left, and which seats no person finished
    may_rematch: bool
    story: Story | None = None  # only in the answer to `relive`
