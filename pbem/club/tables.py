"""Starts the club's games."""

from collections.abc import Sequence
from datetime import timedelta

from pbem.club import roster
from pbem.club.models import ClubTable
from pbem.gameplay import lobby, proposals
from pbem.gameplay.advance import advance
from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.mail.incoming import Correspondent
from pbem.store.database import add, find
from pbem.store.models import Person
from pbem_engine.ruleset import RuleSet


def start_table(
    uow: UnitOfWork,
    people: Sequence[Person | None],
    bots: int,
    title: str,
    length: int,
    deadline: timedelta | None,
    rules: RuleSet,
    moderator: Person,
) -> GameContext:
    """Begin a game at once, with no invitation, and ask its first questions.

    `people` are in seat order, where None is a bot, and `bots` more sit after them. `length` is
    the port's size. A moderator who has no seat is on call: mailed only if the table needs them.
    """

    def named(person: Person) -> Correspondent:
        return Correspondent(person.address, roster.name_of(uow, person))

    club, seats = roster.settings(uow), [*people, *[None] * bots]
    players = [person for person in seats if person]
    plays = any(person.id == moderator.id for person in players)
    proposal = proposals.Proposal(
        named(moderator),
        club.language,
        title,
        [named(person) for person in players if person.id != moderator.id],
        bots=len(seats) - len(players),
        timezone=club.timezone,
        deadline=deadline,
        length=length,
        creator_plays=plays,
        rules=rules,
    )
    game = proposals.propose(uow, proposal)
    add(uow.session, ClubTable(game_id=game.stored.id))
    for member in game.members:
        member.state, member.invited_as = "joined", None  # no moderator has typed an address
    game.moderator.on_call = not plays
    by_person, spare = {m.person_id: m for m in game.members}, iter(lobby.bots(game))
    lobby.begin(game, [by_person[person.id] if person else next(spare) for person in seats])
    advance(game)
    return game


def is_club_table(game: GameContext) -> bool:
    return find(game.uow.session, ClubTable, game.stored.id) is not None
