"""The player whom a typed name means."""

from collections.abc import Sequence

from pbem.commands.effects import Refused
from pbem.language.naming import fitting
from pbem.language.phrase import say
from pbem.language.plain import plain
from pbem.store.models import Member

_QUOTED_LENGTH = 40


def member_named(typed: str, members: Sequence[Member]) -> Member:
    names = [member.name for member in members]
    found = fitting(typed, names)
    if len(found) == 1:
        return members[found[0]]
    typed = plain(typed, _QUOTED_LENGTH)
    if found:
        meant = [names[at] for at in found]
        raise Refused(
            say("“{name}” could be {names:or}. Write the name in full.", name=typed, names=meant)
        )
    raise Refused(
        say(
            "Nobody here is called “{name}”. The {names|only player is|players are} {names}.",
            name=typed,
            names=names,
        )
    )
