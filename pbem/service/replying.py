"""A person's mail: read it, carry it out, and answer it if an answer is due."""

from datetime import timedelta

from pbem.commands.dispatch import carry_out
from pbem.commands.request import Answer, Request
from pbem.commands.status import copies_of_questions
from pbem.gameplay import contact, forgetting
from pbem.gameplay.advance import advance_all
from pbem.gameplay.context import UnitOfWork
from pbem.gameplay.notifications import Notification, notify
from pbem.language.command import Command
from pbem.language.phrase import Phrase, say
from pbem.language.reading import is_command, read
from pbem.mail.incoming import Mail
from pbem.mail.marks import untagged
from pbem.mail.typed import Trouble, Typed, typed_lines
from pbem.service import limits
from pbem.service.identify import Identity
from pbem.store import games, outbox, people
from pbem.store.models import Incoming, Member, Outcome, Person, Token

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


def reply_to(
    uow: UnitOfWork, incoming: Incoming, mail: Mail, identity: Identity, forged: bool
) -> Outcome:
    """Returns what came of it, which the limits count."""
    assert mail.sender
    if forged:
        if token := identity.token or identity.foreign:
            _warn_holder(uow, token, _failed_check(mail.sender.address))
        return "forged"
    typed = (
        Typed((), "too long") if incoming.too_big else typed_lines(mail, identity.sent, is_command)
    )
    reading = read(typed.lines, untagged(mail.subject), mail.sender.name)
    request = Request(uow, mail.sender, identity.token, reading, mail.recipients)
    incoming.proven = identity.token is not None
    if identity.foreign and (request.reading.commands or request.reading.near_misses):
        _warn_holder(uow, identity.foreign, _other_address(mail.sender.address))
    if request.is_unconfirmed_address and request.reading.has("stop mail"):
        request = Request(uow, mail.sender, None, request.reading)
    if reading.commands and (writer := people.by_address(uow.session, mail.sender.address)):
        writer.approached = writer.approached and writer.agreed  # they have asked
    if request.is_stranger:
        return _answer_stranger(request, incoming, mail)
    if identity.token and not request.is_unconfirmed_address:
        contact.heard_from(uow, request.person, mail.sender.address)
    carry_out(request, _TROUBLES[typed.trouble] if typed.trouble else None)
    _repeat_lost_questions(request)
    if request.answer.is_farewell:
        return _say_farewell(request, incoming)
    outcome = _answer(request, incoming, mail)
    advance_all(uow)
    return outcome


def _answer(request: Request, incoming: Incoming, mail: Mail) -> Outcome:
    answer = request.answer
    outcome = _what_came_of(request)
    left = limits.answers_left(request.uow, incoming, outcome)
    if left <= 0:
        return "over the limit"
    mails = list(answer.others)
    if answer.kind:
        consent = request.consent
        # An unconfirmed address never gets a token that is good for more than its consent.
        if consent and not consent.open and not request.is_unconfirmed_address:
            consent = None
        notes = [*answer.notes, *([limits.LAST_ANSWER] if left == 1 else [])]
        notification = Notification(
            answer.kind, answer.headline, notes, answer.pages, answer.shows, None, consent
        )
        mails.insert(0, (answer.about or request.membership or request.person, notification))
    for to, notification in mails:
        _post_answer(request, mail, to, notification)
    return outcome


def _what_came_of(request: Request) -> Outcome:
    if request.answer.changed:
        return "carried out"
    return "answered" if request.reading.commands else "not understood"


def _say_farewell(request: Request, incoming: Incoming) -> Outcome:
    """After `forget me` there is nobody to write to, only an address."""
    answer, uow = request.answer, request.uow
    advance_all(uow)
    language = request.language
    forgetting.forget(uow, request.person)
    farewell = notify(
        uow, request.sender.address, Notification("receipt", answer.headline, answer.notes)
    )
    farewell.language, incoming.sender = language, None
    return "carried out"


def _post_answer(
    request: Request, mail: Mail, to: Member | Person | str, notification: Notification
) -> None:
    outgoing = notify(request.uow, to, notification)
    outgoing.is_answer, outgoing.language = True, request.language
    outgoing.answered_token = request.token.code if request.token else None
    # A seat's mail goes to its own address, unless the writer may have lost that mailbox.
    to_sender = not request.token or not isinstance(to, Member)
    if to_sender and not outgoing.address and request.sender.address != request.person.address:
        outgoing.address = request.sender.address
    if outgoing.address in (None, request.sender.address):
        outgoing.in_reply_to = mail.message_id


def _repeat_lost_questions(request: Request) -> None:
    """A move came without its token: the error is most useful as a mail that has one."""
    if request.token or request.answer.kind != "error" or request.reading.has("new game"):
        return
    if len(asked := copies_of_questions(request)) == 1:
        request.membership = asked[0][0]


def _answer_stranger(request: Request, incoming: Incoming, mail: Mail) -> Outcome:
    """One short answer a day, and nothing about any game."""
    reading = request.reading
    person = people.by_address(request.uow.session, request.sender.address)
    allowed = [
        "stop mail",
        *(["forget me"] if person else []),
        *(["back"] if person and person.stopped else []),
    ]
    if wanted := [verb for verb in allowed if reading.has(verb)]:
        request.reading = read(wanted[:1])
        carry_out(request)
        request.reading = reading
    elif person and person.stopped and not reading.commands:
        return "stopped"
    else:
        request.answer = _about_us(request)
    if limits.answers_left(request.uow, incoming, "stranger") <= 0:
        return "over the limit"
    answer = request.answer
    for to, notification in answer.others:
        _post_answer(request, mail, to, notification)
    if answer.kind:
        notification = Notification(answer.kind, answer.headline, answer.notes, answer.pages)
        _post_answer(request, mail, request.sender.address, notification)
    return "stranger"


def _about_us(request: Request) -> Answer:
    answer, reading = Answer(), request.reading
    notes = [
        say("This address runs the board game Operacja Atalanta by mail."),
        say(
            "Your address is in no game here and may not start one, so nothing was done. If you"
            " were invited, reply from the address that got the invitation."
        ),
    ]
    if reading.has("help") or reading.has("rules"):
        answer.tell(
            "report",
            say("About this address"),
            notes[0],
            say("To play, you need an invitation."),
            pages={"minute": []},
        )
    else:
        answer.tell("error", say("About this address"), *notes)
    return answer


def _other_address(address: str) -> Phrase:
    return say(
        "A reply to your mail came from {address}, so nothing was played. If that was you, answer"
        " from the address that got this mail. To use both, write {add}.",
        address=address,
        add=Command("add address", {"addresses": address}),
    )


def _failed_check(address: str) -> Phrase:
    return say(
        "A reply from {address} failed our mail server's check of its sender, so nothing was"
        " played. If that was you, send it through your provider's own server or web page.",
        address=address,
    )


def _warn_holder(uow: UnitOfWork, token: Token, note: Phrase) -> None:
    """It may have been their own mistake. Once a day is enough to say so."""
    since = uow.now - timedelta(days=1)
    if token.consent_id is None and token.member_id is None:
        return
    if outbox.has_page(uow.session, token.person_id, "warning", since):
        return
    notification = Notification("error", say("A reply was not played"), pages={"warning": [note]})
    if token.member_id is None:
        notify(uow, people.by_id(uow.session, token.person_id), notification)
    elif (member := games.member(uow.session, token.member_id)).state != "gone":
        notify(uow, member, notification)
