"""Signatures, and the lines that clients glue to what was typed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from pbem.mail.lines import BodyLine
from pbem.mail.marks import BANNER
from pbem.mail.quote_headers import IsCommand

_DEVICE = (
    r"(?i:i?phone|ipad|android|samsung|galaxy|huawei|xiaomi|blackberry|mobile|smartfon|telefon"
    r"|tablet|outlook|yahoo|aol|proton|gmx|k-9|mail|poczt|aplikacj|urządzeni)"
)
_ADVERT = (
    r"(?:Sent (?:from|with|via|using)|Get Outlook|Wys[łl]an[eoa] (?:z|ze|przez|za pomoc[aą])"
    r"|Pobierz (?:aplikację|program)|Uzyskaj (?:aplikację|program)|Von meinem|Gesendet (?:von|mit)"
    r"|Envoyé (?:de|depuis)|Enviado (?:desde|do)|Inviato da|Verzonden (?:met|vanaf)|Sendt fra"
    r"|Skickat från|Отправлено (?:с|из))\b"
)
_PHONE_LINE = re.compile(
    rf"\W{{0,3}}(?:Sent from my |Get Outlook for |{_ADVERT}.{{0,40}}?{_DEVICE})", re.IGNORECASE
)
_GLUED = re.compile(
    rf"(?<=.)(?:Sent from my |Get Outlook for |{_ADVERT}.{{0,40}}?{_DEVICE}"
    r"|(?<!-)-{5,}+ ?[^\W\d][^-]{3,40}+-{5}|(?<!_)_{20,}+"
    r"|(?:On|Dnia|W dniu) [^:]{0,40}20\d\d.{0,160}(?:wrote|napisał\S{0,3}|pisze):)"
)
# Looser, so believed only after a command.
_GLUED_TO_COMMAND = re.compile(
    rf"(?<=\S) ?(?:{BANNER}|(?:From|Od|Von|De) ?: [^@]{{1,100}}+@"
    r"|(?<!-)-{2,}+ ?[A-Z].{10,200}--"
    r"|(?:Am|Le|El|Em|Il|Op|Den) [^:]{0,40}\d\d:\d\d.{0,160}:$)"
)
_DELIMITER = re.compile(r"--|__|—|–")
_RULE = re.compile(r"[-_=*~—– ]{3,}")
_PICTURE = re.compile(r"\[(?:image: |cid:)[^\[\]]{0,200}+\]")
_TYPED_START = 2_000  # how far into a line a client's addition is looked for


def split_client_additions(lines: Iterable[BodyLine], is_command: IsCommand) -> Iterator[BodyLine]:
    """Split off what a client glued to a typed line: `take captainSent from my phone`."""
    for line in lines:
        if not line.marked and (joint := _joint(line.text, is_command)):
            yield replace(line, text=line.text[:joint].strip())
            yield from _after_advert(replace(line, text=line.text[joint:].strip()))
        else:
            yield line


def _joint(text: str, is_command: IsCommand) -> int | None:
    if glue := _GLUED.search(text, 0, _TYPED_START):
        start = text[: glue.start()].strip()
        # The `say` of `say Sent from my boat` cannot stand alone.
        if any(map(str.isalnum, start)) and (is_command(start) or not is_command(text)):
            return glue.start()
    glue = _GLUED_TO_COMMAND.search(text, 0, _TYPED_START)
    if glue and is_command(text[: glue.start()]) and not is_command(text):
        return glue.start()
    return None


def _after_advert(line: BodyLine) -> Iterator[BodyLine]:
    """Yield the phone's line, and apart from it the start of a quote that is glued to it."""
    glue = _GLUED.search(line.text, 1, _TYPED_START) if _PHONE_LINE.match(line.text) else None
    if glue:
        yield replace(line, text=line.text[: glue.start()].strip())
    yield replace(line, text=line.text[glue.start() if glue else 0 :])


def without_signatures(lines: Sequence[BodyLine], quoted: Sequence[bool]) -> Iterator[str]:
    """Yield each typed line, and "" for every other. A signature runs to the next quote."""
    signed = written = False
    for line, is_quoted in zip(lines, quoted, strict=True):
        phone = bool(_PHONE_LINE.match(line.text))
        if is_quoted:
            signed = written = False
        # With nothing above the phone's line, the answer was typed below it.
        elif _DELIMITER.fullmatch(line.text) or (phone and written):
            signed = True
        skipped = is_quoted or signed or phone or line.signature or _RULE.fullmatch(line.text)
        text = "" if skipped else _PICTURE.sub("", line.text).strip()
        written = written or bool(text)
        yield text
