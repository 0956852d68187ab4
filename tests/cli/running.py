"""Run the `pbem` command in the test's own process."""

from typer.testing import CliRunner

from pbem.cli import app


def pbem(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), typed, catch_exceptions=False)
