"""The final mail's look back: the weakest tracks by round, and how much bluffing there was."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pbem.language.phrase import Phrase, say, say_n
from pbem.render.letter import Seats
from pbem_engine import events as ev
from pbem_engine.events import Event
from pbem_engine.view import View


class Debrief(NamedTuple):
    progress: list[list[Phrase]]
    bluffs: Phrase


def debrief(view: View, log: Sequence[Event], seats: Seats) -> Debrief:
    return Debrief(list(_progress(view, seats)), _bluffs(log))


def _progress(view: View, seats: Seats) -> Iterator[list[Phrase]]:
    ends = [event.scores for event in view.seen if isinstance(event, ev.RoundEnded)]
    for seat in range(view.table.players):
        points = ", ".join(str(min(scores[seat])) for scores in (*ends[:-1], view.table.scores))
        points = points.replace("-", "−")
        yield [say("{name}: {points}.", name=seats.marked(seat), points=points)]


def _bluffs(log: Sequence[Event]) -> Phrase:
    lies, seen = 0, None
    for event in log:
        match event:
            case ev.Boarded():
                seen = None
            case ev.SawCard() if event.place != "report":
                seen = event.lane
            case ev.ChoseCard(place="report"):
                lies += seen not in (None, event.lane)
    if not lies:
        return say("No reporter told a lie.")
    return say_n("{n} tip was a lie. Whose?", "{n} tips were lies. Whose?", lies)
