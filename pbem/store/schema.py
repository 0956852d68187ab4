"""Which version of the tables a database has, and bringing it to another."""

from functools import cache

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from pbem.store.database import DatabaseTrouble

_MIGRATIONS = "pbem.store:migrations"


def _config() -> Config:
    config = Config()
    config.set_main_option("script_location", _MIGRATIONS)
    return config


@cache
def known_versions() -> list[str]:
    """Return the schema's revisions, newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def version_of(connection: Connection) -> str | None:
    """Return the database's revision, or None if it does not have our tables."""
    return MigrationContext.configure(connection).get_current_revision()


def check_known(version: str, name: str) -> None:
    if version not in known_versions():
        raise DatabaseTrouble(
            f"{name} was written by a newer version (schema revision {version}). Install that"
            " version again, or restore a backup from before the upgrade."
        )


def upgrade(connection: Connection, version: str) -> None:
    config = _config()
    config.attributes["connection"] = connection
    command.upgrade(config, version)
