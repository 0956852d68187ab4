"""The facts of this position that lie behind the advisor's hint."""

from collections.abc import Iterator, Sequence

from pbem.language.phrase import Noun, Phrase, say
from pbem.render import deck
from pbem.render.picks import picks_for
from pbem.render.rounds import coming_roles
from pbem_engine import moves
from pbem_engine.bots.deck import ships_in_danger
from pbem_engine.bots.guesses import raid_chances
from pbem_engine.moves import Move
from pbem_engine.pieces import EARNS, TRACKS, Lane, Role, Track
from pbem_engine.plans.lines import PlanLine
from pbem_engine.view import View


def for_move(move: Move, view: View) -> Iterator[Phrase]:
    rules = view.table.rules
    match move:
        case moves.Take(role) | moves.Pass(role):
            yield _standing(EARNS[role], view)
        case moves.Load(cargo):
            yield _gain(rules.cargo[cargo].profit, "profit", view)
        case moves.Insure(level):
            yield _gain(rules.insurance[level].profit, "profit", view)
            yield _escort(view)
        case moves.Policy():
            yield _standing("profit", view)
        case moves.Sail() | moves.Steer() | moves.Board():
            yield _escort(view)
        case moves.Raid(lane):
            yield from _raid_odds(lane, view)
        case moves.Ransom():
            yield _standing("security", view)
        case moves.Release(accept=True) if view.secrets.ransom:
            yield _gain(rules.insurance[view.secrets.ransom].piracy, "piracy", view)
        case moves.Release():
            yield _standing("profit", view)
    if isinstance(move, moves.OneCard) and (missing := deck.count(view, move.lane)):
        yield say("{first} {second}", first=say("{line}:", line=move.lane), second=missing[0])


def for_round(view: View, ready: Sequence[PlanLine]) -> Iterator[Phrase]:
    """Say what the roles to come do for the reader's tracks, and what bears on their picks."""
    roles = coming_roles(view, ready)
    for track in TRACKS:
        if earning := [Noun(role) for role in roles if EARNS[role] == track]:
            yield say("As {roles} you play for {track}.", roles=earning, track=Noun(track))
            yield _standing(track, view)
    if not any(EARNS[role] in view.score.weakest for role in roles):
        track = view.score.weakest[0]
        helpful: list[Role] = [role for role in EARNS if EARNS[role] == track]
        yield _standing(track, view)
        yield say("To add to it, you need to be {roles:or}.", roles=list(map(Noun, helpful)))
    topics = {pick.topic for pick in picks_for(roles, view)}
    if topics & {"sail", "steer", "insure"}:
        yield _escort(view)
    if "report" in topics and not view.table.warship_leaving:
        yield say("You score if the pirate runs into the warship, so make its lane sound tempting.")


def _raid_odds(lane: Lane, view: View) -> Iterator[Phrase]:
    odds = raid_chances(view)[lane]
    chances = zip(
        (*ships_in_danger(view.table), "warship"),
        (odds.new, odds.steered, odds.warship),
        strict=True,
    )
    each = [
        say("{n}% for {vessel}", n=round(100 * chance), vessel=Noun(vessel))
        for vessel, chance in chances
        if vessel
    ]
    yield say("Going by the deck, a raid on {lane} has odds of {odds}.", lane=lane, odds=each)


def _standing(track: Track, view: View) -> Phrase:
    points, name = view.score[TRACKS.index(track)], Noun(track)
    if track in view.score.weakest:
        return say("You have {n} {track}, and no track of yours is weaker.", n=points, track=name)
    return say(
        "You have {n} {track}, which is {lead} above your weakest track.",
        n=points, track=name, lead=points - min(view.score),
    )  # fmt: skip


def _gain(points: int, track: Track, view: View) -> Phrase:
    now = view.score[TRACKS.index(track)]
    if not points:
        return _standing(track, view)
    return say(
        "It can take your {track} from {now} to {then}.",
        track=Noun(track), now=now, then=now + points,
    )  # fmt: skip


def _escort(view: View) -> Phrase:
    if view.table.warship_leaving:
        return say("The warship is leaving, so no ship has an escort in this round.")
    if lane := view.table.warship:
        return say("The warship is on {lane}, and can escort only in the Gulf.", lane=lane)
    return say("The warship sets out in this round, and can escort on any lane.")
