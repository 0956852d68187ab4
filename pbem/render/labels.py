"""The words on a move's button."""

from pbem.language.phrase import Noun, Phrase, say
from pbem_engine import moves
from pbem_engine.moves import Move
from pbem_engine.pieces import ROUTE, Lane
from pbem_engine.view import View

POLICY_LABELS = {
    "none": say("No policy"),
    "low": say("Low policy"),
    "normal": say("Normal policy"),
    "high": say("High policy"),
}

_RANSOM_LABELS = {
    "low": say("Low ransom"),
    "normal": say("Normal ransom"),
    "high": say("High ransom"),
}


def move_label(move: Move, view: View) -> Phrase:
    match move:
        case moves.Take():
            return say("Take it")
        case moves.Pass():
            return say("Pass")
        case moves.Load(cargo):
            return say("Load {cargo}", cargo=Noun(cargo))
        case moves.Insure(level):
            return POLICY_LABELS[level]
        case moves.Policy(accept) | moves.Release(accept):
            return say("Accept") if accept else say("Refuse")
        case moves.Steer(lane):
            ship = view.table.ship_with(view.seat, "captain")
            return steer_label(lane, ship.lane if ship else None)
        case moves.Patrol(lane):
            return say("Patrol {lane}", lane=lane)
        case moves.Board(vessel):
            return say("{vessel}", vessel=Noun(vessel))
        case moves.Report(lane):
            return say("Report {lane}", lane=lane)
        case moves.Ransom(level):
            return _RANSOM_LABELS[level]
    assert isinstance(move, moves.Raid)
    return say("Raid {lane}", lane=move.lane)


def lane_label(lane: Lane) -> Phrase:
    if ROUTE[lane] == "gulf":
        return say("Through the Gulf, {lane}", lane=lane)
    return say("Round Africa, {lane}", lane=lane)


def steer_label(lane: Lane, present: Lane | None) -> Phrase:
    if lane == present:
        return say("Stay on {lane}", lane=lane)
    return say("Slip away to {lane}", lane=lane)
