"""A rule set's values, in words."""

from collections.abc import Iterator

from pbem.language.phrase import Noun, Phrase, say
from pbem_engine.ruleset import ORIGINAL, STANDARD, RuleSet


def values(rules: RuleSet) -> Iterator[Phrase]:
    for cargo, worth in rules.cargo.items():
        yield say(
            "{cargo}: {profit} profit, {security} security.", cargo=Noun(cargo), **worth._asdict()
        )
    for level, (profit, piracy) in rules.insurance.items():
        if level != "none":
            yield say(
                "{policy}: {profit} profit. {ransom}: {piracy} piracy.",
                policy=Noun(f"policy {level}"),
                ransom=Noun(f"ransom {level}"),
                profit=profit,
                piracy=piracy,
            )
        elif profit:
            yield say("{policy}: {profit} profit.", policy=Noun("policy none"), profit=profit)
    yield say("Course cards for each lane: {n}.", n=rules.cards)


def house_rules(rules: RuleSet) -> Iterator[Phrase]:
    """Say how house rules differ from the standard ones. A standard game gets no line."""
    if rules in (STANDARD, ORIGINAL):
        return
    standard = list(values(STANDARD))
    own = [line for line in values(rules) if line not in standard]
    if rules.cards == ORIGINAL.cards and len(own) > 1:
        yield own.pop()  # four cards may be an old game's default, so they are stated apart
    yield say("The game has house rules, {name}, with these values of their own.", name=rules.name)
    yield from own
