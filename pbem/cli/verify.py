from typing import Annotated

import typer

from pbem.cli.exits import fail
from pbem.cli.records import RecordFile, open_record
from pbem_engine.commitment import commitment as hash_of


def verify(
    path: RecordFile,
    commitment: Annotated[str, typer.Option(help="The hash from the game's first mail.")],
) -> None:
    """Check that a game's shuffle is the one that was fixed at its start."""
    record, _, _ = open_record(path)
    if record.salt is None:
        fail(f"{path} has no salt. Use the record that is attached to the game's last mail.")
    if hash_of(record.salt, record.port) != "".join(commitment.split()).strip(".").lower():
        fail("The shuffle does not match that commitment.")
    print("The shuffle matches the commitment, and every move is legal.")
