import logging
import signal
from contextlib import closing
from typing import Annotated

import typer

from pbem.cli.opening import DEFAULT_CONFIG, Config, opened

log = logging.getLogger("pbem")


def serve(
    config: Config = DEFAULT_CONFIG,
    once: Annotated[bool, typer.Option("--once", help="Make one pass and exit, for cron.")] = False,
) -> None:
    """Run the service: read the mailbox, play the moves, send the mails."""
    from pbem.service.outage import where_it_failed
    from pbem.service.passes import run_pass
    from pbem.service.scheduler import run_until_stopped

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    # Cron mails whatever is printed, so one pass speaks only of trouble.
    log.setLevel(logging.WARNING if once else logging.INFO)
    # A new database is trouble too, if there was one.
    log.getChild("store").setLevel(logging.INFO)
    service = opened(config, upgrade=True)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: service.stopping.set())
    with closing(service):
        if once:
            try:
                went_well = run_pass(service)
            except Exception as error:  # its message may hold a secret, and cron would mail it
                log.error("The pass has failed: %s", where_it_failed(error))
                went_well = False
            raise typer.Exit(not went_well)
        log.info("Serving %s.", service.settings.address)
        run_until_stopped(service)
    log.info("Stopped.")
