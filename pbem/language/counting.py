"""Which form of a word goes with a number."""

from collections.abc import Sequence

from babel import Locale


def form_for(n: int, forms: Sequence[str], language: str) -> str:
    """Pick from the forms for one, for a few and for many. The last stands for any left out."""
    place = {"one": 0, "few": 1}.get(Locale(language).plural_form(n), 2)
    return forms[min(place, len(forms) - 1)]
