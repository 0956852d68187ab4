"""Redeal all that a seat cannot see, and its mail is the same to the byte."""

from dataclasses import replace
from random import Random

import pytest

from pbem.render import story
from pbem.render.letter import Letter, Seats
from pbem.render.mails import render
from pbem_engine.game import Game
from pbem_engine.moves import Patrol
from pbem_engine.pieces import LANES
from pbem_engine.ruleset import ORIGINAL, STANDARD, TOURNAMENT
from pbem_engine.view import ONLOOKER
from pbem_engine.worlds import sample_world
from tests.club import NAMES
from tests.engine.first_round import LAUNCH, PORT, to_raid
from tests.games import play, positions


def mail(game, seat, since, language):
    view = game.view(seat)
    letter = Letter(
        "question" if view.legal else "report",
        language,
        pages={"history": story.history(game.history(seat), Seats(NAMES, seat))},
        title="Friday",
        names=NAMES,
        view=view,
        news=game.news(seat, since),
        asks=bool(view.legal),
        shows_table=True,
    )
    content = render(letter)
    assert content.pictures or not content.html or game.over
    return content


@pytest.mark.parametrize("seed", range(8))
def test_a_mail_depends_only_on_what_its_reader_was_shown(seed):
    rng = Random(seed)
    redealt = 0
    for game in positions(seed, tokens=7):
        if rng.random() < 0.15:
            seat = rng.choice([game.seat, game.seat, ONLOOKER, *range(game.table().players)])
            other = sample_world(game.view(seat), rng)
            redealt += other.state != game.state
            how = seat, rng.randint(0, len(game.moves)), rng.choice(["en", "pl"])
            assert mail(other, *how) == mail(game, *how)
    assert redealt


def with_each_patrol(game):
    """Replay the game with each card that this round's officer could have laid instead."""
    at = max(n for n, (_, move) in enumerate(game.moves) if isinstance(move, Patrol))
    before = Game.start(game.table().players, game.port, game.table().rules)
    for seat, move in game.moves[:at]:
        before.play(seat, move)
    for patrol in before.legal:
        yield play(before.copy(), str(patrol), *(str(move) for _, move in game.moves[at + 1 :]))


def blind_raids(rules, seed):
    """Yield the raids of a game by a pirate who has neither laid nor seen the warship's card."""
    for game in positions(seed, tokens=7, rules=rules):
        figures, aboard = game.state.figures, game.state.reporter_aboard
        knowing = [figures.get("officer"), figures.get("reporter") if aboard == "warship" else None]
        if game.state.decision == "raid" and game.seat not in knowing:
            yield game


def told(game, language):
    return game.view(game.seat), mail(game, game.seat, 0, language)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("rules", [TOURNAMENT, replace(ORIGINAL, spare_cards=True)])
def test_with_spare_cards_the_pirate_is_told_the_same_wherever_the_warship_goes(rules, seed):
    """The other games are really played, so this does not rest on the redeal's idea of the rule."""
    compared = 0
    for game in blind_raids(rules, seed):
        language = ("en", "pl")[seed]
        expected, others = told(game, language), list(with_each_patrol(game))
        assert len(others) >= 2 and all(told(other, language) == expected for other in others)
        compared += 1
    assert compared


def test_without_spare_cards_the_same_comparison_finds_the_warship():
    game = next(blind_raids(replace(TOURNAMENT, spare_cards=False), 0))
    found = [told(other, "en") for other in with_each_patrol(game)]
    assert len({tuple(view.secrets.deck.values()) for view, _ in found}) == len(found) > 1
    assert len({content.text for _, content in found}) == len(found)


@pytest.mark.parametrize(("rules", "lanes"), [(TOURNAMENT, LANES), (STANDARD, ("G2", "G3", "A1"))])
def test_where_a_redeal_of_the_pirates_view_puts_the_warship(rules, lanes):
    game = play(Game.start(6, PORT, rules), *LAUNCH, *to_raid("sail G2 hide A1", "patrol G3"))
    worlds = (sample_world(game.view(game.seat), Random(seed)) for seed in range(60))
    assert {world.state.cards["warship"] for world in worlds} == set(lanes)
