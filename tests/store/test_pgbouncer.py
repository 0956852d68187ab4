from contextlib import closing

import pytest

from pbem.store.opening import connect
from tests.club import Club
from tests.servers.pgbouncer import PgBouncer


@pytest.fixture
def pooled(postgres):
    if reason := PgBouncer.why_missing():
        pytest.skip(reason)
    with closing(PgBouncer(postgres.port)) as pooler:
        yield postgres.new_database().replace(f":{postgres.port}/", f":{pooler.port}/")


def test_a_game_is_played_through_pgbouncer_with_one_reader(pooled):
    with closing(Club(None, database=pooled)) as club, closing(connect(pooled)) as other:
        assert club.start().play("pass").moves == ["pass shipowner"]
        with other.alone("fetch") as is_reader:
            assert not is_reader
        with club.service.database.engine.connect() as connection:
            assert connection.exec_driver_sql("SHOW tcp_keepalives_idle").scalar() == "30"
