"""Undoing moves. Nobody may look at a secret and then take the move back unasked."""

from pbem.language.phrase import Phrase, say
from pbem.store import games, tokens
from pbem.store.models import Consent, Member
from pbem.gameplay import planning, attendance
from pbem.gameplay.context import Sitting
from pbem.gameplay.notifications import discard_bytes, proclaim
from pbem_engine import events as ev

# Any other event, a new kind too, shows somebody what they could not have known.
_HARMLESS = (
    ev.RoundOpened | ev.NoFreeShip | ev.Passed | ev.Took | ev.Launched | ev.PolicyOffered
    | ev.PolicyPlaced | ev.CardLaid | ev.Boarded | ev.WarshipLeft | ev.Intercepted | ev.Escorted
    | ev.Seized | ev.RansomOffered | ev.RoundEnded | ev.Stranded | ev.GameEnded | ev.Loaded
    | ev.ChosePolicy | ev.ChoseCard
)  # fmt: skip


def has_shown(sitting: Sitting, since: int) -> bool:
    """Whether the moves after that many have shown anybody anything."""
    seats = range(len(sitting.seated))
    return not all(isinstance(e, _HARMLESS) for s in seats for e in sitting.game.news(s, since))


def who_must_agree(sitting: Sitting, number: int, asker: Member | None) -> list[Member]:
    movers = {seat for seat, _ in sitting.game.moves[number - 1 :]}
    if asker and movers == {asker.seat} and not has_shown(sitting, number - 1):
        return []
    people = (m for m in sitting.present if m.seat is not None and m is not asker)
    return [member for member in people if not attendance.has_left(sitting.desk, member)]


def pending(sitting: Sitting) -> list[Consent]:
    consents = tokens.consents_in(sitting.desk.session, sitting.stored.id)
    return [consent for consent in consents if consent.matter == "rollback"]


def review(sitting: Sitting) -> None:
    """A request lapses with its time, or when a new secret is out that nobody has agreed to."""
    request = sitting.stored.rollback
    if not request:
        return
    if sitting.stored.state == "paused":
        call_off(sitting, say("The game is paused, so no move is undone."))
    elif sitting.stored.wake_at and sitting.stored.wake_at <= sitting.desk.now:
        call_off(sitting, say("Not everybody has agreed in time, so no move is undone."))
    elif has_shown(sitting, request["made"]):
        call_off(sitting, say("The game has moved on, so no move is undone."))


def call_off(sitting: Sitting, news: Phrase) -> None:
    close_request(sitting)
    proclaim(sitting, news)


def close_request(sitting: Sitting) -> None:
    sitting.stored.rollback = None
    if sitting.stored.state == "running":  # or else it is the end of a pause
        sitting.stored.wake_at = None
    for consent in pending(sitting):
        consent.open = False


def undo(sitting: Sitting, number: int) -> None:
    desk, kept = sitting.desk, number - 1
    close_request(sitting)
    plans = [planning.plan_of(sitting, member).next_round() for member in sitting.present]
    sitting.roll_back(kept)
    sitting.stored.ask_move, sitting.round_ended = number, False
    tokens.void(desk.session, [member.id for member in sitting.members])
    for act in games.acts(desk.session, sitting.stored.id):
        act.after_moves = min(act.after_moves, kept)
    for member, plan in zip(sitting.present, plans, strict=True):
        planning.keep(sitting, member, plan)
        member.asked_round = member.advised_round = 0
        member.told = member.told and min(member.told, kept)
        discard_bytes(desk, member)
    proclaim(
        sitting,
        say("Move {number} and all after it are undone.", number=number),
        say("Earlier mails can no longer be answered, and plans for the round are dropped."),
    )
