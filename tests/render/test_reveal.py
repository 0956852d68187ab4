"""A finished game's story and animation."""

import io

import pytest
from PIL import Image

from pbem.gameplay.ending import open_moves
from pbem.render import result, reveal
from pbem.render.letter import Seats
from pbem.render.picture.animation import animation_gif, scenes
from pbem.render.translator import Translator
from pbem_engine import events as ev
from pbem_engine.game import Game
from pbem_engine.view import ONLOOKER
from tests.club import NAMES
from tests.games import RECORDED, play, recorded


def test_the_story_shows_each_bluff():
    game = play(
        Game.start(6, ["oil", "arms", "ore"]),
        "take shipowner", "load arms", "take insurer", "insure high", "refuse policy",
        "take captain", "sail A1 hide G2", "take officer", "patrol G3", "take reporter",
        "board red", "report G1", "take pirate", "raid G1", "take negotiator",
    )  # fmt: skip
    (told,) = reveal.rounds(game.log, NAMES)
    assert [" ".join(map(Translator(), each)) for each in told.paragraphs[:3]] == [
        "Ann draws oil, arms and ore, and loads arms onto the red ship. Bob offers a high policy."
        " Ann secretly refuses, and the ship has no policy. Cat sends the red ship to A1, and"
        " hides G2 as a decoy.",
        "Dan sends the warship to G3. Eve sees A1 on the red ship, but reports G1: a lie!"
        " Fay follows the tip, and raids G1.",
        "The pirates find nobody.",
    ]


@pytest.mark.parametrize("name", [file.stem for file in RECORDED])
def test_every_move_and_every_voyage_is_told(name):
    game = recorded(name).replay()
    table, names = game.table(), NAMES[: game.table().players]
    numbers = [
        entry.number for each in reveal.history(open_moves(game), names) for entry in each.entries
    ]
    assert list(filter(None, numbers)) == list(range(1, len(game.moves) + 1))
    assert len(reveal.rounds(game.log, names)) == table.round
    shown = list(scenes(open_moves(game), Seats(names, ONLOOKER)))
    assert all(scene.caption for scene in shown) and shown[-1].view.table == table
    assert {scene.view.table.round for scene in shown} == set(range(1, table.round + 1))


@pytest.mark.parametrize("name", ["four-players", "five-players", "tie-third-track"])
def test_the_winner_leads_after_every_round_since_the_last_lead(name):
    game = recorded(name).replay()
    (winner,) = game.table().winners
    lead = result.last_lead(game.log, game.table().players, winner)
    at = next(n for n, event in enumerate(game.log) if event is lead.event)
    for end in (event for event in game.log[at:] if isinstance(event, ev.RoundEnded)):
        first, second = sorted((score.standing for score in end.scores), reverse=True)[:2]
        assert end.scores[winner].standing == first > second


def test_the_longest_games_animation_is_small_enough_to_mail():
    game = recorded("six-players-long").replay()
    gif = animation_gif(open_moves(game), ["W" * 40, "李", *NAMES[2:]], "pl")
    assert len(gif) < 600_000 and Image.open(io.BytesIO(gif)).n_frames > 2 * game.table().round
