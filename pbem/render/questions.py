"""What a player is asked, and what each legal answer would mean."""

from collections.abc import Callable
from typing import NamedTuple

from pbem.language.command import Command, command_for
from pbem.language.phrase import Noun, Phrase, say, say_n
from pbem.render.letter import Seats
from pbem.render.order import why_first
from pbem.render.roles import introduction
from pbem_engine import moves
from pbem_engine.moves import Move
from pbem_engine.pieces import EARNS, LANES, ROUTE, TRACKS, Decision, Lane
from pbem_engine.view import Question, View


class Choice(NamedTuple):
    command: Command
    meaning: list[Phrase]


class Asking(NamedTuple):
    headline: Phrase
    facts: list[Phrase]
    choices: list[Choice]


def asking(view: View, seats: Seats) -> Asking:
    assert view.question
    return _ASK[view.question.decision](view, view.question, seats)


def _choices(view: View, meaning: Callable[..., Phrase | list[Phrase]]) -> list[Choice]:
    meanings = ((move, meaning(move)) for move in view.legal)
    return [Choice(command_for(move), m if isinstance(m, list) else [m]) for move, m in meanings]


def _offer(view: View, question: Question, seats: Seats) -> Asking:
    assert question.role
    role, candidates = Noun(question.role), question.candidates
    later = candidates[candidates.index(view.seat) + 1 :]

    def meaning(move: Move) -> list[Phrase]:
        if isinstance(move, moves.Take):
            return [say("You play for {track}.", track=Noun(EARNS[move.role]))]
        if not later:
            return [say("Then {name} must take it.", name=seats.name(candidates[0]))]
        onward = say("It is offered to {name} next.", name=seats.name(later[0]))
        if candidates[0] == view.seat:
            return [onward, say("If everyone passes, you must take it.")]
        return [onward]

    headline = say("Will you be the {role}?", role=role)
    facts = [*introduction(question.role, view), *_order(view, question, seats), weakest(view)]
    return Asking(headline, facts, _choices(view, meaning))


def _order(view: View, question: Question, seats: Seats) -> list[Phrase]:
    """Explain the reader's place in the offer, if the scores decide it."""
    assert question.role
    if not view.table.rules.lowest_first:
        return []
    return why_first(question.role, view.seat, question.candidates, view.table) or [
        say(
            "The offer goes from the least {track} upwards: {names}.",
            track=Noun(EARNS[question.role]),
            names=[seats.marked(seat) for seat in question.candidates],
        )
    ]


def weakest(view: View) -> Phrase:
    tracks = [Noun(track) for track in view.score.weakest]
    if len(tracks) == len(TRACKS):
        return say("Your three tracks are level, and only the weakest will count.")
    return say_n(
        "Your weakest track, the one that counts, is {tracks}.",
        "Only your weakest track counts, and {tracks} are equally low.",
        len(tracks),
        tracks=tracks,
    )


def _load(view: View, question: Question, seats: Seats) -> Asking:
    def meaning(move: moves.Load) -> Phrase:
        values = view.table.rules.cargo[move.cargo]
        return say(
            "On arrival: {profit} profit for you, {security} security for the captain.",
            **values._asdict(),
        )

    drawn = [Noun(cargo) for cargo in view.secrets.drawn]
    facts = [
        say("As shipowner, you draw {tokens}.", tokens=drawn),
        say("Only you and the insurer will see the cargo."),
    ]
    headline = say("What will {ship} carry?", ship=_ship(question))
    return Asking(headline, facts, _choices(view, meaning))


def _insure(view: View, question: Question, seats: Seats) -> Asking:
    def meaning(move: moves.Insure) -> Phrase:
        if move.level == "none":
            return say("You neither gain nor risk anything.")
        profit = view.table.rules.insurance[move.level].profit
        return say("You gain {n} profit if it arrives, and lose {n} if it is ransomed.", n=profit)

    assert question.ship
    cargo = view.secrets.cargo[question.ship]
    facts = [
        say(
            "You are its insurer. It carries {cargo}, worth {profit} profit to its shipowner.",
            cargo=Noun(cargo),
            profit=view.table.rules.cargo[cargo].profit,
        ),
        say("The shipowner may refuse your policy in secret, and then you score nothing."),
    ]
    headline = say("Which policy do you offer for {ship}?", ship=_ship(question))
    return Asking(headline, facts, _choices(view, meaning))


def _policy(view: View, question: Question, seats: Seats) -> Asking:
    assert question.ship
    level, rules = view.secrets.handed[question.ship], view.table.rules
    at_risk = rules.cargo[view.secrets.cargo[question.ship]].profit

    def meaning(move: moves.Policy) -> Phrase:
        if move.accept and level != "none":
            return say(
                "If the ship is ransomed, the insurer pays and you lose nothing. If it arrives,"
                " the insurer gains {n} profit.",
                n=rules.insurance[level].profit,
            )
        return say(
            "If the ship is ransomed, you lose {n} profit. The insurer gains nothing.", n=at_risk
        )

    facts = [
        say("The insurer offers you {policy}.", policy=Noun(f"policy {level}")),
        say("Both answers come to the same. You are asked so that nobody else can tell.")
        if level == "none"
        else say("It costs you nothing. Only the captain will see your choice."),
    ]
    headline = say("Do you accept the policy for {ship}?", ship=_ship(question))
    return Asking(headline, facts, _choices(view, meaning))


def _sail(view: View, question: Question, seats: Seats) -> Asking:
    def meaning(lane: Lane) -> Phrase:
        if ROUTE[lane] == "gulf":
            return say("Through the Gulf: two rounds in danger, and it arrives in the third.")
        return say("Round Africa: one round in danger, and it arrives in the fourth.")

    facts = [
        say("You are its captain. If the pirate picks the same lane and the warship does not,"
            " your ship is seized."),
        say(
            "You also hide a second card, to mislead those who count the deck. It is drawn by"
            " chance, unless you name it: {example}.",
            example=command_for(moves.Sail("G2", "A1")),
        ),
    ]  # fmt: skip
    if view.table.rules.distinct_decoy:
        facts.append(say("In this game it is always of another lane than your ship's."))
    choices = [Choice(Command("sail", {"lane": lane}), [meaning(lane)]) for lane in LANES]
    return Asking(say("Which lane will {ship} take?", ship=_ship(question)), facts, choices)


def _steer(view: View, question: Question, seats: Seats) -> Asking:
    ship = view.table.ship(question.ship)
    assert ship

    def meaning(move: moves.Steer) -> list[Phrase]:
        holds = move.lane == ship.lane
        return [say("Hold your course.") if holds else say("Change lane."), *_count(view, move)]

    facts = [say("You are its captain, and it has one more round in the pirate zone. Your choice"
                 " is secret, even if you hold your course.")]  # fmt: skip
    headline = say("Where do you steer {ship}?", ship=_ship(question))
    return Asking(headline, facts, _choices(view, meaning))


def _patrol(view: View, question: Question, seats: Seats) -> Asking:
    if view.table.warship_leaving and view.table.rules.spare_cards:
        fact = say(
            "You are the officer, but the warship leaves the pirate zone and meets nobody this"
            " round, whichever card you lay."
        )
    elif view.table.warship_leaving:
        fact = say(
            "You are the officer, but the warship leaves the pirate zone and meets nobody this"
            " round. Your card is only a decoy for those who count the deck."
        )
    else:
        fact = say(
            "As officer you gain 1 security for each ship on your lane, and 2 if the pirates"
            " come there."
        )
    headline = say("Which lane will the warship patrol?")
    return Asking(
        headline, [fact, _counting(view)], _choices(view, lambda move: _count(view, move))
    )


def _board(view: View, question: Question, seats: Seats) -> Asking:
    def meaning(move: moves.Board) -> Phrase:
        ship = view.table.ship(move.vessel)
        if ship and ship.exposed:
            return say("You see its course, and gain 1 security if it is escorted.")
        if ship:
            return say("It is out of danger: there is nothing to see or to gain.")
        if view.table.warship_leaving:
            return say("You see its card, but it meets nobody this round.")
        return say("You see its course, and gain 1 security for each vessel that it meets.")

    facts = [say("You are the reporter. Next you will give the pirate a tip, true or false.")]
    return Asking(say("Which vessel do you board?"), facts, _choices(view, meaning))


def _report(view: View, question: Question, seats: Seats) -> Asking:
    aboard = view.table.reporter_aboard
    seen = view.secrets.cards.get(aboard) if aboard else None

    def meaning(move: moves.Report) -> list[Phrase]:
        truth = [say("This is the card on {vessel}.", vessel=Noun(aboard or ""))]
        return [*(truth if move.lane == seen else []), *_count(view, move)]

    facts = [say("Only this round's pirate will read your report. You may lie.")]
    return Asking(say("Which lane do you report?"), facts, _choices(view, meaning))


def _raid(view: View, question: Question, seats: Seats) -> Asking:
    def meaning(move: moves.Raid) -> list[Phrase]:
        reported = move.lane == view.secrets.cards["report"]
        tip = [say("The report names this lane.")] if reported else []
        return [*_count(view, move), *tip]

    facts = [
        say("As pirate you seize every ship in the zone on your lane. If the warship is there,"
            " you lose 1 piracy instead."),
        _counting(view),
    ]  # fmt: skip
    return Asking(say("Which lane do you raid?"), facts, _choices(view, meaning))


def _ransom(view: View, question: Question, seats: Seats) -> Asking:
    def meaning(move: moves.Ransom) -> Phrase:
        piracy = view.table.rules.insurance[move.level].piracy
        return say("The pirate would gain {n} piracy.", n=piracy)

    pirate = view.table.figures["pirate"]
    facts = [
        say("You are the negotiator, and the pirate is {name}.", name=seats.name(pirate)),
        say("A negotiator pays nothing. If the ransom is taken, you gain the cargo's security; if"
            " not, you both lose 1 security."),
    ]  # fmt: skip
    if pirate == view.seat:
        facts = [say("You are both the negotiator and the pirate, so you name your own price.")]
    facts += _own_loss(view, question)
    headline = say("What ransom do you offer for {ship}?", ship=_ship(question))
    return Asking(headline, facts, _choices(view, meaning))


def _release(view: View, question: Question, seats: Seats) -> Asking:
    level = view.secrets.ransom
    assert level

    def meaning(move: moves.Release) -> Phrase:
        if move.accept:
            piracy = view.table.rules.insurance[level].piracy
            return say("You gain {n} piracy, and the ship goes free.", n=piracy)
        return say(
            "You, the negotiator and its captain each lose 1 security, and its shipowner 1"
            " profit. Any later offer goes to the next pirate, not to you."
        )

    facts = [say("You are the pirate, and are offered {ransom}.", ransom=Noun(f"ransom {level}"))]
    facts += _own_loss(view, question)
    headline = say("Do you take the ransom for {ship}?", ship=_ship(question))
    return Asking(headline, facts, _choices(view, meaning))


def _own_loss(view: View, question: Question) -> list[Phrase]:
    """Warn the reader if accepting the ransom may cost them profit."""
    (ship,) = (each for each in view.table.ships if each.colour == question.ship)
    placed, handed = view.secrets.policy.get(ship.colour), view.secrets.handed.get(ship.colour)
    if ship.crew["shipowner"] == view.seat and placed == "none":
        n = view.table.rules.cargo[view.secrets.cargo[ship.colour]].profit
        return [say("It is your own ship, uninsured: a ransom costs you {n} profit.", n=n)]
    if ship.crew.get("insurer") == view.seat and handed and "none" not in (placed, handed):
        n = view.table.rules.insurance[handed].profit
        return [say("If your policy for it was accepted, a ransom costs you {n} profit.", n=n)]
    return []


def _counting(view: View) -> Phrase:
    if view.table.rules.spare_cards:
        return say(
            "You look through the deck of course cards. A missing card is a merchant ship's course"
            " or the decoy that the captain has hidden, and never the warship's or the report."
        )
    return say(
        "You look through the deck of course cards. A missing card is a vessel's course, the"
        " report, or the decoy that the captain has hidden."
    )


def _count(view: View, move: moves.OneCard) -> list[Phrase]:
    missing = view.table.rules.cards - view.secrets.deck[move.lane]
    if not missing:
        return [say("No card is missing.")]
    return [say_n("{n} card is missing.", "{n} cards are missing.", missing)]


def _ship(question: Question) -> Noun:
    assert question.ship
    return Noun(question.ship)


_ASK: dict[Decision, Callable[[View, Question, Seats], Asking]] = {
    "offer": _offer,
    "load": _load,
    "insure": _insure,
    "policy": _policy,
    "sail": _sail,
    "steer": _steer,
    "patrol": _patrol,
    "board": _board,
    "report": _report,
    "raid": _raid,
    "ransom": _ransom,
    "release": _release,
}
