import pytest

from pbem.club import roster
from pbem.store import people
from tests.club import NAMES


@pytest.fixture
def club_of(make_club):
    """Returns a function that gives a club with that many `members`. Ann, the first, organises."""

    def make(size, club=(), **settings):
        table = {"name": "Gdynia Pirates", "organisers": ["ann@players.test"], **dict(club)}
        made = make_club(club=table, **settings)
        made.people += [made.player(f"Sailor{n}") for n in range(len(NAMES), size)]
        made.members = made.people[:size]
        with made.service.transaction() as uow:
            for player in made.members:
                person = people.find_or_add(uow.session, player.address)
                person.approached = person.agreed = True
                roster.admit(uow, person, player.name)
        return made

    return make
