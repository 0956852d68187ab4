"""The line with which a phone or a mail program names itself, and what else it glues on."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from pbem.mail.lines import BodyLine
from pbem.mail.marks import BANNER
from pbem.mail.quote_headers import IsCommand

_BRAND = (
    r"(?i:iphon|ipad|android|\bios\b|samsung|galaxy|huawei|xiaomi|xperia|blackberry|outlook|yahoo"
    r"|\baol\b|proton|gmx|web\.de|k-9|bluemail|typeapp|thunderbird|gmail|windows|mail\.ru)"
)
_DEVICE = rf"(?:{_BRAND}|(?i:phone|mobil|smartfon|telefon|tablet|mail|poczt|aplikacj|urządzeni))"
_SENT = (
    r"(?:Sent (?:from|with|via|using|by)|Get Outlook|Wys[łl]an[eoay] (?:z|ze|przez|za pomoc[aą])"
    r"|Wiadomość wysłana (?:z|ze|przez)|(?:Pobierz|Uzyskaj) (?:aplikację|program)|Von meinem"
    r"|Gesendet (?:von|mit)|Diese Nachricht wurde (?:von|mit)|Envoyé (?:de|depuis|à partir|avec)"
    r"|Enviado (?:desde|do|de|con)|Inviato (?:da|dal|con)|(?:Verzonden|Verstuurd) (?:met|van\w*)"
    r"|Sendt fra|Skickat från|Odesláno z|Odoslané z|Trimis de pe|Lähetetty"
    r"|Отправлено (?:с|из)|Надіслано з)\b"
)
_ADVERT = rf"(?:Sent from my |Get Outlook for |{_SENT}.{{0,40}}?{_DEVICE})"
_BEGINS_AS_ADVERT = re.compile(rf"\W{{0,3}}{_ADVERT}", re.IGNORECASE)
_NAMES_A_BRAND = re.compile(_BRAND)
_LINK = re.compile(r"[<(\[]?https?://\S*+")
_APOLOGY = re.compile(
    r"(?i)typo|brevity|excuse|autocorrect|spelling|literówk|błędy|zwięzłość|kürze|tippfehler"
)
_GOES_ON = re.compile(
    r"\b(?:I|so|but|because|was|is|ale|więc|bo|[GAga][1-4])\b|: (?!https?:)|[:?]$|[\"”“„]."
)
# We know how English and Polish phones begin their line, so with these words it is a person's.
_ENGLISH_OR_POLISH = re.compile(
    r"(?i)\b(?:i|my|me|the|an?|on|is|this|new|and|not?|with|from|again|please|sorry|broken?|died"
    r"|it|of|at|has|just|keyboard|m[oó]j\w*|now[ye]\w*|nie|na|z|w|mi|się|mam)\b|[,!?]"
)
_ENDS_AS_ADVERT = re.compile(
    rf"(?:{_DEVICE}\S*+|\b[A-Z\d]\S*+|\b(?:device|app|network|gesendet))\W*+$"
)
_MOST_WORDS = 7
_LONGEST = 200

_GLUED_ADVERT = re.compile(rf"(?<=[^\"'“„‘«(]){_ADVERT}")
_GLUED_QUOTE = re.compile(
    r"(?<=.)(?:(?<!-)-{5,}+ ?[^\W\d][^-]{3,40}+-{5}|(?<!_)_{20,}+"
    r"|(?:On|Dnia|W dniu) [^:]{0,40}20\d\d.{0,160}(?:wrote|napisał\S{0,3}|pisze):)"
)
# Looser, so believed only after a command.
_GLUED_TO_COMMAND = re.compile(
    rf"(?<=\S) ?(?:{BANNER}|(?:From|Od|Von|De) ?: [^@]{{1,100}}+@"
    r"|(?<!-)-{2,}+ ?[A-Z].{10,200}--"
    r"|(?:Am|Le|El|Em|Il|Op|Den) [^:]{0,40}\d\d:\d\d.{0,160}:$)"
)
_TYPED_START = 2_000  # how far into a line a client's addition is looked for


def is_phone_line(text: str, is_command: IsCommand) -> bool:
    """Return whether a line is such as `Sent from my iPhone`, and no sentence about one."""
    text = _LINK.sub("", text[:_TYPED_START]).strip()
    if _BEGINS_AS_ADVERT.match(text):
        return not _GOES_ON.search(text) or (bool(_APOLOGY.search(text)) and text[-1] != ":")
    words = text.split()
    if len(words) > _MOST_WORDS or len(text) > _LONGEST or not _NAMES_A_BRAND.search(text):
        return False
    is_foreign = not (_ENGLISH_OR_POLISH.search(text) or _GOES_ON.search(text) or "@" in text)
    is_phrase = len(words) > 1 or not text.isascii()
    is_lower = text[0].islower() and not _NAMES_A_BRAND.match(text)
    return is_foreign and is_phrase and not is_lower and not is_command(text)


def split_client_additions(lines: Iterable[BodyLine], is_command: IsCommand) -> Iterator[BodyLine]:
    """Split off what a client glued to a typed line: `take captainSent from my phone`."""
    for line in lines:
        if not line.marked and (joint := _joint(line.text, is_command)):
            yield replace(line, text=line.text[:joint].strip())
            yield from _after_advert(replace(line, text=line.text[joint:].strip()))
        else:
            yield line


def _joint(text: str, is_command: IsCommand) -> int | None:
    quote = _GLUED_QUOTE.search(text, 0, _TYPED_START)
    end = quote.start() if quote else None
    if joint := _glued_advert(text[:end][:_TYPED_START], is_command) or end:
        start = text[:joint].strip()
        # The `say` of `say Sent from my boat` cannot stand alone.
        if any(map(str.isalnum, start)) and (is_command(start) or not is_command(text)):
            return joint
    glue = _GLUED_TO_COMMAND.search(text, 0, _TYPED_START)
    if glue and is_command(text[: glue.start()]) and not is_command(text):
        return glue.start()
    return None


def _glued_advert(text: str, is_command: IsCommand) -> int | None:
    """Return where a phone's line begins that ends this one. In mid-sentence it is the writer's."""
    advert = _GLUED_ADVERT.search(text)
    if not advert:
        return None
    start, rest = text[: advert.start()], _LINK.sub("", text[advert.start() :]).strip()
    # Nobody types without the space, and no command goes on with such words but talk.
    if start[-1] != " " or (is_command(start.strip()) and not is_command(text)):
        return advert.start()
    is_short = rest.count(" ") <= _MOST_WORDS and len(rest) <= _LONGEST
    is_whole = _APOLOGY.search(rest) or (is_short and _ENDS_AS_ADVERT.search(rest))
    return advert.start() if is_whole and is_phone_line(rest, is_command) else None


def _after_advert(line: BodyLine) -> Iterator[BodyLine]:
    """Yield the phone's line, and apart from it the start of a quote that is glued to it."""
    is_advert = _BEGINS_AS_ADVERT.match(line.text)
    glue = _GLUED_QUOTE.search(line.text, 1, _TYPED_START) if is_advert else None
    if glue:
        yield replace(line, text=line.text[: glue.start()].strip())
    yield replace(line, text=line.text[glue.start() if glue else 0 :])
