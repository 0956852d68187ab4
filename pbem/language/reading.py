"""A mail's typed lines, read whole before any of them is played."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import dropwhile, takewhile

from pbem.language import mending
from pbem.language.command import Command, command_of
from pbem.language.grammar import parse, without_asides, write
from pbem.language.text import words_of

LONGEST_LINE = 2000  # characters; nothing longer is tried as a command

# These mean something only under `new game`. Elsewhere "Title: Director" is a signature.
OPTIONS = frozenset({"title", "length", "order", "pace", "language", "timezone", "house rules"})
_UNDER_NEW_GAME = OPTIONS | {"deadline", "invite", "bots", "not playing", "name"}
_AS_SUBJECT = ("new game", "help", "rules", "games", "status", "stop mail")
_SETTINGS = ("language", "timezone")
TALK = frozenset({"say", "tell", "note", "announce"})
_POSTSCRIPT = re.compile(r"\W*(?:p\.? ?s|btw|oh|aha)\b", re.IGNORECASE)
_OK_AND_MORE = re.compile(
    r"(ok(?:ay|ej)?)\b[\s,.!:;-]+(?:(?:but|and|ale|tylko) )?(.+)", re.IGNORECASE
)


@dataclass(frozen=True)
class ParsedLine:
    text: str
    command: Command | None = None
    language: str | None = None
    mended: tuple[str, ...] = ()  # for a near miss, what to write instead
    is_attempt: bool = False  # it begins as a command, and cannot be mended
    signs: bool = False  # it stands in a signature that has no mark

    @property
    def is_pass_or_consent(self) -> bool:
        """Whether the line is `pasuje`, which can mean "I pass" or "it suits me"."""
        is_plain = "ę" not in unicodedata.normalize("NFC", self.text).lower()
        return is_plain and without_asides(words_of(self.text)) == ["pasuje"]

    @property
    def is_bare_no(self) -> bool:
        """Whether the line is just `no`, which in Polish means "yeah"."""
        return without_asides(words_of(self.text)) == ["no"]


@dataclass(frozen=True)
class Reading:
    lines: tuple[ParsedLine, ...]

    @property
    def commands(self) -> list[Command]:
        return [line.command for line in self.lines if line.command]

    @property
    def near_misses(self) -> list[ParsedLine]:
        return [line for line in self.lines if line.mended]

    @property
    def doubts(self) -> list[ParsedLine]:
        """The lines that were not understood and may take back an `ok` in the same mail."""
        if not any(command.verb == "ok" for command in self.commands):
            return []
        unread = (line for line in self.lines if not (line.command or line.mended or line.signs))
        return [line for line in unread if mending.sounds_like_a_change(line.text)]

    def with_yes_as_ok(self) -> "Reading":
        yes, ok = Command("yes"), Command("ok")
        return Reading(tuple(replace(x, command=ok) if x.command == yes else x for x in self.lines))

    @property
    def language(self) -> str | None:
        """The mail's language: Polish if any command is, since Poles type `ok` and `status` too."""
        languages = {line.language for line in self.lines if line.language}
        return max(languages, key=lambda code: code != "en", default=None)

    def has(self, verb: str) -> bool:
        return any(command.verb == verb for command in self.commands)


def options_of(reading: Reading) -> list[Command]:
    """Return the commands that belong to the mail's `new game`."""
    return [command for command in reading.commands if command.verb in _UNDER_NEW_GAME]


def is_command(text: str) -> bool:
    return len(text) <= LONGEST_LINE and _parses(text)


@lru_cache(maxsize=4096)  # replies quote the same lines of ours again and again
def _parses(text: str) -> bool:
    return parse(text) is not None


def read(typed: Sequence[str], subject: str = "", writer: str = "") -> Reading:
    """Parse a mail's typed lines. The `writer`'s name is skipped: "Stan" is also a command."""
    own_name = set(words_of(writer))
    signature = _signature(typed, own_name)
    typed = [t for at, t in enumerate(typed) if not (at and _is_among(t, own_name))]
    lines = [line for text in typed for line in _lines(text[: LONGEST_LINE + 1])]
    if (asked := _subject_command(subject, lines)) is not None:
        lines.insert(0, asked)
    in_form = Reading(tuple(lines)).has("new game")
    if not in_form:
        lines = _without_options(lines)
    alone = not any(line.command for line in lines)
    lines = [line if line.command else _unread(line.text, alone, in_form) for line in lines]
    lines = [replace(line, signs=True) if line.text in signature else line for line in lines]
    return Reading(tuple(line for line in _with_whole_talk(lines) if line.text))


def _signature(typed: Sequence[str], own_name: set[str]) -> set[str]:
    """Return the lines from the writer's name on, as far as a postscript."""
    below = dropwhile(lambda text: not _is_signed(text, own_name), typed[1:])
    return set(takewhile(lambda text: not _POSTSCRIPT.match(text), below))


def _is_signed(text: str, own_name: set[str]) -> bool:
    words = words_of(text)
    return len(words) in (1, 2, 3) and words[0] in own_name and text.istitle()


def _is_among(text: str, words: set[str]) -> bool:
    return bool(words) and set() < set(words_of(text)) <= words


def _without_options(lines: list[ParsedLine]) -> list[ParsedLine]:
    """Unparse `new game` options, but read a lone one such as `language pl` as a setting."""
    found = [line for line in lines if line.command]
    if len(found) == 1 and (only := found[0].command) and only.verb in _SETTINGS:
        setting = replace(found[0], command=Command(f"set {only.verb}", only.slots))
        return [setting if line.command else line for line in lines]
    return [ParsedLine(x.text) if x.command and x.command.verb in OPTIONS else x for x in lines]


def _unread(text: str, alone: bool, in_form: bool) -> ParsedLine:
    mended = mending.mend(text, alone=alone)
    return ParsedLine(
        text, mended=mended, is_attempt=not mended and mending.is_attempt(text, in_form=in_form)
    )


def _with_whole_talk(lines: list[ParsedLine]) -> list[ParsedLine]:
    """Join talk with the lines after it, up to a blank line, a command or a near miss."""
    joined: list[ParsedLine] = []
    for line in lines:
        talk = joined[-1].command if joined else None
        is_prose = line.text and not (line.command or line.mended or line.is_attempt)
        if talk and talk.verb in TALK and is_prose:
            whole = Command(talk.verb, {"text": f"{talk['text']} {line.text}"})
            joined[-1] = replace(joined[-1], command=whole)
        else:
            joined.append(line)
    return joined


def _lines(text: str) -> Iterator[ParsedLine]:
    if not text or len(text) > LONGEST_LINE:
        yield ParsedLine(text)
    elif found := parse(text):
        command, language = found
        if len(command.lines) > 1:
            yield from (
                ParsedLine(write(c, language), c, language) for c in map(command_of, command.lines)
            )
        else:
            yield ParsedLine(text, command, language)
    elif (both := _OK_AND_MORE.fullmatch(text)) and parse(both[2]):
        yield ParsedLine(both[1], Command("ok"))
        yield from _lines(both[2])
    else:
        yield ParsedLine(text)


def _subject_command(subject: str, lines: list[ParsedLine]) -> ParsedLine | None:
    """Return the command in a fresh mail's subject. A reply's subject never parses."""
    verbs = {line.command.verb for line in lines if line.command}
    if not verbs <= _UNDER_NEW_GAME or not (found := parse(subject[:LONGEST_LINE])):
        return None
    wanted = ("new game",) if verbs else _AS_SUBJECT
    return ParsedLine(subject, *found) if found[0].verb in wanted else None
