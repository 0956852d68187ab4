"""Where a package above the game can add to it. Each is a list of functions, called in order."""

from collections.abc import Callable
from datetime import timedelta

from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.language.phrase import Phrase
from pbem.store.models import Consent, Person

# Whether somebody who is in no game is still no stranger.
KNOWS: list[Callable[[UnitOfWork, str], bool]] = []
# What a stranger is told about getting in.
HOW_TO_JOIN: list[Callable[[UnitOfWork], list[Phrase]]] = []
# Whether somebody whom the settings do not list may start games.
MAY_CREATE: list[Callable[[UnitOfWork, Person], bool]] = []
# Whether somebody who is no admin may give commands as `game ID …`.
MAY_NAME_GAMES: list[Callable[[UnitOfWork, Person], bool]] = []
# What to call whoever gives such a command in that game, if not "The admin".
OUTSIDER: list[Callable[[GameContext], Phrase | None]] = []
# After the service was down, or could not send, for that long.
ON_TIME_LOST: list[Callable[[UnitOfWork, timedelta], None]] = []
# After the clock has been set back, so that stored times may lie too far ahead.
ON_CLOCK_SET_BACK: list[Callable[[UnitOfWork], None]] = []
# At the first start on a backup, with the ids of those whose mail is lost. It returns whom it told.
ON_RESTORE: list[Callable[[UnitOfWork, set[int]], set[int]]] = []
# When the mail that asks for a consent has been given up.
ON_UNDELIVERABLE: list[Callable[[UnitOfWork, Consent], None]] = []
# Before a person is erased.
ON_FORGET: list[Callable[[UnitOfWork, Person], None]] = []
# Before all that is the first person's becomes the second's.
ON_MERGE: list[Callable[[UnitOfWork, Person, Person], None]] = []
