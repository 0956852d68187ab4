"""Where the reader stands among the players."""

from pbem.language.phrase import Noun, Phrase, say, say_n
from pbem.render.letter import Seats
from pbem_engine.pieces import TRACKS, Score
from pbem_engine.view import ONLOOKER, Table

_PLACES = (say("second"), say("third"), say("fourth"), say("fifth"), say("sixth"))


def standing(table: Table, seats: Seats) -> list[Phrase]:
    """Give the reader's place and weakest track. There is nothing to say until somebody scores."""
    if seats.reader == ONLOOKER or all(score == Score() for score in table.scores):
        return []
    tracks = [Noun(track) for track in table.scores[seats.reader].weakest]
    if len(tracks) == len(TRACKS):
        return [_place(table, seats), say("Your tracks are level.")]
    weakest = say_n(
        "Your weakest track is {tracks}.",
        "Your weakest tracks are {tracks}.",
        len(tracks),
        tracks=tracks,
    )
    return [_place(table, seats), weakest]


def _place(table: Table, seats: Seats) -> Phrase:
    others = {seat: score.standing for seat, score in enumerate(table.scores)}
    mine, best = others.pop(seats.reader), max(others.values())
    names = [seats.name(seat) for seat, theirs in others.items() if theirs == best]
    gap = abs(best[0] - mine[0])
    if mine == best:
        return say("You share the lead with {names}.", names=names)
    if mine > best:
        if gap:
            return say("You lead, {n} ahead of {names}.", n=gap, names=names)
        return say("You lead, just ahead of {names}.", names=names)
    place = _PLACES[sum(theirs > mine for theirs in others.values()) - 1]
    if gap:
        return say("You are {place}, {n} behind {names}.", place=place, n=gap, names=names)
    return say("You are {place}, just behind {names}.", place=place, names=names)
