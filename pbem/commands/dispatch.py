"""Carries out a mail's lines in order, and says what was done, what was not, and why."""

from dataclasses import replace

from pbem.commands import admin, plans, registry
from pbem.commands.consent import CONSENT_KINDS
from pbem.commands.effects import Effects, Refused, Reply, answer, has_changes, only
from pbem.commands.request import Request
from pbem.gameplay import lobby
from pbem.language import mending
from pbem.language.answers import MOVE_VERBS, NO, YES, is_yes_or_no, line_for
from pbem.language.command import Command
from pbem.language.phrase import Blank, Phrase, say
from pbem.language.plain import plain
from pbem.language.reading import ParsedLine, Reading, options_of, read
from pbem_engine.pieces import LANES

MOST_COMMANDS = 100
_QUOTED_LENGTH = 80
_MOST_QUOTED = 5
_TO_TALK = say(
    "A program reads this mail. To write to the players, begin with {it}.",
    it=Command("say", {"text": "…"}),
)


def carry_out(request: Request, trouble: Phrase | None = None) -> Effects:
    """Carry out a mail, and return its effects. `trouble` explains a mail with no command."""
    if request.token and request.token.meant and _only(request.reading, "no"):
        return [_error(request, say("Then please write what you meant."))]
    request = replace(request, reading=_as_meant(request))
    reading = request.reading
    if len(reading.commands) > MOST_COMMANDS:
        return [
            _error(request, say("A mail can hold {most} commands at most.", most=MOST_COMMANDS))
        ]
    if proof := admin.ask_for_proof(request):
        return [proof]
    options = options_of(reading) if reading.has("new game") else []
    lines = [line for line in reading.lines if line.command and line.command not in options]
    held = _held_back(request, lines)
    commands = _without_filler(request, [line for line in lines if line not in held])
    _run(request, _never_limited(commands) if request.is_over_limit else commands)
    request.effects.extend(plans.put_into_plan(request))
    request.effects.extend(_explain_unread(request, held, trouble))
    return [*request.effects, *_point_to_help(request)]


def _never_limited(commands: list[Command]) -> list[Command]:
    """Return the commands that count however many mails their writer has sent."""
    verbs = {*MOVE_VERBS, "confirm", "cancel", "join", "stop mail"}
    if len(commands) == 1:
        verbs |= {"back", "decline"}  # beside their opposites they could go on for ever
    elif any(each.verb == "stop mail" for each in commands):
        verbs.remove("join")
    return [each for each in commands if each.verb in verbs]


def _as_meant(request: Request) -> Reading:
    """Return the mail's lines, or those of the "Did you mean" that it says yes to."""
    reading, meant = request.reading, request.token and request.token.meant
    if meant and _only(reading, "yes", *([] if _answers_round(request) else ["ok"])):
        reading = read(meant)
    return reading.with_yes_as_ok() if _answers_round(request) else reading


def _only(reading: Reading, *verbs: str) -> bool:
    in_doubt = reading.doubts or reading.near_misses
    return len(reading.commands) == 1 and reading.commands[0].verb in verbs and not in_doubt


def _held_back(request: Request, lines: list[ParsedLine]) -> list[ParsedLine]:
    """Return the lines not to try: with one in doubt, those that could not be taken back."""
    reading = request.reading
    attempted = any(line.is_attempt for line in reading.lines)
    in_doubt = bool(reading.near_misses or reading.doubts or _ambiguous(request))
    # A plan passes what it does not mention, so with a line missing it is another plan.
    in_doubt = in_doubt or (attempted and _answers_round(request))
    held = [line for line in lines if line.command and line.command.verb == "new game"]
    if in_doubt:
        return held + [x for x in lines if x.command and x.command.verb in MOVE_VERBS | {"confirm"}]
    return held if attempted else []


def _answers_round(request: Request) -> bool:
    return request.replied_to is not None and request.replied_to.kind == "round"


def _ambiguous(request: Request) -> dict[str, Phrase]:
    """Return the lines that mean yes to some and no to others, with what to write instead."""
    found = {}
    for line in request.reading.lines:
        if line.is_bare_no and request.language == "pl":
            found[line.text] = say(
                "“No” means one thing in English and another in Polish. Write {yes} or {no}.",
                yes=Command("yes"), no=Command("no"),
            )  # fmt: skip
        elif line.is_pass_or_consent and _answers_round(request):
            found[line.text] = say(
                "“Pasuje” can be a yes or a pass. Write {ok} to play the ready plan, or {passes} to"
                " pass on every role.",
                ok=Command("ok"), passes=Command("pass"),
            )  # fmt: skip
    return found


def _without_filler(request: Request, lines: list[ParsedLine]) -> list[Command]:
    """Return the commands to run, without repeats or a `yes` that the next line spells out."""
    commands = [line.command for line in lines if line.command]
    meant = [_in_context(request, each) for each in commands]
    if _is_answered_in_full(request, meant):
        meant = [each for each in meant if each.verb not in ("yes", "ok", "no")]
    if len(meant) > 1 and request.membership and request.member.seat is not None:
        meant = [each for each in meant if each.verb != "name"]  # "Name: Ann" in a signature
    once = [c for at, c in enumerate(meant) if c.verb in MOVE_VERBS or c not in meant[:at]]
    # Beside `ok`, a bare `G2` is refused first, so that the ready plan is not played without it.
    unclear = [
        c for c in once if c.verb == "pick" and _answers_round(request) and not line_for(c, None)
    ]
    return sorted(once, key=lambda each: (each.verb != "name", each not in unclear))


def _is_answered_in_full(request: Request, commands: list[Command]) -> bool:
    if not request.membership or not request.game.has_begun or request.consent:
        return False
    others = [each for each in commands if each.verb not in ("yes", "ok", "no")]
    if not request.replied_to or request.game.stored.broken:
        return bool(others)
    view = request.game.view(request.member)
    lines = (line_for(each, view) for each in others if each.verb in MOVE_VERBS)
    return any(
        line and line.topic == request.replied_to.topic and not line.always for line in lines
    )


def _in_context(request: Request, typed: Command) -> Command:
    """Return what a short answer means in reply to this mail."""
    is_in_game = request.membership and request.member.state != "gone"
    if typed.verb == "status" and not is_in_game and not request.from_shell:
        return Command("games")
    if request.consent and is_yes_or_no(typed) and typed.verb not in ("take", "pass"):
        return Command("confirm" if typed.verb in YES else "cancel")
    if request.consent and CONSENT_KINDS[request.consent.matter].is_invitation:
        return {"join": Command("confirm"), "decline": Command("cancel")}.get(typed.verb, typed)
    if request.consent or not request.membership:
        return typed
    if request.member.state in lobby.UNANSWERED:
        if (typed.verb in YES and not typed.slots) or typed.verb == "confirm":
            return Command("join")
        if typed.verb in NO and not typed.slots:
            return Command("decline")
    if typed.verb == "not playing":
        return Command("decline")
    if typed.verb == "decline" and request.game.question_for(request.member):
        return Command("refuse")
    return typed


def _run(request: Request, commands: list[Command]) -> None:
    """Run the commands until one is refused, and add their effects to the request's."""
    for at, typed in enumerate(commands):
        request.effects.extend(effects := registry.run(request, typed))
        for refused in only(Refused, effects):
            notes = [say("{line} was not done.", line=typed), *refused.reasons]
            if rest := commands[at + 1 :]:
                notes.append(say("Not tried: {lines}.", lines=rest))
            if request.plan_edit.answers_round:
                notes.append(say("The lines before it count as your plan."))
            request.effects.append(_error(request, *notes))
            return


def _explain_unread(request: Request, held: list[ParsedLine], trouble: Phrase | None) -> Effects:
    reading, ambiguous = request.reading, _ambiguous(request)
    attempts = [line for line in reading.lines if line.is_attempt]
    unread = [*reading.near_misses, *reading.doubts, *attempts][:_MOST_QUOTED]
    notes = [say("“{line}” was not understood.", line=_quoted(line)) for line in unread]
    if any(mending.has_wrong_lane(line.text) for line in attempts):
        notes.append(say("The lanes are {lanes}.", lanes=LANES))
    notes += ambiguous.values()
    if untried := [line.command or "" for line in held if line.text not in ambiguous]:
        notes.append(say("Not tried: {lines}.", lines=untried))
    if reading.near_misses and request.from_shell:
        notes.append(say("Did you mean {lines}?", lines=_mended(reading, held)))
    elif reading.near_misses:
        return [replace(_error(request, *notes), pages={"mended": _mended(reading, held)})]
    elif not reading.commands and not attempts and request.from_shell:
        notes.append(say("That is no command."))
    elif not reading.commands and not attempts:
        notes += [say("No command was found in your mail."), trouble or _how_it_began(reading)]
        if reading.lines and request.membership and request.member in request.game.participants:
            notes.append(_TO_TALK)
    return [_error(request, *notes)] if notes else []


def _mended(reading: Reading, held: list[ParsedLine]) -> list[Blank]:
    """Return the lines to send again: those not tried, and the near misses put right."""
    texts = [text for line in reading.lines for text in line.mended or [line.text]]
    if (whole := read(texts)).has("new game"):
        texts = [line.text for line in whole.lines if line.command]
    else:
        again = (line for line in reading.lines if line.mended or line in held)
        texts = [text for line in again for text in line.mended or [line.text]]
    return [plain(text) for text in texts[:MOST_COMMANDS]]


def _how_it_began(reading: Reading) -> Phrase:
    if not reading.lines:
        return say("It had no text of yours. Type your answer at the very top of the reply.")
    return say(
        "It began with “{line}”. A line counts only if all of it is a command.",
        line=_quoted(reading.lines[0]),
    )


def _point_to_help(request: Request) -> Effects:
    member, so_far = request.membership, answer(request.effects)
    if not so_far or so_far.kind != "error" or so_far.pages or _ambiguous(request):
        return []
    if member and member in lobby.unanswered(request.game) and request.game.stored.state == "lobby":
        note = say("Reply with {answers:or}.", answers=[Command("join"), Command("decline")])
    elif request.consent and request.consent.open:
        note = say("Reply with {answers:or}.", answers=[Command("confirm"), Command("cancel")])
    elif member and request.game.has_begun:
        return []  # the mail repeats the question, and names the other commands
    else:
        note = say("For the list of commands, write {help}.", help=Command("help"))
    return [_error(request, note)]


def _error(request: Request, *notes: Phrase) -> Reply:
    played = [say("Played: {moves}.", moves=request.played)] if request.played else []
    partly = has_changes(request.effects) or request.plan_edit.answers_round
    headline = say("Not all of your mail was done") if partly else say("That did not work")
    return Reply("error", headline, [*played, *notes])


def _quoted(line: ParsedLine) -> str:
    return plain(line.text, _QUOTED_LENGTH)
