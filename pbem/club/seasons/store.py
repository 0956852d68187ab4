"""The queries about seasons."""

from datetime import datetime

from sqlmodel import col, func, select

from pbem.club.models import ClubMember
from pbem.club.seasons.models import LIVE, Entrant, Season, SeasonTable
from pbem.gameplay.context import UnitOfWork
from pbem.store.models import (
    FINISHED,
    Consent,
    LoggedMail,
    Person,
    QueuedMail,
    StoredGame,
    StoredNotification,
)

INVITATION = "season"  # the matter of its consent


def live(uow: UnitOfWork) -> Season | None:
    """Lock and return the season that is inviting or playing. There is one at most."""
    query = select(Season).where(col(Season.state).in_(LIVE))
    return uow.session.exec(query.with_for_update()).first()


def latest(uow: UnitOfWork) -> Season | None:
    """Return the newest season that has begun."""
    query = select(Season).where(Season.stage > 0).order_by(col(Season.id).desc())
    return uow.session.exec(query.limit(1)).first()


def run_by(uow: UnitOfWork, person: Person) -> list[Season]:
    return list(uow.session.exec(select(Season).where(Season.organiser_id == person.id)))


def entrant(uow: UnitOfWork, season: Season, person_id: int) -> Entrant | None:
    return uow.session.get(Entrant, (season.id, person_id))


def entries(uow: UnitOfWork, person: Person) -> list[Entrant]:
    return list(uow.session.exec(select(Entrant).where(Entrant.person_id == person.id)))


def entrants(uow: UnitOfWork, season: Season) -> list[tuple[Entrant, Person, ClubMember | None]]:
    query = select(Entrant, Person, ClubMember).select_from(Entrant).join(Person)
    query = query.outerjoin(ClubMember).where(Entrant.season_id == season.id)
    return list(uow.session.exec(query.order_by(col(Person.id))))


def count(uow: UnitOfWork, season: Season, state: str) -> int:
    query = select(func.count()).where(Entrant.season_id == season.id, Entrant.state == state)
    return uow.session.exec(query).one()


def uninvited(uow: UnitOfWork, season: Season) -> list[Person]:
    invited = select(Entrant.person_id).where(Entrant.season_id == season.id)
    query = select(Person).join(ClubMember).where(ClubMember.state == "member")
    return list(uow.session.exec(query.where(col(Person.id).not_in(invited))))


def has_newcomers(uow: UnitOfWork, since: datetime) -> bool:
    """Return whether anybody who was invited to the club since then has yet to answer."""
    query = select(ClubMember).where(ClubMember.state == "invited", ClubMember.since >= since)
    return uow.session.exec(query.limit(1)).first() is not None


def invitations_out_at(uow: UnitOfWork, season: Season) -> datetime:
    """Return when the last invitation left, or the present if one has not been tried yet.

    Those to later members do not count, or each newcomer would put the start off.
    """
    mails = select(StoredNotification.id).join(Consent).where(Consent.matter == INVITATION)
    mails = mails.where(
        StoredNotification.kind == "invitation", StoredNotification.created_at == season.created_at
    )
    untried = select(QueuedMail.id).where(col(QueuedMail.id).in_(mails), QueuedMail.tries == 0)
    if uow.session.exec(untried.limit(1)).first():
        return uow.now
    sent = select(func.max(LoggedMail.sent_at)).where(col(LoggedMail.id).in_(mails))
    return uow.session.exec(sent).one() or season.created_at


def tables(uow: UnitOfWork, season: Season) -> dict[str, int]:
    """Return the stage of each of the season's games."""
    query = select(SeasonTable.game_id, SeasonTable.stage).where(SeasonTable.season_id == season.id)
    return dict(uow.session.exec(query).all())


def unfinished(uow: UnitOfWork, season: Season) -> list[str]:
    query = select(StoredGame.id).join(SeasonTable).where(SeasonTable.season_id == season.id)
    return list(uow.session.exec(query.where(col(StoredGame.state).not_in(FINISHED))))


def consents(uow: UnitOfWork, matter: str) -> list[Consent]:
    return list(uow.session.exec(select(Consent).where(Consent.matter == matter)))
