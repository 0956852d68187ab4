"""`pbem health`"""

import json
from contextlib import closing
from dataclasses import asdict, fields
from typing import Annotated, Any

import typer

from pbem.cli.opening import DEFAULT_CONFIG, Config

_OVER_BUDGET = "The sending budget is used up, so mail waits. See [limits] in the settings."


def health(
    config: Config = DEFAULT_CONFIG,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Say whether mail is flowing. Exits 1 if it is not."""
    from pbem.gameplay.health import Health, check
    from pbem.render.translator import Translator
    from pbem.service.budget import sendable
    from pbem.service.opening import open_service
    from pbem.settings import SettingsError, load_settings
    from pbem.store.database import DatabaseTrouble

    report: dict[str, Any]
    try:
        service = open_service(load_settings(config), make=False, upgrade=False)
        with closing(service), service.transaction() as uow:
            found = check(uow)
            problems = list(map(Translator(), found.problems))
            if problems and found.unsent and sendable(uow) in ("questions only", "nothing"):
                problems.append(_OVER_BUDGET)
        report = asdict(found) | {"problems": problems}
    except (SettingsError, DatabaseTrouble) as trouble:
        report = {field.name: None for field in fields(Health)} | {"problems": [str(trouble)]}
    if as_json:
        print(json.dumps({"ok": not report["problems"], **report}, default=lambda t: t.isoformat()))
    else:
        print("\n".join(report["problems"]) or "All is well.")
    raise typer.Exit(bool(report["problems"]))
