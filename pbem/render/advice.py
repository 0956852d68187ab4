"""The advisor's reason for a move, in one sentence."""

from pbem.language.phrase import Noun, Phrase, say
from pbem_engine.bots.reasons import Advice, Reason
from pbem_engine.moves import Take
from pbem_engine.pieces import EARNS

_SENTENCES: dict[Reason, Phrase] = {
    Reason.ONLY_MOVE: say("There is no other choice."),
    Reason.OWN_PRICE: say("Whoever is both pirate and negotiator names their own ransom."),
    Reason.WARSHIP_LEAVING: say(
        "The warship is leaving the pirate zone, so this role earns nothing in this round."
    ),
    Reason.DENY_LOOK: say("The reporter may see a ship's course, so keep that from your rivals."),
    Reason.STAY_LOW: say(
        "You have security to spare, and more would only put you later in the offers."
    ),
    Reason.BEST_PROFIT: say("No cargo that you drew brings more profit."),
    Reason.PREMIUM: say("If the ship arrives, a larger policy pays you more."),
    Reason.SMALL_STAKE: say("The smaller the policy, the less you lose if the ship is ransomed."),
    Reason.OWN_COVER: say(
        "The ship is yours, so without a policy a ransom would cost you the cargo's profit."
    ),
    Reason.COVER: say("Accepting costs you nothing, and a policy covers you if there is a ransom."),
    Reason.NOTHING_HANDED: say("The insurer offered no policy, so both answers come to the same."),
    Reason.CALL_ESCORT: say(
        "Two missing cards of one lane show the officer where to escort your ship."
    ),
    Reason.SHORT_DANGER: say("Round Africa the pirates get one try at your ship, not two."),
    Reason.FALSE_TRAIL: say("Hiding another lane leaves the pirate guessing which one is yours."),
    Reason.LIKELY_SHIP: say(
        "A card of this lane is missing from the deck, so a ship may be sailing there."
    ),
    Reason.KNOWN_SHIP: say("You have seen a ship's card, so you know that it takes this lane."),
    Reason.SPARE_OWN_SHIP: say("This raid misses on purpose: a seizure could cost you points."),
    Reason.AVOID_WARSHIP: say(
        "Meeting the warship costs you piracy, and it is unlikely to be on this lane."
    ),
    Reason.IDLE_CARD: say("The warship is leaving the pirate zone, so any card will do."),
    Reason.DECOY: say("The warship is leaving the pirate zone, so its card is only a decoy."),
    Reason.WITNESS: say("Aboard the warship you gain security whenever it meets another vessel."),
    Reason.LOOK: say("The warship meets nobody in this round, so any vessel will do."),
    Reason.LURE: say("If the pirate believes this tip, the boat runs into the warship."),
    Reason.UNREADABLE: say("This lane was picked by chance, so that nobody can predict you."),
    Reason.CHEAP_RANSOM: say(
        "You gain the same from any ransom that is accepted, so offer the pirate little."
    ),
    Reason.SWEETENER: say("A higher ransom is harder to refuse, and a refusal costs you security."),
    Reason.ONLY_PIRACY: say("Only a ransom brings piracy, and a refusal costs you security."),
    Reason.COSTLY_RELEASE: say(
        "This ship's ransom may cost you profit, which you need more than piracy."
    ),
}


def explain(advice: Advice) -> Phrase:
    """Word the reason alone, so that it can stand beside a hint or a move that was played."""
    move, reason = advice
    if reason in _SENTENCES:
        return _SENTENCES[reason]
    assert isinstance(move, Take)
    role, track = Noun(move.role), Noun(EARNS[move.role])
    if reason is Reason.WEAKEST_TRACK:
        return say(
            "No track of yours is weaker than {track}, and as {role} you can add to it.",
            track=track,
            role=role,
        )
    return say(
        "Points come only from roles, and as {role} you can gain {track}.", role=role, track=track
    )
