from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.opening import DEFAULT_CONFIG, Config, plain_errors, settings_in


def backup(
    target: Annotated[Path, typer.Argument(help="The file to write.")],
    config: Config = DEFAULT_CONFIG,
    force: Annotated[bool, typer.Option("--force", help="Replace an earlier backup.")] = False,
) -> None:
    """Copy the database to a file, while the service runs."""
    from pbem.store.backup import back_up
    from pbem.store.opening import connect, require_made

    with plain_errors(), closing(connect(settings_in(config).database)) as database:
        require_made(database)
        back_up(database, target, overwrite=force)
    print(f"The backup is in {target}. It holds every secret: keep it private.")


def restore(
    source: Annotated[Path, typer.Argument(help="A file that `pbem backup` has written.")],
    config: Config = DEFAULT_CONFIG,
) -> None:
    """Fill an empty database from a backup."""
    from pbem.store import backup as backups
    from pbem.store.opening import connect

    with plain_errors(), closing(connect(settings_in(config).database)) as database:
        backups.restore(source, database)
    print("Restored. At its next start the service tells the players where their games stand.")
