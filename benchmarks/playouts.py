"""Moves a second in random playouts, beside OpenSpiel's python_block_dominoes.

    python -m venv /tmp/spiel && /tmp/spiel/bin/pip install open_spiel
    PYTHONPATH=engine /tmp/spiel/bin/python benchmarks/playouts.py

The two take turns, so that a busy machine slows both alike. Setting a game up is timed too.
"""

import argparse
import cProfile
import sys
import time
from functools import partial
from math import sqrt
from random import Random
from statistics import mean, median, stdev

from pbem_engine.game import Game, shuffle_port
from pbem_engine.pieces import LENGTHS
from pbem_engine.ruleset import rules_for_new_game

TARGET = 2.5
TURN_SECONDS = 0.25
T_95 = 2.09  # Student's t for 20 turns


def atalanta(rules, rng):
    game = Game.start(4, shuffle_port(LENGTHS["standard"], rng), rules)
    while not game.over:
        game.play(game.seat, rng.choice(game.legal))
    return len(game.moves)


def load_dominoes():
    try:
        import pyspiel
        from open_spiel.python.games import block_dominoes  # noqa: F401 (it registers the game)
    except ImportError:
        sys.exit(f"This needs OpenSpiel.\n\n{__doc__}")
    game = pyspiel.load_game("python_block_dominoes")

    def dominoes(rng):
        """Counts every apply_action, the deal too. Each tile is as likely as any other."""
        state, actions = game.new_initial_state(), 0
        while not state.is_terminal():
            if state.is_chance_node():
                state.apply_action(rng.choice(state.chance_outcomes())[0])
            else:
                state.apply_action(rng.choice(state.legal_actions()))
            actions += 1
        return actions

    return dominoes


def speed(playout, rng, seconds=TURN_SECONDS):
    start, moves = time.process_time(), 0
    while (spent := time.process_time() - start) < seconds:
        moves += playout(rng)
    return moves / spent


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--turns", type=int, default=20, help="20 or more, for a sound interval")
    parser.add_argument("--rules", type=rules_for_new_game, default="standard", help="name or JSON")
    parser.add_argument("--profile", action="store_true", help="show where the engine's time goes")
    options, rng = parser.parse_args(), Random(1)
    playout = partial(atalanta, options.rules)
    if options.profile:
        with cProfile.Profile() as profile:
            speed(playout, rng, seconds=3)
        return profile.print_stats("tottime")
    dominoes = load_dominoes()
    turns = [(speed(playout, rng), speed(dominoes, rng)) for _ in range(options.turns)]
    ratios = [ours / theirs for ours, theirs in turns]
    ratio, half = mean(ratios), T_95 * stdev(ratios) / sqrt(len(ratios))
    print(f"Atalanta               {median(ours for ours, _ in turns):9,.0f} moves a second")
    print(f"python_block_dominoes  {median(theirs for _, theirs in turns):9,.0f} actions a second")
    print(f"ratio {ratio:.2f} ({ratio - half:.2f} to {ratio + half:.2f}); target {TARGET}")
    return sys.exit(ratio < TARGET)


if __name__ == "__main__":
    main()
