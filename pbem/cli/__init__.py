"""The `pbem` command. A module for each subcommand.

Each imports the service only when it runs, so that those which need none start at once.
"""

import io
import sys

import typer

from pbem.cli import (
    admin,
    advise,
    backup,
    demo,
    doctor,
    health,
    init,
    read_mail,
    replay,
    serve,
    simulate,
    verify,
)

app = typer.Typer(
    help="Operacja Atalanta, played by email.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,  # its boxes show a flag as if it took a value
    pretty_exceptions_enable=False,  # they print local variables, and so passwords
)
app.command()(demo.demo)
app.command()(init.init)
app.command()(doctor.doctor)
app.command()(serve.serve)
app.command()(admin.admin)
app.command()(health.health)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(replay.replay)
app.command()(verify.verify)
app.command()(advise.advise)
app.command()(simulate.simulate)
app.command()(read_mail.read_mail)


def main() -> None:
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    app(prog_name="pbem")
