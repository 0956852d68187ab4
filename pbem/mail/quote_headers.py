"""What clients write above a quote: an attribution, a block of headers or a titled rule.

Shape finds them in any language. The word lists only add those that have too little shape.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pbem.mail.lines import BETWEEN_ARROWS, BodyLine

IsCommand = Callable[[str], bool]

_LONGEST = 500  # no client's line is longer, and this bounds every pattern below
_WRAPPED_LINES = 6
_BLOCK_LINES = 16

_DATE = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d(?![\d@])|\d\d?[./-]\d\d?[./-]\d\d(?!\d))"
    r"|(?<!\d)\d\d? [^\W\d]{3,12}\.?,? (?:\w{1,3} )?\d\d?:\d\d"
)
_TIME = re.compile(r"(?<![\d.])\d\d?[:.h]\d\d(?![\d.])|\d:\d\d")
_ADDRESS = re.compile(r"\w@\w")
_WROTE = re.compile(
    r"\b(?:wrote|writes|napisa[łl]\w?|pisze|schrieb|écrit|escribió|escreveu|scritto|schreef"
    r"|geschreven|skrev|kirjoitti|napsal\w?|napísal\w?|írta|scris|yazdı|написа\w{1,2}|пише\w?)\b"
    r"|写道|寫道|작성",
    re.IGNORECASE,
)
_FIELD = re.compile(
    r"\*{0,2}([^\W\d_][^\s\d:：*]{0,19}(?: [^\s\d:：*]{1,12}){0,2}?) ?\*{0,2}[:：](?!//)"
)
_FROM = r"from|od|nadawca|von|de|da|van|från|fra|от|від|发件人|寄件者|差出人"
_LABEL = (
    rf"{_FROM}|sent|date|to|cc|subject|reply-to|wysłan[eo]|data|do|dw|adresat|temat|gesendet"
    r"|datum|an|betreff|envoyé|à|objet|enviado(?: el)?|para|asunto|inviato|a|oggetto|verzonden"
    r"|aan|onderwerp|skickat|sendt|till?|ämne|emne|отправлено|кому|тема|发送时间|收件人|主题"
)
_IS_FROM = re.compile(_FROM, re.IGNORECASE)
_IS_LABEL = re.compile(_LABEL, re.IGNORECASE)
_LABELS_IN_A_LINE = re.compile(rf"\b(?:{_LABEL}) ?:", re.IGNORECASE)
_TITLED_RULE = re.compile(r"\*?([-_=—]{2,}+) ?([^\W_].*?)[-_=—]{2,}+\*?")
_MESSAGE = re.compile(
    r"original|message|wiadomo|nachricht|mensa[gj]e|messaggio|bericht|сообщени|邮件", re.IGNORECASE
)
_FORWARD = re.compile(
    r"forwarded|przekazan|przesłana dalej|weitergeleitet|transféré|réexpédié|reenviado|inoltrato"
    r"|encaminhada|doorgestuurd|пересыла|переадресов|转发",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class QuoteHeader:
    start: int
    end: int  # the line after it
    forwards: bool = False


def find_quote_headers(lines: Sequence[BodyLine], is_command: IsCommand) -> list[QuoteHeader]:
    """Return the quote headers that stand outside marked quotes, in order.

    Neighbours, such as a rule and the fields below it, count as one.
    """
    texts = [None if line.marked or len(line.text) > _LONGEST else line.text for line in lines]
    finder = _Finder(texts, is_command)
    found: list[QuoteHeader] = []
    for index, line in enumerate(lines):
        floor = found[-1].end if found else 0
        if index < floor or line.marked or not line.text:
            continue
        new = finder.at(index, floor)
        if new is None and line.opens_quote:
            new = QuoteHeader(index, index)
        if new and found and not any(lines[at].text for at in range(new.start - 1, floor - 1, -1)):
            last = found.pop()
            new = QuoteHeader(last.start, new.end, last.forwards or new.forwards)
        if new:
            found.append(new)
    return found


class _Finder:
    def __init__(self, texts: Sequence[str | None], is_command: IsCommand) -> None:
        self._texts = texts  # None: a line that cannot be part of a quote header
        self._is_command = is_command

    def at(self, index: int, floor: int) -> QuoteHeader | None:
        text = self._texts[index]
        if not text:
            return None
        found = (
            self._title(index, text)
            or self._header_block(index, text)
            or self._attribution(index, floor, text)
        )
        return None if found is None or self._is_command(text) else found

    def _title(self, index: int, text: str) -> QuoteHeader | None:
        """Match a title such as `-----Original Message-----` or `Begin forwarded message:`."""
        forwards = bool(_FORWARD.search(text))
        rule = _TITLED_RULE.match(text)
        if rule and (forwards or len(rule[1]) >= 5 or _MESSAGE.search(text) or _WROTE.search(text)):
            return QuoteHeader(index, index + 1, forwards)
        if forwards and text.endswith(":") and _MESSAGE.search(text) and text.count(" ") < 6:
            return QuoteHeader(index, index + 1, forwards)
        return None

    def _header_block(self, index: int, text: str) -> QuoteHeader | None:
        first = _FIELD.match(text)
        if not first:
            return None
        if _IS_LABEL.fullmatch(first[1]) and len(_LABELS_IN_A_LINE.findall(text)) >= 3:
            return QuoteHeader(index, index + 1)
        fields = self._fields(index)
        if _is_header_block(list(fields.values())):
            return QuoteHeader(index, max(fields) + 1)
        return None

    def _fields(self, start: int) -> dict[int, re.Match[str]]:
        """Return the `Label: value` lines from `start` on, which may be double-spaced or wrap."""
        fields: dict[int, re.Match[str]] = {}
        for index, text in enumerate(self._texts[start : start + _BLOCK_LINES], start):
            if text is None:
                break
            if field := _FIELD.match(text):
                fields[index] = field
            elif text and not (index - 1 in fields and _ADDRESS.search(text)):
                break
        return fields

    def _attribution(self, index: int, floor: int, text: str) -> QuoteHeader | None:
        """Match `On DATE, NAME <ADDRESS> wrote:`, which ends here and may begin above."""
        if not text.endswith((":", "：")):
            return QuoteHeader(index, index + 1) if _is_bare_attribution(text) else None
        endings = self._endings(index, floor, text)
        for fits in (_is_full_attribution, _is_short_attribution):
            for start, ending in endings:
                if fits(ending):
                    return QuoteHeader(start, index + 1)
        return None

    def _endings(self, index: int, floor: int, text: str) -> list[tuple[int, str]]:
        """Return the line alone, then joined to more and more of the lines above it."""
        endings = [(index, text)]
        for start in range(index - 1, max(floor, index - _WRAPPED_LINES) - 1, -1):
            above = self._texts[start]
            if above is None or not (above or text.startswith("<")):
                break
            if above.endswith(":") or (above and self._is_command(above)):
                break
            text = f"{above} {text}".strip()
            endings.append((start, text))
        return endings


def _is_header_block(fields: Sequence[re.Match[str]]) -> bool:
    labels = [field[1] for field in fields]
    if _IS_LABEL.fullmatch(labels[0]):
        if any(_IS_LABEL.fullmatch(label) for label in labels[1:]):
            return True
        if _IS_FROM.fullmatch(labels[0]) and _ADDRESS.search(fields[0].string):
            return True
    elif any(_IS_FROM.fullmatch(label) for label in labels):
        return False  # a `PS: …` just above the block
    dated = any(_DATE.search(field.string) and _TIME.search(field.string) for field in fields)
    return dated and len(fields) >= 3


def _is_full_attribution(text: str) -> bool:
    return bool(_DATE.search(text) and (_WROTE.search(text) or _ADDRESS.search(text)))


def _is_short_attribution(text: str) -> bool:
    if _WROTE.search(text):
        last_word = text.rstrip(" :：").rpartition(" ")[2]
        return bool(_ADDRESS.search(text) or _TIME.search(text) or _WROTE.search(last_word))
    return bool(_DATE.search(text) and _TIME.search(text)) or bool(re.search(r"@[\w.-]++>:$", text))


def _is_bare_attribution(text: str) -> bool:
    """Return whether the line is an attribution that has no colon at its end."""
    if not (_ADDRESS.search(text) and _DATE.search(text)):
        return False
    if _WROTE.search(text) or BETWEEN_ARROWS.fullmatch(text):
        return True
    return text[0].isdigit() and text.endswith(">")
