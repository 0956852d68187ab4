"""Filling the table."""

from pbem.commands.acts import enact
from pbem.commands.invitations import addresses_in, guests, send_invitations
from pbem.commands.registry import LOBBY, command
from pbem.commands.request import Refused, Request
from pbem.language.command import Command
from pbem.language.phrase import say, say_n
from pbem.mail.incoming import Correspondent
from pbem.store import people
from pbem.store.models import Member
from pbem.gameplay import lobby, names
from pbem.gameplay.context import Sitting
from pbem.gameplay.notifications import keep_act
from pbem_engine.pieces import PLAYERS


@command(
    "invite",
    who="moderator",
    when=LOBBY,
    help=say("{it} invites one more.", it=Command("invite", {"addresses": "kim@example.org"})),
)
def invite(request: Request, typed: Command) -> None:
    sitting, desk = request.sitting, request.desk
    named = [people.by_address(desk.session, each.address) for each in addresses_in(desk, typed)]
    bounced = [m for m in sitting.members if m.bounces and m.state in ("declined", "gone")]
    again = [member for member in bounced if member.person_id and desk.person(member) in named]
    listed = [desk.person(member).address for member in sitting.members if member.person_id]
    new = guests(desk, typed, listed)
    if not new and not again:
        raise Refused(say("They have been invited already, and can still answer that mail."))
    _check_room(lobby.expected(sitting) + len(new) + len(again))
    for member in again:
        others = [m.name for m in sitting.members if m is not member and m.state != "gone"]
        member.state, member.name = "listed", names.person_name(member.name, "", others)
    members = [*again, *(_instead_of_unreached(sitting, guest) for guest in new)]
    send_invitations(request, sitting, members)
    keep_act(
        sitting, say("{name} invites {names}.", name=request.actor, names=[m.name for m in members])
    )
    request.answer.changed = True


def _instead_of_unreached(sitting: Sitting, guest: Correspondent) -> Member:
    """A new address is most likely a mistyped one put right, so it frees that name."""
    name = names.person_name(guest.name, guest.address, ())
    lobby.leave_out(*sorted(lobby.unreached(sitting), key=lambda m: m.name != name)[:1])
    return lobby.add_person(sitting, guest)


@command(
    "bots",
    who="moderator",
    when=LOBBY,
    help=say("{it} sets the number of bots.", it=Command("bots", {"number": "2"})),
)
def set_bots(request: Request, typed: Command) -> None:
    sitting = request.sitting
    wanted, present = int(typed["number"]), len(lobby.bots(sitting))
    # At a table that is short of players, no more than it has can only mean "that many more".
    if lobby.expected(sitting) < PLAYERS[0] and 0 < wanted <= present:
        wanted += present
    _check_room(lobby.expected(sitting) - present + wanted)
    lobby.set_bots(sitting, wanted, typed.get("strength") or lobby.DEFAULT_BOT)
    lobby.leave_out(*lobby.unreached(sitting)[: max(wanted - present, 0)])
    request.answer.changed |= wanted != present
    sitting.may_begin = True
    keep_act(sitting, say("{name} sets the number of bots to {n}.", name=request.actor, n=wanted))
    if not lobby.is_complete(sitting) and not request.reading.has("start"):
        note = say_n("The game has {n} bot.", "The game has {n} bots.", wanted)
        pages = {"list": list(lobby.roll_call(sitting))}
        request.answer.tell("receipt", note, note, *lobby.next_steps(sitting), pages=pages)


@command(
    "start",
    who="moderator",
    when=LOBBY,
    help=say("{it} begins with those who have joined.", it=Command("start")),
)
def start(request: Request, typed: Command) -> None:
    sitting = request.sitting
    if (short := PLAYERS[0] - len(lobby.joined(sitting))) > 0:
        bots = Command("bots", {"number": str(len(lobby.bots(sitting)) + short)})
        raise Refused(
            say("A game needs four players who have joined."),
            *lobby.roll_call(sitting),
            say("To begin now, reply with {bots} and then {start}.", bots=bots, start=typed),
        )
    enact(request, say("{name} starts the game.", name=request.actor))
    lobby.begin(sitting)


def _check_room(players: int) -> None:
    if players > PLAYERS[-1]:
        raise Refused(say("That would make {players} players, and the most is 6.", players=players))
