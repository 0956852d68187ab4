"""Whether a person wants our mail."""

from pbem.gameplay import attendance, lobby
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import record_and_announce
from pbem.language.phrase import say
from pbem.store import games
from pbem.store.models import UNDER_WAY, Member, Person


def heard_from(uow: UnitOfWork, person: Person, address: str) -> None:
    """They have answered with a token, so they get our mail and know of us."""
    if address == person.address:
        for member in games.bouncing(uow.session, person.id):
            member.bounces = False
    if not person.agreed:
        person.agreed = True
        lobby.send_held_invitations(uow, person)


def resume_mail(uow: UnitOfWork, person: Person) -> None:
    if person.stopped:
        person.stopped = False
        open_games(uow, person)
        lobby.send_held_invitations(uow, person)


def open_games(uow: UnitOfWork, person: Person) -> list[GameContext]:
    """An opened game is advanced when the mail is done, and so learns who has come or gone."""
    mine = games.memberships(uow.session, person.id)
    return [uow.lock_game(stored.id) for _, stored in mine if stored.state in UNDER_WAY]


def withdraw(uow: UnitOfWork, person: Person) -> None:
    """They get no more mail, so nobody must be left waiting for them."""
    for member, stored in games.memberships(uow.session, person.id):
        game = uow.lock_game(stored.id)
        if member.moderates and not game.is_finished:
            _abdicate(game)
        is_expected = member.plays and member.state != "declined"
        if stored.state == "lobby" and is_expected and not member.moderates:
            lobby.decline(game, member)


def _abdicate(game: GameContext) -> None:
    if not find_heir(game) and not game.has_begun:
        attendance.end(game, say("Its moderator has called the game off."))


def can_be_mailed(uow: UnitOfWork, member: Member) -> bool:
    return not member.bounces and not uow.person(member).gets_no_mail


def find_heir(game: GameContext) -> bool:
    """For a moderator whom no mail reaches. Says whether anybody has taken the job."""
    heirs = [member for member in game.participants if can_be_mailed(game.uow, member)]
    if heirs:
        hand_over(game, max(heirs, key=lambda member: attendance.is_attentive(game, member)))
    return bool(heirs)


def hand_over(game: GameContext, heir: Member) -> None:
    game.moderator.moderates, heir.moderates = False, True
    for member in game.members:
        member.invited_as = None  # only whoever typed an address may see it
    record_and_announce(game, say("{name} is now the game's moderator.", name=heir.name))
