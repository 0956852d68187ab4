from typing import Annotated

import typer

from pbem.cli.opening import DEFAULT_CONFIG, Config, settings_in


def doctor(
    config: Config = DEFAULT_CONFIG,
    wait: Annotated[float, typer.Option(min=0, help="Seconds to wait for the test mail.")] = 60,
) -> None:
    """Try the database, IMAP, SMTP and a mail to the service itself. Exits 1 if any fails."""
    from pbem.setup.checks import check_all

    failed = False
    for finding in check_all(settings_in(config), config, wait):
        print(f"{finding.verdict:8} {finding.part:9} {finding.text}", flush=True)
        failed |= finding.verdict == "FAILED"
    print("Mend what has failed, and try again." if failed else "Ready for `pbem serve`.")
    raise typer.Exit(int(failed))
