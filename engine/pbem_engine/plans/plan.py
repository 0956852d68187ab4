"""A seat's lines together, and the move that they give."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from pbem_engine.bots import normal
from pbem_engine.moves import Move
from pbem_engine.pieces import ROLES, Role
from pbem_engine.plans.conditions import holds
from pbem_engine.plans.lines import NEGOTIATIONS, PICKS, PlanLine, Topic, role_of, topic_of
from pbem_engine.plans.picks import moves_for
from pbem_engine.view import View


@dataclass(frozen=True, slots=True)
class Plan:
    lines: tuple[PlanLine, ...] = ()
    # It answers a round's mail, so that it also speaks by what it leaves out.
    whole: bool = False

    def changed(self, lines: Sequence[PlanLine]) -> "Plan":
        """Return the plan with these lines in place of the old ones for the same decisions."""
        replaced = {(line.topic, line.always) for line in lines}
        kept = [line for line in self.lines if (line.topic, line.always) not in replaced]
        return replace(self, lines=(*kept, *dict.fromkeys(lines)))

    def next_round(self) -> "Plan":
        return Plan(tuple(line for line in self.lines if line.always))

    def written_for(self, topic: Topic) -> list[PlanLine]:
        """Return the lines written for this topic, with `always` lines last."""
        return sorted((x for x in self.lines if x.topic == topic), key=lambda line: line.always)

    def lines_for(self, topic: Topic) -> list[PlanLine]:
        """Return the written and implied lines that may decide the topic, in the order tried."""
        rest = self.written_for("rest")
        if rest or not self.whole:
            return [*self.written_for(topic), *(x for x in rest if _covers(x, topic))]
        return [*self.written_for(topic), *self._implied(topic)]

    def wants(self, role: Role) -> bool:
        """Whether some line may take the role, or ask the player about it."""
        return any(x.has("take", "ask", "random") for x in self.lines_for(role))

    def _implied(self, topic: Topic) -> Iterator[PlanLine]:
        if topic in ROLES:
            picks = [pick for pick in PICKS[topic] if pick != "policy"]
            has_pick = any(x.topic in picks and not x.always for x in self.lines)
            yield PlanLine.of(topic, "take" if has_pick and not self.written_for(topic) else "pass")
        elif topic == "steer":
            if not self.written_for(topic):
                yield PlanLine.of(topic, "auto")
        elif (role := role_of(topic)) and not self.wants(role):
            yield PlanLine.of(topic, "auto")


def _covers(rest: PlanLine, topic: Topic) -> bool:
    if rest.has("take", "pass"):
        return topic in ROLES
    return rest.has("ask") or topic not in NEGOTIATIONS


class Played(NamedTuple):
    move: Move
    line: PlanLine
    skipped: int  # how many lines before it did not apply
    advice: normal.Advice | None = None


def follow(plan: Plan, view: View, rng: Random) -> Played | None:
    """Return the plan's move for the open question, or None if the player must be asked."""
    assert view.question
    for skipped, line in enumerate(plan.lines_for(topic_of(view.question))):
        if not all(holds(condition, view) for condition in line.conditions):
            continue
        for option in line.options:
            if option[0].kind == "ask":
                return None
            if option[0].kind == "auto":
                advice = normal.advise(view, rng)
                return Played(advice.move, line, skipped, advice)
            if left := moves_for(option, view):
                return Played(rng.choice(left), line, skipped)
    return None
