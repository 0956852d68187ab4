"""`rules` and `help`."""

from pbem.commands import registry
from pbem.commands.effects import Effects, report
from pbem.commands.registry import command
from pbem.commands.request import Request
from pbem.language.command import Command
from pbem.language.phrase import Blank, say
from pbem.render.plans import PLAN_HELP


@command("rules", who="anyone", help=say("{it} explains the game."))
def rules(request: Request, typed: Command) -> Effects:
    return [report(say("The rules"), rules=[])]


@command("help", who="anyone", help=say("{it} sends this list."))
def show_help(request: Request, typed: Command) -> Effects:
    usable = list(registry.usable(request))
    headings = [say("Your commands"), say("As moderator"), say("As admin")]
    headings += [each.heading for each in usable]
    groups = [
        (heading, [each.help for each in usable if each.heading == heading])
        for at, heading in enumerate(headings)
        if heading not in headings[:at]
    ]
    notes = say(
        "When it is your turn, you get a mail that lists the answers. Short ones do: {short:or}.",
        short=[Command("take"), Command("pass"), Command("yes"), Command("pick", {"lane": "G2"})],
    )
    ok = say("To a round's mail, {ok} is answer enough: it plays the ready plan.", ok=Command("ok"))
    if request.membership and request.game.has_begun:
        groups.append((say("Plans"), list(PLAN_HELP)))
    lines: list[Blank] = [
        (title, [line for line in group if line]) for title, group in groups if group
    ]
    about = {} if request.membership or request.from_shell else {"minute": ()}
    for_players = [] if request.from_shell else [ok, notes]
    return [report(say("What you can write"), *for_players, **about, help=lines)]
