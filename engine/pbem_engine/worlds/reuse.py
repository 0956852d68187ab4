"""Make variants of a sampled world, which is cheaper than sampling new ones."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from pbem_engine.game import Game
from pbem_engine.moves import ONE_CARDS, Move, OneCard, Sail
from pbem_engine.pieces import Lane
from pbem_engine.view import View
from pbem_engine.worlds.cards import cards_seen, sample_cards

# How likely a player with that view is to make that move.
Model = Callable[[View, Move], float]


def variants(
    world: Game, view: View, rng: Random, tries: int, model: Model
) -> list[tuple[Game, float]]:
    """Return distinct copies of `world` with the cards since the last voyage redealt.

    Each agrees with `view`, and comes with the chance that the other seats would lay its cards.
    """
    start = len(world.moves)
    # Each card but the unknown course stands for one move since the voyage.
    for _ in set(view.table.face_down) - {"unknown"}:
        start -= 1
        while not isinstance(world.moves[start][1], Sail | OneCard):
            start -= 1
    if start == len(world.moves):
        return [(world, 1.0)]
    past, recent = world.moves[:start], world.moves[start:]
    base = Game.start(view.table.players, world.port, view.table.rules)
    for seat, move in past:
        base.play(seat, move)
    for seat in range(view.table.players):
        base.view(seat)  # so that the copies need not each read the whole log
    cards, kept = cards_seen(view), _lanes(past)
    deals = [sample_cards(cards, view.table.rules.cards, rng, kept) for _ in range(tries)]
    distinct = dict.fromkeys(tuple(deal[len(kept) :]) for deal in deals)
    return [_play_on(base.copy(), recent, iter(lanes), view.seat, model) for lanes in distinct]


def _play_on(
    game: Game, moves: Sequence[tuple[int, Move]], lanes: Iterator[Lane], me: int, model: Model
) -> tuple[Game, float]:
    chance = 1.0
    for seat, move in moves:
        if isinstance(move, Sail):
            move = Sail(hide=next(lanes), lane=next(lanes))
        elif isinstance(move, OneCard):
            move = ONE_CARDS[move.decision][next(lanes)]
        if seat != me and isinstance(move, Sail | OneCard):
            chance *= model(game.view(seat), move)
        game.play(seat, move)
    return game, chance


def _lanes(moves: Sequence[tuple[int, Move]]) -> list[Lane]:
    lanes = []
    for _, move in moves:
        if isinstance(move, Sail):
            lanes += [move.hide, move.lane]
        elif isinstance(move, OneCard):
            lanes.append(move.lane)
    return lanes
