"""A round's tip on whom to write to, and how."""

from collections.abc import Sequence

from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.render.letter import Seats
from pbem.render.order import offers_ahead
from pbem_engine.events import Took
from pbem_engine.pieces import Role
from pbem_engine.view import View


def deal_tip(
    roles: Sequence[Role], view: View, seats: Seats, listeners: Sequence[int]
) -> list[Phrase]:
    """Show how to talk: to the player whose role meets the reader's, or at first to anybody."""
    if listeners and view.table.round == 1:
        return [say(
            "To make a deal, write {tell}, or {everybody} to all.",
            tell=_whisper_to(seats.name(listeners[0])), everybody=Command("say", {"text": "…"}),
        )]  # fmt: skip
    holders = {event.role: event.seat for event in view.this_round if isinstance(event, Took)}
    holders |= {role: order[0] for role, order in offers_ahead(view.table).items()}
    ship = view.table.ship_with(view.seat, "captain")
    sails = "captain" in roles or bool(ship and ship.exposed)
    patrols = not view.table.warship_leaving

    def whisper(role: Role) -> Command | None:
        return _whisper_to(seats.name(holders[role])) if holders.get(role) in listeners else None

    if sails and patrols and (tell := whisper("officer")):
        return [say("To ask the officer for an escort, write {tell}.", tell=tell)]
    if "pirate" in roles and (tell := whisper("negotiator")):
        return [say("To name your price to the negotiator, write {tell}.", tell=tell)]
    if (sails or "reporter" in roles) and (tell := whisper("pirate")):
        return [say("To bargain with the pirate, write {tell}.", tell=tell)]
    return []


def _whisper_to(name: str) -> Command:
    return Command("tell", {"text": f"{name}: …"})
