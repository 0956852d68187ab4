"""Whole games for the tests: recorded ones, and seeded random ones."""

from dataclasses import replace
from pathlib import Path
from random import Random

from pbem_engine.game import Game, shuffle_port
from pbem_engine.moves import parse_move
from pbem_engine.record import Record
from pbem_engine.ruleset import ORIGINAL, STANDARD, SWITCHES, TOURNAMENT

FOLDER = Path(__file__).parent / "fixtures" / "games"
RECORDED = sorted(FOLDER.glob("*.json"))
RULES = (STANDARD, ORIGINAL, TOURNAMENT, *(replace(ORIGINAL, **{x: True}) for x in SWITCHES))


def recorded(name):
    return Record.loads((FOLDER / f"{name}.json").read_bytes())


def positions(seed, players=None, tokens=None, rules=None):
    """Yield a random game before each move and after the last. `rules` default by the seed."""
    rng = Random(seed)
    port = shuffle_port(tokens or rng.randint(3, 18), rng)
    game = Game.start(players or rng.randint(4, 6), port, rules or RULES[seed % len(RULES)])
    stubborn = rng.random() < 0.3  # pirates who refuse bring on the rarer positions
    yield game
    while not game.over:
        refuse = stubborn and game.state.decision == "release" and rng.random() < 0.9
        game.play(game.seat, parse_move("refuse ransom") if refuse else rng.choice(game.legal))
        yield game


def play(game, *texts):
    for text in texts:
        game.play(game.seat, parse_move(text))
    return game
