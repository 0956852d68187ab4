"""A fresh mail may have its command in the subject."""

from pbem.language.grammar import parse_typed
from pbem.language.reading import (
    UNDER,
)

_COMMANDS = (
    *UNDER,
    "help",
    "rules",
    "games",
    "status",
    "stop mail",
    "join club",
    "find game",
    "members",
)


def is_subject_the_command(subject: str, lines: list[str]) -> bool:
    """Return whether a fresh mail's subject is its command. A reply's subject never parses."""
    found = parse_typed(subject)
    if not found or found[0].verb not in _COMMANDS:
        return False
    verbs = {line[0].verb for line in map(parse_typed, lines) if line}
    if found[0].verb == "join club":
        return verbs <= {"name"}
    return not verbs or verbs <= UNDER.get(found[0].verb, set())
