"""Writing a settings file that is private, and known to load."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pbem.settings import Settings, SettingsError, parse_settings
from pbem.transport.private_files import write_privately

_HEAD = """\
# Atalanta by mail. Keep this file private, and try it with `pbem doctor`.
# deploy/pbem.toml in the source explains every key.
"""


def check_writable(path: Path, *, force: bool) -> None:
    with _as_settings_error(path):
        if path.exists() and not path.is_file():
            raise SettingsError(f"{path} is not a file. Give --config a file's name.")
        if os.path.lexists(path) and not force:
            raise SettingsError(f"{path} is already there. Add --force to replace it.")
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


def write_settings(path: Path, values: dict[str, Any], *, force: bool) -> Settings:
    text = _HEAD + _lines(values)
    for name, table in values.items():
        if isinstance(table, dict) and table:
            text += f"\n[{name}]\n{_lines(table)}"
    try:
        text.encode()
        settings = parse_settings(text, path)
    except UnicodeEncodeError:
        raise SettingsError("Nothing is written: an answer is not UTF-8 text.") from None
    except SettingsError as error:
        reason = str(error).removeprefix(f"{path} needs mending:")
        raise SettingsError(f"Nothing is written: {reason}") from None
    check_writable(path, force=force)  # again: the questions have taken time
    with _as_settings_error(path):
        write_privately(path, text)
    return settings


def _lines(values: dict[str, Any]) -> str:
    # JSON's strings, numbers and lists are TOML's too, but for the one control that it lets by.
    return "".join(
        f"{key} = {json.dumps(value, ensure_ascii=False, default=str)}\n"
        for key, value in values.items()
        if value is not None and not isinstance(value, dict)
    ).replace("\x7f", "\\u007f")


@contextmanager
def _as_settings_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = "a part of that path is a file" if isinstance(error, FileExistsError) else ""
        raise SettingsError(f"Cannot write {path}: {reason or error.strerror}.") from None
