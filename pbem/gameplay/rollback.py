"""Undoing moves. Nobody may look at a secret and then take the move back unasked."""

from pbem.gameplay import attendance, planning
from pbem.gameplay.context import GameContext
from pbem.gameplay.notifications import discard_bytes, record_and_announce
from pbem.language.phrase import Phrase, say
from pbem.store import games, tokens
from pbem.store.models import Consent, Member
from pbem_engine import events as ev

# Any other event, a new kind too, shows somebody what they could not have known.
_HARMLESS = (
    ev.RoundOpened | ev.NoFreeShip | ev.Passed | ev.Took | ev.Launched | ev.PolicyOffered
    | ev.PolicyPlaced | ev.CardLaid | ev.Boarded | ev.WarshipLeft | ev.Intercepted | ev.Escorted
    | ev.Seized | ev.RansomOffered | ev.RoundEnded | ev.Stranded | ev.GameEnded | ev.Loaded
    | ev.ChosePolicy | ev.ChoseCard
)  # fmt: skip


def has_shown(game: GameContext, since: int) -> bool:
    """Whether the moves after that many have shown anybody anything."""
    seats = range(len(game.seated))
    return not all(isinstance(e, _HARMLESS) for s in seats for e in game.engine.news(s, since))


def who_must_agree(game: GameContext, number: int, asker: Member | None) -> list[Member]:
    movers = {seat for seat, _ in game.engine.moves[number - 1 :]}
    if asker and movers == {asker.seat} and not has_shown(game, number - 1):
        return []
    people = (m for m in game.present if m.seat is not None and m is not asker)
    return [member for member in people if not attendance.has_left(game.uow, member)]


def pending(game: GameContext) -> list[Consent]:
    consents = tokens.consents_in(game.uow.session, game.stored.id)
    return [consent for consent in consents if consent.matter == "rollback"]


def review(game: GameContext) -> None:
    """A request lapses with its time, or when a new secret is out that nobody has agreed to."""
    request = game.stored.rollback
    if not request:
        return
    if game.stored.state == "paused":
        call_off(game, say("The game is paused, so no move is undone."))
    elif game.stored.wake_at and game.stored.wake_at <= game.uow.now:
        call_off(game, say("Not everybody has agreed in time, so no move is undone."))
    elif has_shown(game, request["made"]):
        call_off(game, say("The game has moved on, so no move is undone."))


def call_off(game: GameContext, news: Phrase) -> None:
    close_request(game)
    record_and_announce(game, news)


def close_request(game: GameContext) -> None:
    game.stored.rollback = None
    if game.stored.state == "running":  # or else it is the end of a pause
        game.stored.wake_at = None
    for consent in pending(game):
        consent.open = False


def undo(game: GameContext, number: int) -> None:
    uow, kept = game.uow, number - 1
    close_request(game)
    plans = [planning.plan_of(game, member).next_round() for member in game.present]
    game.roll_back(kept)
    game.stored.ask_move, game.round_ended = number, False
    tokens.void(uow.session, [member.id for member in game.members])
    for act in games.acts(uow.session, game.stored.id):
        act.after_moves = min(act.after_moves, kept)
    for member, plan in zip(game.present, plans, strict=True):
        planning.keep(game, member, plan)
        member.asked_round = member.advised_round = 0
        member.told = member.told and min(member.told, kept)
        discard_bytes(uow, member)
    record_and_announce(
        game,
        say("Move {number} and all after it are undone.", number=number),
        say("Earlier mails can no longer be answered, and plans for the round are dropped."),
    )
