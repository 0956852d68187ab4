"""People and their addresses."""

from sqlmodel import Session, col, update

from pbem.store.database import add, find, get
from pbem.store.models import Address, Consent, Member, Person, StoredNotification, Token


def by_id(session: Session, person_id: int) -> Person:
    return get(session, Person, person_id)


def by_address(session: Session, address: str) -> Person | None:
    found = find(session, Address, address)
    return by_id(session, found.person_id) if found else None


def find_or_add(session: Session, address: str) -> Person:
    if person := by_address(session, address):
        return person
    person = add(session, Person(address=address))
    add(session, Address(address=address, person_id=person.id))
    return person


def merge(session: Session, other: Person, into: Person) -> None:
    """Give all that is `other`'s to `into`, since they have turned out to be one person."""
    for table in (Address, Member, Consent, Token, StoredNotification):
        owner = col(table.person_id)
        session.exec(update(table).where(owner == other.id).values(person_id=into.id))
    session.delete(other)
