"""A list of people as it is pasted under `add members`: a spreadsheet's rows, or a To line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from pbem.language.grammar import is_printed_form, verb_of
from pbem.language.sentences.tokens import is_courtesy
from pbem.settings import clean_address

_VERB = "add members"
_ADDRESS = re.compile(r"(?:mailto:)?([^\s,;:<>()\[\]\"|]*@[^\s,;:<>()\[\]\"|]*)")
_HEADER = re.compile(r"^(?:to|cc|bcc|do|dw|udw):", re.IGNORECASE)
_HEADING = re.compile(r"\b(?:e-?mail|mail|address|adres)\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_][\w'’.-]*")
_JOINTS = ("and", "i", "oraz", "mailto")


@dataclass
class Pasted:
    people: dict[str, str] = field(default_factory=dict)  # each address, with a name or ""
    unread: list[str] = field(default_factory=list)


def split_off_list(lines: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the lines with `add members` alone on its own, and the rows that belong to it."""
    for at, text in enumerate(lines):
        head = re.match(r"\s*[^\s:]+\s+[^\s:]+", text)
        if head and verb_of(head[0]) == _VERB:
            end = _end_of_list(lines, at)
            rows = [text[head.end() :].strip(" :"), *lines[at + 1 : end]]
            return [*lines[:at], head[0], "", *lines[end:]], list(filter(None, rows))
    return list(lines), []


def _end_of_list(lines: Sequence[str], head: int) -> int:
    """Return where the rows end: at a command, a courtesy, or a gap with no address after it."""
    has_begun = "@" in lines[head]
    for at in range(head + 1, len(lines)):
        text = lines[at]
        if has_begun and text and "@" not in text and (is_printed_form(text) or is_courtesy(text)):
            return at
        if has_begun and text and not lines[at - 1] and "@" not in text:
            return at
        has_begun |= "@" in text
    return len(lines)


def read_list(text: str) -> Pasted:
    """Return the people in the rows, and whatever holds no sound address, but for a heading."""
    pasted = Pasted()
    for at, row in enumerate(_rows(text)):
        if "@" not in row and (at or not _HEADING.search(row)):
            pasted.unread.append(row)
        for typed, beside in _entries(row):
            try:
                address = clean_address(typed.strip(".'*"))
            except ValueError:
                pasted.unread.append(typed)
            else:
                pasted.people[address] = pasted.people.get(address) or _name(beside)
    return pasted


def _rows(text: str) -> list[str]:
    """Split into rows. A To line is one, wherever a mail program has broken it."""
    text = _HEADER.sub("", text)
    return (
        [" ".join(text.split())] if re.search(r"<[^<>]*@[^<>]*>\s*[,;]", text) else text.split("\n")
    )


def _entries(row: str) -> Iterator[tuple[str, str]]:
    """Yield each address, with the text before it. A row's only address may have its name after."""
    pieces = _ADDRESS.split(row)
    addresses = pieces[1::2]
    if len(set(addresses)) == 1 and not _name(pieces[0]):
        yield addresses[0], re.split("[\t,;|]", pieces[-1].strip("\t,;| "))[0]
    else:
        yield from zip(addresses, pieces[::2], strict=False)


def _name(text: str) -> str:
    if turned := re.search(r'"([^",]+), ([^",]+)"', text):  # "Nowak, Piotr"
        text = f"{turned[2]} {turned[1]}"
    return " ".join([word for word in _WORD.findall(text) if word not in _JOINTS][:3])
