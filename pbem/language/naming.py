"""Match a typed name against the players' names: in full, by one word, or inflected."""

import re
from collections.abc import Sequence

from pbem.language.text import words_of

_ENDING = re.compile(r"(?:owi|iem|em|ie|ii|ia|[aeiouy])$")
_SHORTEST_STEM = 2
# Before the ending -e a stem's last letter changes: Marta, Marcie.
_SOFTENED = (("sc", "st"), ("rz", "r"), ("dz", "d"), ("dz", "g"), ("c", "k"), ("c", "t"))


def fitting(typed: str, names: Sequence[str]) -> list[int]:
    """Return the indexes of the names that match best: exactly, else partly, else inflected."""
    words = words_of(typed)
    spelt = [words_of(name) for name in names]
    exact = [at for at, name in enumerate(spelt) if name == words]
    partly = [at for at, name in enumerate(spelt) if set(words) <= set(name)]
    inflected = [
        at
        for at, name in enumerate(spelt)
        if all(any(_stems(word) & _stems(part) for part in name) for word in words)
    ]
    return (exact or partly or inflected) if words else []


def _stems(word: str) -> set[str]:
    stem = _ENDING.sub("", word)
    stems = {word, stem, stem.removesuffix("i")}
    if word.endswith("e"):
        stems |= {stem[: -len(soft)] + hard for soft, hard in _SOFTENED if stem.endswith(soft)}
    stems.add(re.sub(r"e([klc])$", r"\1", word))  # Marek, Marka
    return {each for each in stems if len(each) >= _SHORTEST_STEM or each == word}


def split_off_name(text: str, names: Sequence[str]) -> tuple[str, str]:
    """Split the text into its leading name, which may have several words, and the rest."""
    words = text.split()
    whole = [words_of(name) for name in names]
    longer = (n for n in (4, 3, 2) if n <= len(words) and words_of(" ".join(words[:n])) in whole)
    length = next(longer, 1)
    return " ".join(words[:length]).strip(":,"), " ".join(words[length:]).lstrip(":,-– ")
