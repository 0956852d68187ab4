"""A user's own bot, named as `module:function`.

Naming one runs its code, so only the command line may. Nothing below `pbem.cli` can import this.
"""

import importlib
import pkgutil
import reprlib
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from typing import cast

from pbem_engine.bots import Bot
from pbem_engine.moves import Move
from pbem_engine.view import View


class BotFailed(Exception):
    """A bot could not be loaded, or did not move. It holds only text, so a worker can send it."""


@dataclass(frozen=True)
class OwnBot:
    """Calls the function and checks its move. It holds only the name, for the workers to import."""

    name: str

    def __call__(self, view: View, rng: Random) -> Move:
        choose = load(self.name)
        try:
            with redirect_stdout(sys.stderr):  # its prints must not spoil the command's output
                move: object = choose(view, rng)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # a `sys.exit` too, which would end a worker unheard
            raise self._failed(view, f"raised {_described(error)}") from None
        if isinstance(move, Move) and move in view.legal:
            return move
        if isinstance(move, Move):
            fault = f'played "{move}", which is illegal'
        else:
            fault = f"returned {reprlib.repr(move)}, which is not a move"
        legal = ", ".join(map(str, view.legal))
        raise self._failed(view, f"{fault}. It must return an item of view.legal: {legal}")

    def _failed(self, view: View, fault: str) -> BotFailed:
        assert view.question
        when = f"in seat {view.seat}, at its {view.question.decision} in round {view.table.round}"
        return BotFailed(f"The bot {self.name}, {when}, {fault}.")


@cache
def load(name: str) -> Bot:
    """Import the function, looking in the current directory first. Raises BotFailed."""
    module, _, function = name.partition(":")
    is_file = module.endswith(".py")
    if is_file or not all(part.isidentifier() for part in f"{module}.{function}".split(".")):
        raise BotFailed(f"{name!r} is not module:function. For mybot.py, write mybot:choose.")
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.insert(0, here)
    importlib.invalidate_caches()
    try:
        with redirect_stdout(sys.stderr):
            found = pkgutil.resolve_name(name)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise BotFailed(f"Cannot import the bot {name}: {_described(error)}.") from None
    if not callable(found):
        raise BotFailed(f"The bot {name} is not a function.")
    return cast(Bot, found)


def _described(error: BaseException) -> str:
    """Return the error, and the last line that ran in the first file of the user's to be called."""
    text = f"{type(error).__name__}: {error}".rstrip(": .")
    loaders = (__file__, pkgutil.__file__, importlib.__file__, "<frozen")
    frames = traceback.extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(loaders)]
    if not theirs:
        return text
    last = [frame for frame in theirs if frame.filename == theirs[0].filename][-1]
    return f"{text} ({Path(last.filename).name}, line {last.lineno})"
