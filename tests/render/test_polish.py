import re

import pytest

from pbem.language.phrase import Noun, say, say_n
from pbem.language.vocabulary import CASES
from pbem.render.translator import BLANK, Translator
from tests.render.catalog import polish, sentences


def forms(texts):
    return [texts] if isinstance(texts, str) else texts


def test_every_sentence_is_translated():
    translated = {message.id for message in polish() if all(forms(message.string))}
    assert len(sentences()) > 500 and sentences().keys() - translated == set()


def test_no_translation_guesses_at_the_readers_gender():
    gendered = re.compile(r"\w+ł[ae]ś\b|\w+ł[a]?byś\b|\{names?\} (?!wysyła)\w+ła?\b")
    assert [t for message in polish() for t in forms(message.string) if gendered.search(t)] == []


def test_a_translation_is_in_use_and_has_the_blanks_of_its_source():
    for message in filter(lambda message: message.id, polish()):
        assert message.id in sentences()
        wanted = {name for text in forms(message.id) for name, _ in BLANK.findall(text)}
        for text in forms(message.string):
            blanks = BLANK.findall(text)
            assert {name for name, _ in blanks} - {"n"} == wanted - {"n"}, text
            assert {way for _, how in blanks for way in how.split(",")} <= {
                "",
                "or",
                "bare",
                "city",
                *CASES,
            }


@pytest.mark.parametrize(
    ("n", "points"), [(1, "punkt"), (4, "punkty"), (5, "punktów"), (12, "punktów"), (22, "punkty")]
)
def test_plurals_and_cases(n, points):
    text = "You gain {n} {track} as {role}."
    phrase = say_n(text, text, n, track=Noun("profit"), role=Noun("shipowner"))
    assert Translator("pl")(phrase) == f"Jako armator dostajesz {n} {points} zysków."


def test_an_adjective_follows_its_noun():
    phrase = say("Your {role} is still aboard {ship}.", role=Noun("captain"), ship=Noun("blue"))
    assert Translator("pl")(phrase) == "Twój kapitan jest jeszcze na niebieskim statku."


def test_a_polish_question_offers_polish_answers_that_work(club):
    club.start("language pl").stack_port("oil", "ore", "arms")
    assert "Czy zostaniesz armatorem?" in club.ann.last.subject
    (question,) = club.ann.reply(club.ann.last.buttons[0])
    assert "Jako armator dobierasz ropę, rudę i broń." in question.text
    club.ann.reply(question.buttons[1])
    assert club.moves == ["take shipowner", "load ore"]
