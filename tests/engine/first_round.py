"""Positions in the first round of a six-player game."""

from pbem_engine.game import Game
from tests.games import play

PORT = ["oil", "arms", "ore", "cars", "grain", "oil", "medicine", "ore"]
LAUNCH = (
    "take shipowner", "load arms", "take insurer", "insure high", "accept policy", "take captain",
)  # fmt: skip


def after(*moves):
    game = play(Game.start(6, PORT), *LAUNCH, *moves)
    return game.view(game.seat)


def to_raid(sail, patrol, report="G1"):
    return (
        sail,
        "take officer",
        patrol,
        "take reporter",
        "board red",
        f"report {report}",
        "take pirate",
    )
