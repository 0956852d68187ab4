"""The exchange format: a game is its port order and its moves."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from pbem_engine.game import Game
from pbem_engine.moves import Move, parse_move
from pbem_engine.pieces import CARGOES, PLAYERS, PORT_SIZES, TOKENS_OF_EACH_CARGO, Cargo, Score
from pbem_engine.refusals import IllegalMove, Refusal
from pbem_engine.ruleset import ORIGINAL, RuleSet

FORMAT = 1


class BadRecord(ValueError):
    """The text is not a game record. The message names the key or the move at fault."""


class IllegalRecord(Exception):
    def __init__(self, number: int, seat: int, move: Move, refusal: Refusal) -> None:
        super().__init__(number, seat, move, refusal)
        self.number, self.seat, self.move, self.refusal = number, seat, move, refusal


@dataclass(frozen=True, slots=True)
class Record:
    players: int
    port: tuple[Cargo, ...]
    moves: tuple[tuple[int, Move], ...]
    rules: RuleSet = ORIGINAL
    names: tuple[str, ...] | None = None
    salt: str | None = None
    # Of a game that was played to its end, for programs that do not replay it.
    scores: tuple[Score, ...] | None = None
    winners: tuple[int, ...] | None = None

    @staticmethod
    def of(game: Game, names: tuple[str, ...] | None = None, salt: str | None = None) -> "Record":
        state = game.state
        record = Record(len(state.scores), game.port, tuple(game.moves), state.rules, names, salt)
        if game.over:
            return replace(record, scores=tuple(state.scores), winners=tuple(state.winners))
        return record

    def agrees_with(self, game: Game) -> bool:
        """Return whether the scores and winners that it gives, if any, are those of the game."""
        real = Record.of(game)
        return self.scores in (None, real.scores) and self.winners in (None, real.winners)

    def positions(self) -> Iterator[Game]:
        """Yield the same Game object before each move and after the last. Raises IllegalRecord."""
        game = Game.start(self.players, self.port, self.rules)
        yield game
        for number, (seat, move) in enumerate(self.moves, start=1):
            try:
                game.play(seat, move)
            except IllegalMove as illegal:
                raise IllegalRecord(number, seat, move, illegal.refusal) from None
            yield game

    def replay(self) -> Game:
        *_, game = self.positions()
        return game

    def dumps(self) -> str:
        data = {
            "format": FORMAT,
            "players": self.players,
            "names": self.names,
            "rules": _rules_json(self.rules),
            "salt": self.salt,
            "scores": self.scores,
            "winners": self.winners,
            "port": self.port,
            "moves": [[seat, str(move)] for seat, move in self.moves],
        }
        given = {key: value for key, value in data.items() if value is not None}
        return json.dumps(given, ensure_ascii=False) + "\n"

    @staticmethod
    def loads(text: str | bytes) -> "Record":
        try:
            data = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise BadRecord(f"it is not JSON ({error})") from None
        if not isinstance(data, dict) or "format" not in data:
            raise BadRecord("it must be an object with the keys format, players, port and moves")
        if type(data["format"]) is not int or data["format"] != FORMAT:
            raise BadRecord(f"its format is {data['format']!r}; this version reads format {FORMAT}")
        players = data.get("players")
        if type(players) is not int or players not in PLAYERS:
            raise BadRecord(f"players must be a number from {PLAYERS[0]} to {PLAYERS[-1]}")
        if not isinstance(data.get("salt"), str | None):
            raise BadRecord("salt must be text")
        return Record(
            players,
            _port(data.get("port")),
            _moves(data.get("moves"), players),
            _rules(data.get("rules")),
            _names(data.get("names"), players),
            data.get("salt"),
            _scores(data.get("scores"), players),
            _winners(data.get("winners"), players),
        )


def trace_line(game: Game) -> dict[str, Any]:
    """Return the position as a line of a `.trace.jsonl`."""
    state = game.state
    line: dict[str, Any] = {"round": state.round, "scores": [list(s) for s in state.scores]}
    if game.over:
        return line | {"winners": list(state.winners)}
    legal = sorted(str(move) for move in state.legal)
    return line | {"seat": state.seat, "decision": state.decision, "legal": legal}


def _port(port: object) -> tuple[Cargo, ...]:
    if not isinstance(port, list) or len(port) not in PORT_SIZES:
        raise BadRecord(f"port must list {PORT_SIZES[0]} to {PORT_SIZES[-1]} cargo tokens")
    for token in port:
        if token not in CARGOES:
            raise BadRecord(f"port holds {token!r}, but the cargoes are {', '.join(CARGOES)}")
    cargo, count = Counter(port).most_common(1)[0]
    if count > TOKENS_OF_EACH_CARGO:
        raise BadRecord(f"port holds {cargo} {count} times, but the box has {TOKENS_OF_EACH_CARGO}")
    return tuple(port)


def _moves(entries: object, players: int) -> tuple[tuple[int, Move], ...]:
    if not isinstance(entries, list):
        raise BadRecord('moves must be a list such as [[0, "take shipowner"]]')
    found = []
    for number, entry in enumerate(entries, start=1):
        match entry:
            case [seat, str(text)] if (
                type(seat) is int and 0 <= seat < players and (move := parse_move(text))
            ):
                found.append((seat, move))
            case _:
                raise BadRecord(
                    f"move {number}, {json.dumps(entry)}, must be a seat from 0 to {players - 1} "
                    'and a move of the game, such as [0, "take shipowner"]'
                )
    return tuple(found)


def _rules_json(rules: RuleSet) -> dict[str, Any] | None:
    """Return the rules, without the token values if those are the usual ones."""
    data = rules.to_json()
    if (rules.cargo, rules.insurance) == (ORIGINAL.cargo, ORIGINAL.insurance):
        del data["cargo"], data["insurance"]
    return None if rules == ORIGINAL else data


def _rules(data: object) -> RuleSet:
    try:
        return ORIGINAL if data is None else RuleSet.from_json(data)
    except ValueError as error:
        raise BadRecord(str(error)) from None


def _names(names: object, players: int) -> tuple[str, ...] | None:
    if names is None:
        return None
    if not isinstance(names, list) or [type(name) for name in names] != [str] * players:
        raise BadRecord(f"names must list {players} names, one for each seat")
    return tuple(names)


def _scores(scores: object, players: int) -> tuple[Score, ...] | None:
    if scores is None:
        return None
    if not isinstance(scores, list) or len(scores) != players or not all(map(_is_score, scores)):
        raise BadRecord(f"scores must list {players} scores such as [7, 9, 5], one for each seat")
    return tuple(Score(*score) for score in scores)


def _is_score(score: object) -> bool:
    return isinstance(score, list) and list(map(type, score)) == [int] * len(Score._fields)


def _winners(winners: object, players: int) -> tuple[int, ...] | None:
    if winners is None:
        return None
    if not isinstance(winners, list) or not all(
        type(seat) is int and 0 <= seat < players for seat in winners
    ):
        raise BadRecord(f"winners must list seats from 0 to {players - 1}")
    return tuple(sorted(winners))
