"""Why a plan's line may not do what its writer wants."""

from pbem.language.command import Command, command_of
from pbem.language.phrase import Noun, Phrase, say
from pbem.render.letter import Seats
from pbem.render.refusals import explain
from pbem_engine.plans import checks
from pbem_engine.plans.lines import PlanLine


def warning(line: PlanLine, doubt: checks.Doubt, seats: Seats) -> list[Phrase]:
    written = command_of(line, seats.names)
    if isinstance(doubt, checks.NoFallback | checks.OnlyIfForced):
        return [say("{line} may not do what you want.", line=written), explain_doubt(doubt, seats)]
    return [say("{line} can never apply.", line=written), explain_doubt(doubt, seats)]


def explain_doubt(doubt: checks.Doubt, seats: Seats) -> Phrase:
    match doubt:
        case checks.Past():
            return say("That decision is past in this round.")
        case checks.NoShipToSteer():
            return say("You are the captain of no ship that can still change lane.")
        case checks.NeverHolds():
            return say("Its condition cannot hold, or cannot be known, when that decision comes.")
        case checks.Shadowed(by):
            return say("{line} comes first, and always applies.", line=command_of(by, seats.names))
        case checks.OnlyIfForced(role):
            return say(
                "Your plan passes on the role of {role}. To play it, add {take}.",
                role=Noun(role),
                take=Command("take", {"role": role}),
            )
        case checks.NoFallback():
            return say(
                "If no line fits, you are asked, and the others can guess your secret from the"
                " wait. Add a last line for that decision that always fits."
            )
    return explain(doubt, seats)
