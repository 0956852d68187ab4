"""HTML to the lines that its writer saw.

One pass over the tags, with no tree: HTML5 tree builders take quadratic time on deep nesting,
and they swallow an address that a client left unescaped, `<ann@example.org>`.
"""

import html
import re
from collections import Counter
from dataclasses import dataclass, replace

from pbem.mail import limits
from pbem.mail.lines import BodyLine, split

_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(?P<raw>script|style|title|xml)(?=[\s>]).*?(?:</(?P=raw)\s*+>|\Z)
      | <[!?][^>]*+>?
      | <(?P<end>/?)(?P<name>[a-z][\w:-]*+)(?=[\s/>])
        (?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^>])*+)>?""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE | re.ASCII,
)
_BLOCK = re.compile(
    r"address|article|aside|blockquote|body|caption|center|d[dlt]|div|fieldset|figure|footer|form"
    r"|h[1-6r]|header|html|li|main|[ou]l|p|pre|section|table|tr"
)
_VOID = re.compile(r"area|base|br|col|embed|hr|img|input|link|meta|source|wbr")
_STRUCK_OUT = ("del", "s", "strike")

_HIDDEN = re.compile(r"display:\s*+none|line-through")
_KEEPS_BREAKS = re.compile(r"white-space:\s*+(?:pre|break-spaces)")
_NO_MARGIN = re.compile(r"mso(?:normal|plain|list)|margin(?:-bottom)?:\s*+0")
_QUOTE = re.compile(r"""type=["']?cite|name=["']?quote""")
_INDENT = re.compile(
    r"margin: ?0(?:px)? 0(?:px)? 0(?:px)? 40px; ?border: ?(?:medium|none)"
)  # Gmail
_OPENS_QUOTE = re.compile(
    r"divrplyfwdmsg|yahoo_quoted|olk_src_body_section|stopspelling|moz-forward-container"
    r"|mail-editor-reference-message-container"
)
_SIGNATURE = re.compile(
    r"""gmail_signature|moz-signature|protonmail_signature|k9mail-signature|id=["']?signature"""
)
# Such a number is no character, and int() refuses a long enough one.
_HUGE_REFERENCE = re.compile(r"&#\d{10,}+;?")


@dataclass(frozen=True, slots=True)
class _Element:
    name: str = ""
    marked: bool = False
    signature: bool = False
    hidden: bool = False
    keeps_breaks: bool = False
    spaced: bool = False  # a blank line follows it

    def child(self, name: str, attributes: str) -> "_Element":
        blockquote = name == "blockquote" and not _INDENT.search(attributes)
        return _Element(
            name,
            self.marked or blockquote or bool(_QUOTE.search(attributes)),
            self.signature or bool(_SIGNATURE.search(attributes)),
            self.hidden or name in _STRUCK_OUT or bool(_HIDDEN.search(attributes)),
            self.keeps_breaks or name == "pre" or bool(_KEEPS_BREAKS.search(attributes)),
            name == "p" and not _NO_MARGIN.search(attributes),
        )


def html_lines(source: str) -> list[BodyLine]:
    """Raises TooLongError."""
    page = _Page()
    position = 0
    for count, found in enumerate(_MARKUP.finditer(source)):
        if count > limits.HTML_TAGS:
            raise limits.TooLongError
        page.write(source[position : found.start()])
        position = found.end()
        if found["end"]:
            page.close(found["name"].lower())
        elif found["name"]:
            page.open(found["name"].lower(), found["attributes"].lower())
    page.write(source[position:])
    page.end_line()
    return page.lines


class _Page:
    def __init__(self) -> None:
        self.lines: list[BodyLine] = []
        self._stack = [_Element()]
        self._open: Counter[str] = Counter()
        self._pieces: list[str] = []
        self._line = BodyLine("")  # what is known of the line being written

    def open(self, name: str, attributes: str) -> None:
        if name == "br" or _BLOCK.fullmatch(name):
            self.end_line(even_empty=name == "br")
        elif name in ("td", "th"):
            self.write(" ")
        if name == "hr":
            self.end_line(even_empty=True)
        if _OPENS_QUOTE.search(attributes):
            self.end_line()
            self._line = BodyLine("", opens_quote=True)
        if not _VOID.fullmatch(name):
            self._stack.append(self._stack[-1].child(name, attributes))
            self._open[name] += 1

    def close(self, name: str) -> None:
        if name == "br" or _BLOCK.fullmatch(name):
            self.end_line(even_empty=name == "br")
        while self._open[name]:
            element = self._stack.pop()
            self._open[element.name] -= 1
            if element.name == name:
                if element.spaced:
                    self.end_line(even_empty=True)
                return

    def write(self, source: str) -> None:
        element = self._stack[-1]
        if not source or element.hidden:
            return
        text = html.unescape(_HUGE_REFERENCE.sub("", source))
        for index, row in enumerate(split(text + "\n") if element.keeps_breaks else [text]):
            if index:
                self.end_line(even_empty=True)
            self._add(row, element)

    def end_line(self, *, even_empty: bool = False) -> None:
        if not self._pieces and (not even_empty or self._stack[-1].hidden):
            return
        if len(self.lines) >= limits.LINES:
            raise limits.TooLongError
        text = "".join(self._pieces)
        waiting = self._line.opens_quote and not text.strip()
        self.lines.append(BodyLine("") if waiting else replace(self._line, text=text))
        self._pieces, self._line = [], BodyLine("", opens_quote=waiting)

    def _add(self, text: str, element: _Element) -> None:
        if not self._pieces and not text.strip(" \t\r\n"):
            return
        self._pieces.append(text)
        if element.marked or element.signature:
            self._line = replace(self._line, marked=element.marked, signature=element.signature)
