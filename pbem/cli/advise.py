"""`pbem advise`"""

from functools import partial
from random import Random
from typing import Annotated

import typer

from pbem.cli.exits import fail
from pbem.cli.records import RecordFile, open_record
from pbem.render.advice import explain
from pbem.render.translator import Translator
from pbem_engine.bots import BOTS, Bot, hard, normal

Playouts = Annotated[int, typer.Option(min=1, help="The hard bot's budget for a move.")]


def advise(
    path: RecordFile,
    bot: Annotated[str, typer.Option(metavar="LEVEL", help=", ".join(BOTS))] = "normal",
    seed: Annotated[int, typer.Option(help="The same seed gives the same move.")] = 0,
    playouts: Playouts = hard.PLAYOUTS,
    why: Annotated[bool, typer.Option("--why", help="Add the normal bot's reason.")] = False,
) -> None:
    """Print a bot's move for the seat whose turn it is."""
    choose = bot_named(bot, playouts)
    if why and choose is not normal.choose:
        fail("Only the normal bot gives reasons. Leave out --why, or use --bot normal.", 2)
    _, game, _ = open_record(path)
    if game.over:
        fail(f"The game in {path} is over, so there is no move to advise.")
    view = game.view(game.seat)
    print(choose(view, Random(seed)))
    if why:
        print(Translator()(explain(normal.advise(view, Random(seed)))))


def bot_named(name: str, playouts: int) -> Bot:
    bot = BOTS.get(name.strip().lower())
    if bot is None:
        fail(f"There is no bot {name!r}. The bots are {', '.join(BOTS)}.", 2)
    return partial(hard.choose, playouts=playouts) if bot is hard.choose else bot
