"""Make a player's text safe to put inside a line of a mail."""

import re
import unicodedata
from functools import lru_cache

_JOINERS = "\u200c\u200d"  # emoji and some scripts need them
# Our banner, a token's tag and an encoded word would each be taken for the real thing.
_LOOKALIKES = str.maketrans({"~": "∼", "#": "♯"})
_MARKS = re.compile(r"~\s*atalanta\s*~|#\s?\w{14}", re.IGNORECASE)


@lru_cache(maxsize=4096)  # a mail names the same few people many times
def plain(text: str, longest: int | None = None) -> str:
    """Return the text as one line, without control characters or direction marks."""
    if not (text.isascii() and text.isprintable()):
        text = "".join(map(_shown, text))
    text = " ".join(text.split()).replace("=?", "= ?")
    text = _MARKS.sub(lambda mark: mark[0].translate(_LOOKALIKES), text)
    if longest and len(text) > longest:
        return text[: longest - 1].rstrip() + "…"
    return text


def _shown(letter: str) -> str:
    if letter.isspace():
        return " "
    hidden = unicodedata.category(letter) in ("Cc", "Cf", "Cs") and letter not in _JOINERS
    return "" if hidden else letter
