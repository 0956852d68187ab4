"""Puts phrases into one language, as plain text or as HTML."""

import gettext
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from babel import Locale
from babel.dates import format_datetime
from babel.lists import format_list
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po
from markupsafe import Markup, escape

from pbem.language.command import Command
from pbem.language.forms import VOCABULARIES
from pbem.language.grammar import write
from pbem.language.phrase import Blank, Noun, Phrase
from pbem.language.plain import plain
from pbem.language.vocabulary import CASES

# After the colon: a case, `or` for a list of alternatives, `bare` for a command without marks.
BLANK = re.compile(r"\{(\w+)(?::([\w,]+))?\}")
_LOCALES = {"en": Locale("en", "GB"), "pl": Locale("pl")}
_QUOTES = {"en": "“{}”", "pl": "„{}”"}


@cache
def _translations(language: str) -> gettext.NullTranslations:
    """Compile the language's .po file on first use, so that no built copy can go stale."""
    if language == "en":
        return gettext.NullTranslations()
    compiled = io.BytesIO()
    with (files("pbem_templates") / "translations" / f"{language}.po").open("rb") as source:
        write_mo(compiled, read_po(source, locale=language))
    return gettext.GNUTranslations(io.BytesIO(compiled.getvalue()))


@dataclass(frozen=True)
class Translator:
    language: str = "en"
    html: bool = False
    zone: str = "UTC"

    def __call__(self, blank: Blank, how: str = "") -> str:
        words = self._word(blank, how.split(","))
        return Markup(words) if self.html else words

    def _word(self, blank: Blank, how: Sequence[str]) -> str:
        match blank:
            case Phrase():
                return self._sentence(blank)
            case str():
                return self._escaped(plain(blank))
            case int():
                return str(blank).replace("-", "−")
            case Noun(name):
                forms = VOCABULARIES[self.language].nouns[name].split("|")
                case = next((CASES.index(each) for each in how if each in CASES), 0)
                return forms[case % len(forms)]
            case Command():
                return self._command(blank, bare="bare" in how)
            case datetime():
                local = blank.astimezone(ZoneInfo(self.zone))
                day = format_datetime(local, "EEE d MMM, HH:mm", locale=_LOCALES[self.language])
                return f"{day} {local.tzname()}"
        words = [self._word(item, how) for item in blank]
        if len(words) == 1:
            return words[0]
        return format_list(words, "or" if "or" in how else "standard", _LOCALES[self.language])

    def _sentence(self, phrase: Phrase) -> str:
        translations = _translations(self.language)
        if phrase.plural is None:
            text = translations.gettext(phrase.text)
        else:
            n = phrase.blanks["n"]
            assert isinstance(n, int)
            text = translations.ngettext(phrase.text, phrase.plural, n)

        def fill(found: re.Match[str]) -> str:
            blank = phrase.blanks[found[1]]
            words = self._word(blank, (found[2] or "").split(","))
            opens = not found.start() or found.string.endswith(". ", 0, found.start())
            return words[:1].upper() + words[1:] if opens and isinstance(blank, Noun) else words

        return BLANK.sub(fill, self._escaped(text))

    def _command(self, command: Command, bare: bool) -> str:
        line = self._escaped(plain(write(command, self.language)))
        if bare:
            return line
        return f"<b>{line}</b>" if self.html else _QUOTES[self.language].format(line)

    def _escaped(self, text: str) -> str:
        return str(escape(text)) if self.html else text
