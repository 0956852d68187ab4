"""`forget me`: a person's address, name and words go, and the games stay whole."""

import re
from collections.abc import Callable
from typing import Any

from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.store import erasing, games
from pbem.store.models import Member, Person, Talk


def forget(uow: UnitOfWork, person: Person) -> None:
    """They must have left their games first."""
    addresses = erasing.addresses(uow.session, person.id)
    for member in erasing.all_memberships(uow.session, person.id):
        _scrub(uow.lock_game(member.game_id), member, addresses)
    erasing.erase(uow.session, person)


def _scrub(game: GameContext, member: Member, addresses: list[str]) -> None:
    session = game.uow.session
    spoken = erasing.spoken_by(session, member.id)
    words = [x.text if isinstance(x, Talk) else x.news["blanks"]["text"] for x in spoken]
    for row in {id(x): x for x in (*spoken, *erasing.heard_by(session, [member.id]))}.values():
        session.delete(row)
    alias = f"Player {game.members.index(member) + 1}"
    # A name that they gave up may be another's by now.
    taken = {each.name for each in game.members}
    names = [member.name, *(name for name in member.former_names if name not in taken)]
    clean = _cleaner(dict.fromkeys(names, alias), taken, words, addresses)
    game.stored.title = clean(game.stored.title)
    member.name, member.invited_as, member.plan, member.state = alias, None, None, "gone"
    member.former_names = []
    # The others' mails are kept to know their quotes by, and hold the same name and words.
    others = [each.id for each in game.members if each is not member]
    for mail in erasing.mail_of(session, others):
        mail.text, mail.raw = mail.text and clean(mail.text), None
        mail.notes, mail.pages = _walk(mail.notes, clean), _walk(mail.pages, clean)
        mail.headline = _walk(mail.headline, clean)
    for act in games.acts(session, game.stored.id):
        act.news = _walk(act.news, clean)
    for talk in erasing.heard_by(session, others):
        talk.text = clean(talk.text)
    for consent in erasing.consents_of(session, others):
        if consent.detail.get("heir") in addresses:
            consent.detail, consent.open = {}, False


def _cleaner(
    aliases: dict[str, str], names: set[str], words: list[str], addresses: list[str]
) -> Callable[[str], str]:
    """Their words go only where they are quoted as theirs: another player may say "no" too."""
    theirs = [rf"(?<=[“„]){re.escape(text)}(?=”)" for text in words]
    theirs += [rf"(?<![\w.]){re.escape(address)}" for address in addresses]
    # The longest first: "Dan 2" is not Dan.
    any_name = "|".join(map(re.escape, sorted(names | set(aliases), key=len, reverse=True)))
    gone, named = re.compile("|".join(theirs)), re.compile(rf"(?<!\w)(?:{any_name})(?!\w)")
    return lambda text: named.sub(lambda name: aliases.get(name[0], name[0]), gone.sub("…", text))


def _walk(data: Any, clean: Callable[[str], str]) -> Any:
    """Through stored phrases: their blanks hold people's text, and the rest is ours."""
    match data:
        case str():
            return clean(data)
        case list():
            return [_walk(item, clean) for item in data]
        case {"blanks": dict(blanks)}:
            return data | {"blanks": {name: _walk(each, clean) for name, each in blanks.items()}}
        case {"noun": _} | {"time": _}:
            return data
        case {"verb": _, "slots": dict(slots)}:
            free = {
                slot: clean(slots[slot])
                for slot in ("text", "who", "name", "addresses")
                if slot in slots
            }
            return data | {"slots": slots | free, "lines": _names_in(data["lines"], clean)}
        case dict():
            return {page: _walk(lines, clean) for page, lines in data.items()}
    return data


def _names_in(data: Any, clean: Callable[[str], str]) -> Any:
    if isinstance(data, list):
        return [_names_in(item, clean) for item in data]
    return clean(data) if isinstance(data, str) and data.startswith("@") else data
