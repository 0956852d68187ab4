"""Redeal all that a seat cannot see."""

from collections.abc import Iterator
from random import Random

from pbem_engine import events as ev
from pbem_engine import moves
from pbem_engine.game import Game
from pbem_engine.moves import Move
from pbem_engine.pieces import Cargo, Lane
from pbem_engine.view import View
from pbem_engine.worlds.cards import cards_seen, sample_cards
from pbem_engine.worlds.port import sample_port
from pbem_engine.worlds.reuse import Model, variants
from pbem_engine.worlds.tokens import sample_token_moves

__all__ = ["World", "sample_world", "variants"]

World = Game  # a sampled one, which a bot may look into


def sample_world(view: View, rng: Random, model: Model | None = None) -> World:
    """Deal a random whole game, secrets and all, that gives the seat exactly this view.

    With a model, the policies of the ships at sea are drawn by its odds, and were accepted unless
    the seat knows better.
    """
    table = view.table
    port, loads = sample_port(view, rng)
    game = Game.start(table.players, port, table.rules)
    cards = sample_cards(cards_seen(view), table.rules.cards, rng)
    chance = (lambda move: model(game.view(game.seat), move)) if model else None
    token_moves = sample_token_moves(view, rng, chance)
    for move in _moves(view, game, iter(loads), iter(cards), token_moves):
        game.play(game.seat, move)
    return game


def _moves(
    view: View, game: Game, loads: Iterator[Cargo], cards: Iterator[Lane], tokens: Iterator[Move]
) -> Iterator[Move]:
    """Rebuild the moves from the seat's events, filling secret ones from the samples."""
    for event in view.seen:
        match event:
            case ev.Passed():
                yield moves.OFFERS[event.role][1]
            case ev.Took(how="freely"):
                yield moves.OFFERS[event.role][0]
            case ev.CardLaid(place="unknown"):
                yield moves.Sail(hide=next(cards), lane=next(cards))
            case ev.CardLaid() if event.place not in game.state.cards:
                assert game.state.decision
                yield moves.ONE_CARDS[game.state.decision][next(cards)]
            case ev.Launched():
                yield moves.LOADS[next(loads)]
            case ev.Boarded():
                yield moves.BOARDS[event.vessel]
            case ev.PolicyOffered() | ev.PolicyPlaced() | ev.RansomOffered():
                yield next(tokens)
            case ev.Ransomed() | ev.RansomRefused():
                yield moves.Release(isinstance(event, ev.Ransomed))
