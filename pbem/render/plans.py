"""A plan in words: what each line means, what is amiss, and what it has played."""

from collections.abc import Iterator, Sequence

from pbem.language.answers import line_of
from pbem.language.command import Command, command_for, command_of
from pbem.language.phrase import Blank, Noun, Phrase, say, say_n
from pbem.render.letter import PlayedFor, Seats
from pbem.render.refusals import explain
from pbem_engine.pieces import ROLES, Role
from pbem_engine.plans import checks
from pbem_engine.plans.conditions import levels_that_fit
from pbem_engine.plans.lines import PICKS, TOPICS, Condition, Pick, PlanLine, Topic
from pbem_engine.plans.plan import Plan
from pbem_engine.view import View


def _example(*lines: PlanLine) -> list[Command]:
    return [command_of(line) for line in lines]


PLAN_HELP = (
    say("A plan is your secret orders for the round, one a line. A later mail replaces the lines"
        " for the same decision."),
    say("Name the roles that you want, as in {lines}, or do not want, as in {line}.",
        lines=_example(PlanLine.of("pirate", "take"), PlanLine.of("officer", "take")),
        line=command_of(PlanLine.of("captain", "pass"))),
    say("Say how to play them, as in {lines:or}.",
        lines=_example(PlanLine.of("load", "best", "profit"), PlanLine.of("sail", "route", "gulf"),
                       PlanLine.of("patrol", "missing", "most"),
                       PlanLine.of("raid", "route", "gulf"), PlanLine.of("report", "lie"),
                       PlanLine.of("release", "from", "normal"))),
    say("A line is judged when its decision comes, so it can look ahead: {lines}.",
        lines=_example(PlanLine.of("insure", "level", "high", Condition("profit", ">=", "5")),
                       PlanLine.of("pirate", "take", "", Condition("held")))),
    say("{passes} passes the other offers, {auto} leaves the rest to the advisor, and {ask} has you"
        " asked.",
        passes=command_of(PlanLine.of("rest", "pass")),
        auto=command_of(PlanLine.of("rest", "auto")), ask=command_of(PlanLine.of("rest", "ask"))),
    say("A line such as {line} holds in every round.",
        line=command_of(PlanLine("policy", ((Pick("accept"),),), always=True))),
)  # fmt: skip


def read_back(plan: Plan, view: View, seats: Seats) -> Iterator[list[Phrase]]:
    """Explain each line that can still apply, in the round's order, then what is implied."""
    lines = (line for topic in TOPICS for line in plan.written_for(topic))
    to_come = [line for line in lines if line.always or not checks.obstacle(line, view)]
    for command, sentences in in_words(to_come, seats):
        yield [say("{line}:", line=command), *sentences]
    yield from ([sentence] for sentence in _implied(plan, view))


def in_words(lines: Sequence[PlanLine], seats: Seats) -> list[tuple[Command, list[Phrase]]]:
    """Pair each line with its meaning. The roles to take come first, in one line."""
    takes = [x for x in lines if x.topic in ROLES and x == PlanLine.of(x.topic, "take")]
    takes = [x for x in takes if [y for y in lines if y.topic == x.topic] == [x]]
    if len(takes) < 2:
        return [(command_of(line, seats.names), meaning(line, seats)) for line in lines]
    together = Command("line", lines=tuple(takes)), [say("You take these roles if they reach you.")]
    return [together, *in_words([line for line in lines if line not in takes], seats)]


def _implied(plan: Plan, view: View) -> Iterator[Phrase]:
    open_roles: list[Role] = [r for r in ROLES if not checks.obstacle(PlanLine.of(r, "take"), view)]
    if not plan.whole or plan.written_for("rest"):
        if not any(line.has("auto") for line in plan.written_for("rest")):
            yield say("You are asked about whatever your plan does not cover.")
        return
    unsaid = [role for role in open_roles if not plan.written_for(role)]
    if taken := [Noun(role) for role in unsaid if plan.wants(role)]:
        yield say(
            "Since you say how to play {roles|it|them}, you take the {roles|role|roles} of"
            " {roles}.",
            roles=taken,
        )
    if passed := [Noun(role) for role in unsaid if not plan.wants(role)]:
        yield say(
            "You pass on {roles}. If {roles|it|one} is forced on you, the advisor plays it.",
            roles=passed,
        )
    if taken and passed and not any(map(plan.written_for, ROLES)):
        yield say(
            "To keep all the roles that a round's mail gives you, write {ok} above your lines.",
            ok=Command("ok"),
        )
    wanted = [role for role in open_roles if plan.wants(role)]
    if asked := [Noun(r) for r in wanted if not all(map(plan.written_for, PICKS[r]))]:
        yield say("As {roles:or}, you are asked for your choice when it comes.", roles=asked)
    if len(wanted) * 2 < len(open_roles) - 1:
        yield say("Points come only from roles: whoever passes on most of them loses.")


def meaning(line: PlanLine, seats: Seats) -> list[Phrase]:
    sentences = []
    for at, option in enumerate(line.options):
        if at:
            sentences.append(say("If that cannot be done, the next choice counts."))
        sentences += [_pick(line.topic, pick) for pick in option]
    sentences += [_condition(condition, seats) for condition in line.conditions]
    return sentences + ([say("This holds in every round.")] if line.always else [])


def _pick(topic: Topic, pick: Pick) -> Phrase:
    kind, value = pick
    if found := _IN_TOPIC.get((topic, value or kind)) or _ANYWHERE.get(pick):
        return found
    match kind:
        case "take":
            return say("You take the role of {role}, if it reaches you.", role=Noun(topic))
        case "pass":
            return say("You pass on the role of {role}.", role=Noun(topic))
        case "from" if topic == "policy":
            return say(
                "You accept {token} or better, and refuse less.", token=Noun(f"policy {value}")
            )
        case "from":
            token = Noun(f"ransom {'low' if value == 'none' else value}")
            return say("You accept {token} or better, and refuse less.", token=token)
        case "cargo":
            return say("You load {cargo}, if you draw it.", cargo=Noun(value))
        case "drawn":
            return say("You load token number {n} of those that you draw.", n=value)
        case "best":
            return say("You load the cargo with the most {track}.", track=Noun(value))
        case "level" if topic == "insure" or value == "none":
            return say("You offer {token}.", token=Noun(f"policy {value}"))
        case "level":
            return say("You offer {token}.", token=Noun(f"ransom {value}"))
        case "vessel":
            return say("You board {vessel}.", vessel=Noun(value))
        case "ship":
            return say("You pick the lane of {ship}, as far as you know it.", ship=Noun(value))
        case "hide":
            return say("You hide {lane} as the unknown course.", lane=value)
    return say("You pick {lane}.", lane=value)


# By the topic, and the pick's value or else its kind.
_IN_TOPIC: dict[tuple[str, str], Phrase] = {
    ("rest", "take"): say("You take every other role that reaches you."),
    ("rest", "pass"): say("You pass on every other role."),
    ("rest", "auto"): say("The advisor makes your other choices, except ransoms."),
    ("rest", "ask"): say("You are asked about everything else."),
    ("rest", "random"): say("Chance makes your other choices, except ransoms."),
    ("policy", "accept"): say("You accept the insurer's policy."),
    ("policy", "refuse"): say("You refuse the insurer's policy."),
    ("release", "accept"): say("You take the ransom."),
    ("release", "refuse"): say("You refuse the ransom."),
    ("sail", "gulf"): say("You sail through the Gulf: quicker, but twice in danger."),
    ("sail", "africa"): say("You sail round Africa: slower, but only once in danger."),
}
_ANYWHERE: dict[tuple[str, str], Phrase] = {
    ("auto", ""): say("The advisor decides, from what you know then."),
    ("ask", ""): say("You are asked when it comes."),
    ("random", ""): say("Chance decides."),
    ("vessel", "new"): say("You board this round's new ship."),
    ("vessel", "mine"): say("You board a ship of yours that is in danger."),
    ("route", "gulf"): say("You pick any lane of the Gulf."),
    ("route", "africa"): say("You pick any lane round Africa."),
    ("hold", ""): say("You hold your course."),
    ("missing", "most"): say(
        "You pick the lane with most cards missing: a vessel is likely there."
    ),
    ("missing", "least"): say("You pick the lane that looks emptiest, by the deck."),
    ("ship", "new"): say("You pick the lane of the new ship, if you have seen its card."),
    ("ship", "mine"): say("You pick the lane of a ship of yours, as far as you know it."),
    ("truth", ""): say("You report the card that you have seen."),
    ("lie", ""): say("You report a different lane from the one that you have seen."),
    ("report", ""): say("You trust the report, and raid its lane."),
    ("avoid", "report"): say("You stay off the reported lane."),
    ("avoid", "mine"): say("You stay off the lanes of your own ships."),
}  # fmt: skip


def _condition(condition: Condition, seats: Seats) -> Phrase:
    subject, relation, value = condition
    wanted = relation == "="
    if subject in ROLES:
        role = Noun(subject)
        if value == "me":
            if wanted:
                return say("This applies only if you are the {role}.", role=role)
            return say("This applies only if you are not the {role}.", role=role)
        name = seats.name(int(value))
        if wanted:
            return say("This applies only if {name} is the {role}.", name=name, role=role)
        return say("This applies only if {name} is not the {role}.", name=name, role=role)
    if subject == "held":
        if wanted:
            return say("This applies only if a ship is held.")
        return say("This applies only if no ship is held.")
    if subject == "patrolling":
        if wanted:
            return say("This applies only if the warship will be in the pirate zone.")
        return say("This applies only if the warship is leaving the pirate zone.")
    if subject == "level":
        levels: list[Blank] = [Command("pick", {"level": x}) for x in levels_that_fit(condition)]
        if levels:
            return say("This applies only if the token is {levels:or}.", levels=levels)
        return say("No token is like that.")
    if subject == "cargo":
        if wanted:
            return say("This applies only if the cargo is {cargo}.", cargo=Noun(value))
        return say("This applies only if the cargo is not {cargo}.", cargo=Noun(value))
    sign = {">=": "≥", "<=": "≤", "!=": "≠"}.get(relation, relation)
    return say(
        "This applies only if the cargo's {track} is {sign} {n}.",
        track=Noun(subject),
        sign=sign,
        n=value,
    )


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


def played(reasons: Sequence[PlayedFor], seats: Seats) -> Iterator[list[Phrase]]:
    """Say what the plan played: plain moves in one sentence, the others with their reasons."""
    implied = [r for r in reasons if r.is_implied and not r.advice]
    reasons = [r for r in reasons if r not in implied]
    as_written = [r for r in reasons if r.line == line_of(r.move) and not r.skipped]
    by_rest = [
        r for r in reasons if r.line and r.line.topic == "rest" and not (r.advice or r.skipped)
    ]
    if as_written:
        yield [say("As your plan said: {moves}.", moves=[command_for(r.move) for r in as_written])]
    yield from _gaps_filled([reason.line for reason in implied if reason.line])
    for line in dict.fromkeys(reason.line for reason in by_rest if reason.line):
        moves = [command_for(reason.move) for reason in by_rest if reason.line == line]
        yield [say("{line} gave {moves}.", line=command_of(line, seats.names), moves=moves)]
    for reason in reasons:
        if reason not in as_written and reason not in by_rest:
            yield list(_reason(reason, seats))


def _gaps_filled(lines: Sequence[PlanLine]) -> Iterator[list[Phrase]]:
    if taken := [Noun(line.topic) for line in lines if line.has("take")]:
        yield [say("Your plan said how to play it, so you took the role of {roles}.", roles=taken)]
    if passed := [Noun(line.topic) for line in lines if line.has("pass")]:
        yield [say("You passed on {roles}, since no line of your plan applied.", roles=passed)]


def _reason(reason: PlayedFor, seats: Seats) -> Iterator[Phrase]:
    move = command_for(reason.move)
    if reason.advice:
        yield say("The advisor played {move}.", move=move)
        yield reason.advice
        return
    assert reason.line
    yield say("{line} gave {moves}.", line=command_of(reason.line, seats.names), moves=[move])
    if reason.line.conditions:
        yield say("Its condition held.")
    if reason.skipped:
        yield say_n(
            "The line before it did not apply.",
            "The {n} lines before it did not apply.",
            reason.skipped,
        )
