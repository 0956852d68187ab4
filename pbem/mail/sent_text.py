"""Which lines of a reply repeat the mail that we sent."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate

# What a client adds when it makes text of our HTML, and the token, which `sent` need not have.
_ADDED = re.compile(
    r"(?:mailto:|https?://|cid:)[^\s>\])]*+|\[(?:image|obraz|#)[^\[\]]{0,200}+\]", re.IGNORECASE
)
_NOT_KEPT = re.compile(r"[^a-z0-9\s]++")
_SORT_LETTERS = 48  # letters by which the places in our text are sorted


def _words(text: str) -> list[str]:
    return _NOT_KEPT.sub("", _ADDED.sub("", text).lower()).split()


def match_key(text: str) -> str:
    """Return only the ASCII letters and digits, which survive wrapping, markup and charsets."""
    return "".join(_words(text))


class SentText:
    """Our own text, searched by match key."""

    def __init__(self, lines: Iterable[str]) -> None:
        rows = [_words(line) for line in lines]
        words = [word for row in rows for word in row]
        self._letters = "".join(words)
        self._word_edges = {0, *accumulate(map(len, words))}
        self._line_edges = {0, *accumulate(sum(map(len, row)) for row in rows)}
        self.lines = Counter("".join(row) for row in rows)

    def __bool__(self) -> bool:
        return bool(self._letters)

    def __contains__(self, phrase: str) -> bool:
        return next(self.places(phrase), None) is not None

    def places(self, phrase: str, start: int = 0) -> Iterator[int]:
        """Yield each offset at which the phrase stands as whole words, in no particular order."""
        if not phrase:
            return
        wanted = phrase[:_SORT_LETTERS]
        for at in range(bisect_left(self._index, wanted, key=self._sort_key), len(self._index)):
            place = self._index[at]
            if not self._letters.startswith(wanted, place):
                return
            whole = place + len(phrase) in self._word_edges
            if whole and place >= start and self._letters.startswith(phrase, place):
                yield place

    @cached_property
    def _index(self) -> list[int]:
        """The offsets of our words, sorted for bisection: a scan for each line is quadratic."""
        return sorted(self._word_edges, key=self._sort_key)

    def _sort_key(self, place: int) -> str:
        return self._letters[place : place + _SORT_LETTERS]

    def continues_line(self, above: str, phrase: str) -> bool:
        """Return whether the two are the halves of one line of ours."""
        joints = (place + len(above) for place in self.places(above + phrase))
        return any(joint not in self._line_edges for joint in joints)

    def runs(self, keys: Sequence[str]) -> Iterator[list[int]]:
        """Yield the indexes of each stretch of lines that follows our text word for word."""
        run: list[int] = []
        for index, phrase in enumerate(keys):
            if not phrase:
                continue
            if run and keys[run[-1]] + phrase in self:
                run.append(index)
                continue
            if run:
                yield run
            run = [index] if phrase in self else []
        if run:
            yield run
