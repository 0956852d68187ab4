"""`relive`: a finished game's story, with every secret of play shown."""

from pbem.commands.effects import Effects, Refused, report
from pbem.commands.registry import command
from pbem.commands.request import Request
from pbem.language.command import Command
from pbem.language.phrase import say
from pbem.store.models import FINISHED


@command(
    "relive",
    who="member",
    when=FINISHED,
    help=say("{it} tells the whole game, with every card face up."),
)
def relive(request: Request, typed: Command) -> Effects:
    if not request.game.has_begun:
        raise Refused(say("That game never began, so there is nothing to tell."))
    return [report(say("The whole story"), relive=[])]
