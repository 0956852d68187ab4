"""Once the game is over: who bluffed, who sailed uninsured, and which tips were true."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pbem.language.phrase import Noun, Phrase, say, say_n
from pbem.render.letter import Seats
from pbem_engine import events as ev
from pbem_engine.events import Event
from pbem_engine.pieces import Lane, Level, Place, Role
from pbem_engine.view import View


class Debrief(NamedTuple):
    progress: list[list[Phrase]]
    revealed: list[tuple[Phrase, list[list[Phrase]]]]


@dataclass
class _Round:
    number: int
    roles: dict[Role, int] = field(default_factory=dict)
    cards: dict[Place, Lane] = field(default_factory=dict)
    seen: Lane | None = None  # by the reporter, on the vessel boarded
    offered: Level | None = None
    placed: ev.ChosePolicy | None = None
    refused: list[ev.HandedRansom] = field(default_factory=list)


def debrief(view: View, log: Sequence[Event], seats: Seats) -> Debrief:
    rounds = _rounds(log)
    sections = [
        (say("Who bluffed"), [*_liars(rounds, seats), *_refused_ransoms(rounds, seats)]),
        (say("The reporters' tips"), [_tip(each, seats) for each in rounds]),
        (
            say("Who sailed uninsured"),
            list(_uninsured(rounds, seats)) or [[say("Every ship had a policy.")]],
        ),
    ]
    return Debrief(
        list(_progress(view, seats)), [(title, lines) for title, lines in sections if lines]
    )


def _rounds(log: Sequence[Event]) -> list[_Round]:
    rounds: list[_Round] = []
    for event in log:
        match event:
            case ev.RoundOpened():
                rounds.append(_Round(event.round))
            case ev.Took():
                rounds[-1].roles[event.role] = event.seat
            case ev.ChoseCard():
                rounds[-1].cards[event.place] = event.lane
            case ev.SawCard() if event.place != "report":
                rounds[-1].seen = event.lane
            case ev.HandedPolicy():
                rounds[-1].offered = event.level
            case ev.ChosePolicy():
                rounds[-1].placed = event
            case ev.HandedRansom():
                rounds[-1].refused.append(event)
            case ev.Ransomed():
                rounds[-1].refused.pop()
    return rounds


def _progress(view: View, seats: Seats) -> Iterator[list[Phrase]]:
    ends = [event.scores for event in view.seen if isinstance(event, ev.RoundEnded)]
    for seat in range(view.table.players):
        points = ", ".join(str(min(scores[seat])) for scores in (*ends[:-1], view.table.scores))
        points = points.replace("-", "−")
        yield [say("{name}: {points}.", name=seats.marked(seat), points=points)]


def _liars(rounds: list[_Round], seats: Seats) -> Iterator[list[Phrase]]:
    lies = [each for each in rounds if each.seen and each.seen != each.cards["report"]]
    if not lies:
        yield [say("No reporter told a lie.")]
    for seat, count in Counter(each.roles["reporter"] for each in lies).most_common():
        yield [
            say_n(
                "{name} told {n} lie as reporter.",
                "{name} told {n} lies as reporter.",
                count,
                name=seats.marked(seat),
            )
        ]


def _refused_ransoms(rounds: list[_Round], seats: Seats) -> Iterator[list[Phrase]]:
    for each in rounds:
        for offer in each.refused:
            yield [
                say(
                    "In round {round}, {name} turned down {ransom}.",
                    round=each.number,
                    name=seats.marked(each.roles["pirate"]),
                    ransom=Noun(f"ransom {offer.level}"),
                )
            ]


def _tip(each: _Round, seats: Seats) -> list[Phrase]:
    lane, name = each.cards["report"], seats.marked(each.roles["reporter"])
    told = say("In round {round}, {name} reported {lane}.", round=each.number, name=name, lane=lane)
    if each.seen is None:
        verdict = say("It was a guess.")
    elif each.seen == lane:
        verdict = say("It was true.")
    else:
        verdict = say("It was a lie: the card was {lane}.", lane=each.seen)
    return [
        told,
        verdict,
        *([say("The pirate followed it.")] if each.cards["boat"] == lane else []),
    ]


def _uninsured(rounds: list[_Round], seats: Seats) -> Iterator[list[Phrase]]:
    for each in rounds:
        if not each.placed or each.placed.level != "none":
            continue
        ship, name = Noun(each.placed.ship), seats.marked(each.roles["shipowner"])
        sailed = say(
            "In round {round}, {name} sent out {ship}.", round=each.number, name=name, ship=ship
        )
        if each.offered == "none":
            yield [sailed, say("No policy was offered.")]
        else:
            yield [
                sailed,
                say(
                    "The insurer never knew that {policy} had been refused.",
                    policy=Noun(f"policy {each.offered}"),
                ),
            ]
