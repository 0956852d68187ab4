"""Searches over the worlds that agree with what its seat has seen.

Each move is tried in the same worlds with the same chance, so that luck cancels out. Normal bots
play the round to its end, and the position is scored. The worse half of the moves is then dropped.
"""

from collections.abc import Sequence
from math import ceil, exp, log2
from random import Random

from pbem_engine.bots import normal
from pbem_engine.bots.outlook import forecast
from pbem_engine.moves import OFFERS, Move
from pbem_engine.view import View
from pbem_engine.worlds import World, sample_world, variants

PLAYOUTS = 4000  # about a second

PLAYOUTS_A_WORLD = 150  # then a new one is sampled
VARIANTS = 40  # tries for each world
SURPRISE = 0.1  # the share of the others' cards that are taken to be laid at random
SPREAD = 0.8  # in doubts: a lead that makes a seat e times as likely to win, fitted to self-play

# These are left to the normal bot. What a pass gains or costs lies in later rounds, beyond the end
# of a playout. A policy costs nothing, and the pirates in a playout ignore the report.
_NOT_SEARCHED = ("offer", "policy", "report")


def choose(view: View, rng: Random, playouts: int = PLAYOUTS) -> Move:
    if len(view.legal) == 1 or view.legal[0].decision in _NOT_SEARCHED:
        return normal.choose(view, rng)
    worlds, weights = _worlds(view, rng, ceil(playouts / PLAYOUTS_A_WORLD))
    # The sort is stable, so a tie goes to what the normal bot would do.
    habit = normal.choose(view, rng)
    moves = sorted(rng.sample(view.legal, len(view.legal)), key=lambda move: move != habit)
    totals = dict.fromkeys(moves, 0.0)
    stages = ceil(log2(len(moves)))
    while len(moves) > 1:
        for world in _resample(worlds, weights, max(1, playouts // stages // len(moves)), rng):
            seed = rng.random()
            for move in moves:
                totals[move] += _playout(world, view.seat, move, Random(seed))
        moves = sorted(moves, key=lambda move: -totals[move])[: ceil(len(moves) / 2)]
    return moves[0]


def _worlds(view: View, rng: Random, count: int) -> tuple[list[World], list[float]]:
    found = [
        variant
        for _ in range(count)
        for variant in variants(sample_world(view, rng), view, rng, VARIANTS, chance_of)
    ]
    for world, _ in found:
        for seat in range(view.table.players):
            world.view(seat)  # so that the copies need not each read the whole log
    return [world for world, _ in found], [weight for _, weight in found]


def chance_of(view: View, move: Move) -> float:
    odds = normal.odds(view, view.legal)
    return (1 - SURPRISE) * odds[view.legal.index(move)] / sum(odds) + SURPRISE / len(odds)


def _resample(
    worlds: Sequence[World], weights: Sequence[float], count: int, rng: Random
) -> list[World]:
    """Pick `count` worlds in proportion to their weights, with less noise than drawing lots."""
    step = sum(weights) / count
    due, picked = rng.random() * step, []
    for world, weight in zip(worlds, weights, strict=True):
        due -= weight
        while due < 0:
            picked.append(world)
            due += step
    return picked


def _playout(world: World, seat: int, move: Move, rng: Random) -> float:
    game, this_round = world.copy(), world.state.round
    game.play(seat, move)
    while not game.over and game.state.round == this_round:
        game.play(game.seat, _normal_move(game, rng))
    return _chance_to_win(game, seat)


def _normal_move(game: World, rng: Random) -> Move:
    """Return the normal bot's move. A role that it always takes needs no view, which is slow."""
    if game.state.offered and normal.always_takes(game.state.offered, game.state.rules):
        return OFFERS[game.state.offered][0]
    return normal.choose(game.view(game.seat), rng)


def _chance_to_win(game: World, seat: int) -> float:
    table, ships = game.table(), game.state.ships
    if game.over:
        return (seat in table.winners) / len(table.winners)
    cargoes = {ship.colour: ship.cargo for ship in ships}
    policies = {ship.colour: ship.policy or "none" for ship in ships}
    outlooks = [forecast(table, each, cargoes, policies) for each in range(table.players)]
    standings = [outlook.standing() / (SPREAD * outlook.doubt) for outlook in outlooks]
    best = max(standings)
    odds = [exp(standing - best) for standing in standings]
    return odds[seat] / sum(odds)
