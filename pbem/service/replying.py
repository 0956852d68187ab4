"""A person's mail: read it, carry it out, and answer it if an answer is due."""

import re
from collections.abc import Callable
from dataclasses import replace

from pbem.commands.choosing import with_meanings
from pbem.commands.dispatch import carry_out
from pbem.commands.effects import (
    Effects,
    Forgotten,
    Remark,
    Reply,
    SeparateMail,
    advance_games,
    answer,
    has_changes,
    has_progress,
    only,
    receipt,
    report,
)
from pbem.commands.registry import COMMANDS
from pbem.commands.request import Request
from pbem.commands.status import copies_of_questions
from pbem.gameplay import contact, forgetting, hooks, restoring, talk
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.grammar import is_command
from pbem.language.layout import is_flattened_form
from pbem.language.phrase import Phrase, say, to_json
from pbem.language.reader import read
from pbem.language.reading import UNDER, Reading
from pbem.mail.incoming import Mail
from pbem.mail.marks import UNSUBSCRIBE, untagged
from pbem.mail.sent_text import match_key
from pbem.mail.spellings import look_alike
from pbem.mail.typed import Trouble, Typed, typed_lines
from pbem.service import aliases, limits
from pbem.service.identify import Identity
from pbem.service.screening import is_meant_for_us
from pbem.service.warnings import warn_of_other_address
from pbem.store import games, people
from pbem.store.models import Incoming, Member, Outcome, Person, Token

_MOST_REMARKS = 12
_TRIES_TO_JOIN = 2  # in a day, beyond a stranger's one answer
_OPEN_VERBS = ("new game", "join", "start", "say", "announce", "pause", "resume", "resign")
_PRIVATE_VERBS = ("tell", "note", "plan", "clear", "hint")
_LABEL = re.compile(r"^• [“„](?:ok” – ([^\r\n]+)|([^”\r\n]+)”\r?$)", re.MULTILINE)
_TROUBLES: dict[Trouble, Phrase] = {
    "inside the quote": say(
        "You seem to have typed inside the quoted mail. Type at the very top of your reply."
    ),
    "encrypted": say("It is encrypted, and we have no key. Send it again without encryption."),
    "winmail": say("It holds only a winmail.dat file. Send it again as plain text or HTML."),
    "forwarded": say("A forwarded mail is never played. Use Reply, and type at the top."),
    "attachment only": say("Attachments are not read. Type your answer into the mail itself."),
    "too complex": say("It has too many parts. Send your answer in a plain mail."),
    "too long": say("It is too large. Send your answer in a short mail without attachments."),
}


def reply_to(uow: UnitOfWork, incoming: Incoming, mail: Mail, identity: Identity) -> Outcome:
    """Carry out a person's mail and queue its answer. Return the outcome, for the limits."""
    assert mail.sender
    is_answer = _answers_to(identity.sent)
    typed = (
        Typed((), "too long") if incoming.too_big else typed_lines(mail, identity.sent, is_answer)
    )
    reading = read(typed.lines, untagged(mail.subject), mail.sender.name)
    trouble = _TROUBLES[typed.trouble] if typed.trouble else None
    token, sender = identity.token, mail.sender.address
    if identity.stands_for:
        if token:
            token, reading = aliases.admit(uow, token, sender, reading)
        mail = replace(mail, sender=replace(mail.sender, address=identity.stands_for))
        incoming.sender = identity.stands_for
    incoming.proven = token is not None
    if foreign := identity.foreign:
        return _reply_to_foreign(uow, incoming, mail, foreign, reading, trouble)
    if not token and _is_list_traffic(uow, mail, reading):
        return "machine"
    request = _request(uow, mail, token, reading)
    if request.token and identity.answered:
        request = replace(request, whisper=talk.whisper_in(uow, identity.answered))
    return _carry_out(request, incoming, mail, trouble)


def _answers_to(sent: str) -> Callable[[str], bool]:
    """Return a test for commands and our mail's labels. A long label would pass for a quote."""
    labels = {match_key(one or other) for one, other in _LABEL.findall(sent)}
    return lambda text: (
        is_command(text)
        or (text[:1] != "•" and match_key(text) in labels)
        or is_flattened_form(text)
    )


def _reply_to_foreign(
    uow: UnitOfWork,
    incoming: Incoming,
    mail: Mail,
    token: Token,
    reading: Reading,
    trouble: Phrase | None,
) -> Outcome:
    """Answer a mail that has somebody else's token as one with none, and warn the holder."""
    assert mail.sender
    sender, holder = mail.sender.address, people.by_id(uow.session, token.person_id)
    is_own = reading.has("stop mail") or reading.has("new game")
    is_spelling = look_alike(sender, holder.address) and not is_own
    if is_spelling and warn_of_other_address(uow, token, sender, reading):
        incoming.sender = None  # the claim has it, and goes with `forget me`
        return "answered"  # a second mail would reach the same mailbox, and a reply to it fail
    outcome: Outcome = "machine"
    if not _is_list_traffic(uow, mail, reading):
        outcome = _carry_out(_request(uow, mail, None, reading), incoming, mail, trouble)
    if reading.commands or not mail.group:
        warn_of_other_address(uow, token, sender, reading)
    return outcome


def _is_list_traffic(uow: UnitOfWork, mail: Mail, reading: Reading) -> bool:
    """Return whether a mail with no token of its sender is a list's, which gets no answer."""
    assert mail.sender
    if not mail.group or untagged(mail.subject) == UNSUBSCRIBE:
        return False
    is_known = not is_stranger(uow, mail.sender.address)
    return not (is_known and is_meant_for_us(mail, reading, uow.settings.address))


def _carry_out(request: Request, incoming: Incoming, mail: Mail, trouble: Phrase | None) -> Outcome:
    uow, reading, sender = request.uow, request.reading, request.sender.address
    if request.writer and reading.commands and not request.is_unconfirmed_address:
        request.writer.approached &= request.writer.agreed  # they have asked, so we may write
    if not request.token and is_stranger(uow, sender):
        return _answer_stranger(request, incoming, mail)
    if request.token and not request.is_unconfirmed_address:
        contact.heard_from(uow, request.person, sender)
        request.person.writes_in = reading.written_in or request.person.writes_in
    incoming.gist = limits.gist(reading, request.member.game_id if request.membership else "")
    allowance = limits.Allowance(uow, incoming, reading)
    moves_before = _journal_length(request)
    effects = carry_out(replace(request, is_over_limit=allowance.is_used_up), trouble)
    if only(Forgotten, effects):
        return _say_farewell(request, incoming, effects)
    outcome: Outcome = "answered" if reading.commands else "not understood"
    outcome = "carried out" if has_changes(effects) else outcome
    incoming.made_progress = has_progress(effects) and limits.can_restart_counts(reading)
    left = None if incoming.made_progress else allowance.answers_left(outcome)
    outcome = _answer(request, mail, effects, outcome, left)
    advance_games(uow, effects)
    incoming.is_open = _journal_length(request) > moves_before or _is_open(reading, effects)
    return outcome


def _journal_length(request: Request) -> int:
    if not request.membership or request.game.stored.state != "running":
        return 0
    with request.game.faults_as_broken():
        return 0 if request.game.stored.broken else request.game.journal.length


def _is_open(reading: Reading, effects: Effects) -> bool:
    """Return whether a mail that made no move may be seen without showing a whisper or a plan."""
    if any(map(reading.has, _OPEN_VERBS)):
        return True
    return not has_changes(effects) and not any(map(reading.has, _PRIVATE_VERBS))


def _request(uow: UnitOfWork, mail: Mail, token: Token | None, reading: Reading) -> Request:
    """Decide who is writing. A stranger is not added to the people."""
    assert mail.sender
    writer = people.by_address(uow.session, mail.sender.address)
    is_holder = token and writer and writer.id == token.person_id
    if not is_holder and reading.has("stop mail"):
        token = None  # an address that is not confirmed yet stops its own mail, not the holder's
    if token:
        writer = people.by_id(uow.session, token.person_id)
    elif reading.has("stop mail") or not is_stranger(uow, mail.sender.address):
        writer = people.find_or_add(uow.session, mail.sender.address)
    return Request(uow, mail.sender, writer, token, reading, mail.recipients)


def is_stranger(uow: UnitOfWork, address: str) -> bool:
    person = people.by_address(uow.session, address)
    return not (
        uow.settings.may_create(address)
        or (person and games.memberships(uow.session, person.id))
        or any(knows(uow, address) for knows in hooks.KNOWS)
    )


def _answer(
    request: Request, mail: Mail, effects: Effects, outcome: Outcome, left: int | None
) -> Outcome:
    """Queue the answer and the separate mails, if the writer has any `left`. None is no limit."""
    if left is not None and left <= 0:
        return "over the limit"
    if left == 1 and outcome != "stranger":
        effects = [*effects, receipt(say("Done"), limits.LAST_ANSWER)]
    effects = _with_remarks_placed(request, effects)
    if reply := answer(effects):
        consent = request.consent
        # An unconfirmed address never gets a token that is good for more than its consent.
        if consent and not consent.open and not request.is_unconfirmed_address:
            consent = None
        notification = Notification(
            reply.kind, reply.headline, reply.notes, reply.pages, reply.shows, None, consent
        )
        to = request.sender.address if outcome == "stranger" else _addressee(request, reply)
        _queue_answer(request, mail, to, notification)
    for separate in only(SeparateMail, effects):
        _queue_answer(request, mail, separate.to, separate.notification)
    return outcome


def _with_remarks_placed(request: Request, effects: Effects) -> Effects:
    """Find a mail for remarks that have no answer to join: another of these, or the next."""
    remarks, member = [each.note for each in only(Remark, effects)], request.membership
    if not remarks or only(Reply, effects):
        return effects
    for separate in only(SeparateMail, effects)[:1]:
        notes = [*separate.notification.notes, *remarks]
        with_remarks = replace(separate, notification=replace(separate.notification, notes=notes))
        return [with_remarks if each is separate else each for each in effects]
    if member and member.state == "joined" and not request.game.is_finished:
        member.remarks = [*member.remarks, *to_json(remarks)][-_MOST_REMARKS:]
        return effects
    return [*effects, receipt(say("Done"))]


def _addressee(request: Request, reply: Reply) -> Member | Person:
    """Return whose mail the answer is. The error for a move with no token repeats the question."""
    is_lost = (
        not request.token and reply.kind == "error" and not any(map(request.reading.has, UNDER))
    )
    if is_lost and len(asked := copies_of_questions(request)) == 1:
        return asked[0].to
    return reply.about or request.membership or request.person


def _queue_answer(
    request: Request, mail: Mail, to: Member | Person | str, notification: Notification
) -> None:
    stored = notify(request.uow, to, notification)
    stored.is_answer, stored.language, stored.is_open = True, request.language, False
    stored.answered_token = request.token.code if request.token else None
    # A seat's mail goes to its own address, unless the writer may have lost that mailbox.
    to_sender = not request.token or not isinstance(to, Member)
    if to_sender and not stored.address and request.sender.address != request.person.address:
        stored.address = request.sender.address
    if stored.address in (None, request.sender.address):
        stored.in_reply_to = mail.message_id


def _say_farewell(request: Request, incoming: Incoming, effects: Effects) -> Outcome:
    """Erase the writer, and send a last mail to their bare address."""
    uow, language, reply = request.uow, request.language, answer(effects)
    assert reply
    advance_games(uow, effects)
    forgetting.forget(uow, request.person)
    farewell = Notification("receipt", reply.headline, reply.notes)
    notify(uow, request.sender.address, farewell).language, incoming.sender = language, None
    return "carried out"


def _answer_stranger(request: Request, incoming: Incoming, mail: Mail) -> Outcome:
    """Send one short answer a day, about no game. A stranger may only join or leave."""
    if not mail.subject_tokens:  # with one, `join` answers an invitation to another address
        request = replace(request, reading=with_meanings(request, request.reading))
    reading, person = request.reading, request.writer
    if not reading.has("stop mail") and any(
        _is_for_strangers(request, x) for x in reading.commands
    ):
        return _let_stranger_in(request, incoming, mail)
    allowed = ["stop mail", "forget me", *(["back"] if person and person.stopped else [])]
    if person and (wanted := [verb for verb in allowed if reading.has(verb)]):
        effects = carry_out(replace(request, reading=read(wanted[:1])))
    elif person and person.stopped and not reading.commands:
        return "stopped"
    elif mail.subject_tokens and (loss := restoring.recent_loss(request.uow)):
        effects = [Reply("error", restoring.HEADLINE, [loss])]
    else:
        effects = [_about_us(request)]
    left = limits.Allowance(request.uow, incoming, reading).answers_left("stranger")
    return _answer(request, mail, effects, "stranger", left)


def _is_for_strangers(request: Request, typed: Command) -> bool:
    declared = COMMANDS.get(typed.verb)
    return bool(declared and declared.for_strangers and not declared.objection(request))


def _let_stranger_in(request: Request, incoming: Incoming, mail: Mail) -> Outcome:
    """Carry out a request to join, with its name. It may follow the day's answer to `help`."""
    uow, reading = request.uow, request.reading
    left = limits.Allowance(uow, incoming, reading).answers_left("stranger", _TRIES_TO_JOIN)
    if left <= 0:
        return "over the limit"
    orders = tuple(
        each
        for each in reading.due
        if each.command.verb == "name" or _is_for_strangers(request, each.command)
    )
    effects = carry_out(replace(request, reading=replace(reading, orders=orders, unread=())))
    request = replace(request, writer=people.by_address(uow.session, request.sender.address))
    return _answer(request, mail, effects, "stranger", left)


def _about_us(request: Request) -> Reply:
    reading = request.reading
    ways_in = [note for hook in hooks.HOW_TO_JOIN for note in hook(request.uow)]
    headline = say("About this address")
    about = say("This address runs the board game Operacja Atalanta by mail.")
    if reading.has("help") or reading.has("rules"):
        return report(
            headline, about, *(ways_in or [say("To play, you need an invitation.")]), minute=[]
        )
    note = say(
        "Your address is in no game here and may not start one, so nothing was done. If you"
        " were invited at another address, look there for our newest mail, and reply to that."
    )
    return Reply("error", headline, [about, note, *ways_in])
