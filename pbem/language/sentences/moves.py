"""Reads the phrases of one sentence as moves: agreement, roles, picks."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from pbem.language.command import Command
from pbem.language.sentences.choices import Choice, choice_of
from pbem.language.sentences.clauses import GAME_WORDS, PICK_VERBS, VERBS, Clause, Sentence
from pbem.language.sentences.conditions import conditioned, conditions_of
from pbem.language.sentences.orders import OK, Draft, Orders, role_for
from pbem.language.sentences.phrases import VALUES, Phrase, phrases, topic_of
from pbem.language.sentences.tokens import Token, Words
from pbem_engine.pieces import ROLES
from pbem_engine.plans.lines import PICKS, Condition, PlanLine, Topic

# Words that we know, but that have no place in a move.
_OUT_OF_PLACE = (
    "about", "held", "leaving", "patrolling", "unit", "address", "bot", "until", "command", "show",
    "strength", "length", "language", "format", "zone", "owns", "bad", "irony",
)  # fmt: skip
_AGREEING = ("ok", "yes", "praise", "same", "keep")


class Moves:
    """The moves of a mail's sentences. Each method that reads says whether it understood all."""

    def __init__(self, orders: Orders) -> None:
        self.orders = orders
        self.role: str | None = None  # the last that was taken or supposed
        self.open_topics: dict[str, int] = {}  # named or ruled out with no choice yet, by line
        self.wrong_words: set[int] = set()  # the lines that have one, as in "raid G7"
        self.half_read: set[str] = set()  # open topics, for which taking the role is not enough
        self.ruled_out: dict[str, int] = {}  # lanes and levels, with no decision named
        self.weak_yes: Draft | None = None  # an `ok` only if the mail holds nothing else
        self.begin(0, Sentence([], False))

    def begin(self, source: int, sentence: Sentence) -> None:
        self._source, self._sentence, self._clause = source, sentence, Clause()
        self.touched: list[Draft] = []  # by this sentence
        self.conditions: list[Condition] = []  # for the orders that follow
        self.waiting: list[Draft] = []  # roles whose yes or no may still follow
        self.stance: str | None = None  # which a list of roles shares
        self._is_list = self._always = self._hides = False
        self._replaces = False  # the next role comes in place of the last
        self._topic: str | None = None  # the decision last named without a choice

    def read(self, clause: Clause) -> bool:
        self._clause = clause
        self._always |= clause.has("always")
        if (
            clause.follows("and")
            and self._sentence.has("random")
            and [t.tag for t in clause.tokens] == ["lane"]
        ):
            clause.joints.add("or")
        if self._is_other_case(clause):
            clause.joints.add("else")
            clause.tokens = [each for each in clause.tokens if each.tag not in ("rest", "from")]
        if clause.follows("else"):
            self.conditions = []
        found = phrases(clause)
        if self.role == "insurer" and clause.has("cargo") and not clause.has("load role"):
            found = [Phrase([each for phrase in found for each in phrase.tokens])]
        is_conditional = self._reads_as_condition(found)
        results = [self._read_phrase(phrase) for phrase in found]
        if is_conditional:
            self.conditions = []
        return all(results)

    def _is_other_case(self, clause: Clause) -> bool:
        """Return whether "the rest" means other cases of a condition, and not other roles."""
        drafts = self.orders.drafts
        is_conditional = drafts and drafts[-1].line and drafts[-1].line.conditions
        is_pick = is_conditional and drafts[-1].topic not in ROLES
        return bool(is_pick) and clause.has("rest") and clause.has("level lane route accept refuse")

    def _reads_as_condition(self, found: list[Phrase]) -> bool:
        """Take out a phrase that is a condition with no "if", as in "high on arms"."""
        if len(found) == 1 and not self.conditions:
            return self._has_own_condition(found[0])
        if len(found) != 2 or self.conditions:
            return False
        for fact, order in (found, found[::-1]):
            is_cargo = fact.has("cargo") and order.has("level policy") and self.role != "shipowner"
            is_policy = fact.has("policy") and order.has("lane route") and not order.role
            is_plain = not fact.has(*PICK_VERBS, "take offer role accept refuse do")
            if is_plain and (
                is_cargo or (is_policy and (self.role == "captain" or order.has("sail")))
            ):
                self.conditions = conditions_of(fact) or []
                if self.conditions:
                    found.remove(fact)
                    return True
        return False

    def _has_own_condition(self, phrase: Phrase) -> bool:
        """Take a condition out of a phrase: "high for arms", "refuse a policy from Ann"."""
        cargoes = phrase.values("cargo")
        is_from = [a.tag == "from" and b.is_name for a, b in pairwise(phrase.tokens)]
        if len(cargoes) == 1 and phrase.has("level policy") and self.role == "insurer":
            self.conditions, dropped = [Condition("cargo", "=", cargoes[0])], ("cargo",)
            phrase.topics = {"insure"}
        elif any(is_from) and phrase.has("policy ransom") and len(phrase.unknown) == 1:
            role = "insurer" if phrase.has("policy") else "negotiator"
            self.conditions, dropped = [Condition(role, "=", f"@{phrase.unknown[0]}")], ("from",)
        else:
            return False
        phrase.tokens = [each for each in phrase.tokens if each.tag not in dropped]
        return True

    def _read_phrase(self, phrase: Phrase) -> bool:
        is_in_place = not phrase.has(*_OUT_OF_PLACE)
        if self._is_agreement(phrase):
            return self._read_agreement(phrase) and is_in_place
        if phrase.has("ok") and not phrase.has("neg") and not self.orders.drafts:
            self.agree(phrase.tokens[0].tag == "ok" and " " not in phrase.tokens[0].text)
        if (
            phrase.has("rest")
            and phrase.has("refuse accept")
            and not phrase.has("roles")
            and self.touched
            and self.touched[-1].topic in ("policy", "release")
        ):
            self._clause.joints.add("else")  # "take a high ransom, and refuse anything less"
            return self._read_verb(phrase)
        if phrase.has("rest") and not (
            self._topic in ("policy", "release") and not phrase.has("roles")
        ):
            return self._read_rest(phrase) and is_in_place
        is_statement = phrase.has("is get praise") and not self._clause.is_firm
        if phrase.role:
            is_in_place &= self._read_role(phrase, phrase.role) and not phrase.has("number")
            if not (phrase.is_pick or phrase.has("random")):
                return is_in_place and not is_statement
        elif not (phrase.is_pick or phrase.has("random most least")):
            return self._read_verb(phrase) and is_in_place
        is_explained = phrase.has("missing track offered any accept refuse hold")
        is_detail = bool(self.orders.drafts) and not phrase.has("praise")
        return (
            self._read_pick(phrase)
            and is_in_place
            and (not is_statement or is_explained or is_detail)
        )

    def _is_agreement(self, phrase: Phrase) -> bool:
        if phrase.has("plan"):
            return True
        if phrase.has("rest") and phrase.tokens[0].text.lower().startswith(("any", "każd")):
            return False  # "any role will do"
        if phrase.has("keep") and self.orders.drafts and not phrase.has("rest same ok all"):
            return False
        is_whole = phrase.has("rest") and not phrase.has("roles auto take pass")
        is_alone = not (phrase.has("role rest auto") or phrase.is_pick or self.waiting)
        return phrase.has(*_AGREEING) and (is_whole or (is_alone and not phrase.has("pass neg")))

    def _read_agreement(self, phrase: Phrase) -> bool:
        clause = self._clause
        if clause.follows("over"):
            return True
        if phrase.has("pass from") and clause.has("role"):  # "wywal z planu armatora"
            self.stance, self._is_list = phrase.stance or self.stance, True
            return True
        if phrase.has("plan") and phrase.has("neg refuse pass avoid") and not phrase.has("same"):
            self.open_topics.setdefault("plan", self._source)
            return True
        if phrase.has("neg refuse pass bad"):
            return False
        if phrase.has("rest") and phrase.has("roles") and not phrase.has("plan"):
            return self._read_rest(phrase)
        if phrase.has("plan ok same rest"):
            is_about_it = phrase.has("is") and not phrase.has(*_AGREEING)
            is_afterthought = bool(self.touched) and not phrase.has("plan same rest")
            return self.agree(not is_about_it and not is_afterthought)
        others = [each for each in self._sentence.clauses if each is not clause]
        if any(_amends(each) for each in others):
            return self.agree() if any(each.is_about_moves for each in others) else True
        if phrase.has("keep") and not phrase.has("yes") and not clause.unknown:
            return self.agree(not phrase.has("ship goods offer"))
        if not clause.unknown and not self.weak_yes:
            self.weak_yes = Draft(self._source, OK, is_sure=phrase.has("yes"), is_bare=True)
        return True

    def agree(self, is_sure: bool = True) -> bool:
        self._add(Draft(self._source, OK, is_sure=is_sure))
        return True

    def suppose(self, topic: str, clause: Clause | None) -> None:
        """Let a lone "take it" in that clause answer this decision."""
        if clause and not clause.has("lane route role", *PICK_VERBS, "ransom policy"):
            self._topic = topic

    def _read_rest(self, phrase: Phrase) -> bool:
        kind = next((tag for tag in ("auto", "ask", "random") if phrase.has(tag)), phrase.stance)
        is_said = bool(kind) or phrase.has("do yes praise ok")
        is_first = self._clause is self._sentence.clauses[0]
        if not (is_said or is_first or self.touched) and phrase.has("all"):
            return True  # "Happy New Year, all"
        has_exception = any(each.follows("except but") for each in self._sentence.clauses)
        draft = self._plan("rest", Choice.of(kind or (not is_said and self.stance) or "take"))
        draft.is_sure &= bool(is_said or has_exception or self.stance)
        draft.is_sure &= bool(kind) or len(self.orders.drafts) == 1
        self.stance, self.waiting = kind or self.stance or "take", [] if is_said else [draft]
        return not phrase.has("number")

    def _read_role(self, phrase: Phrase, role: str) -> bool:
        stance, is_sure = self._stance_towards(phrase)
        if stance == "take" and self._clause.follows("or else") and not self.conditions:
            last = self.touched[-1] if self.touched else None
            is_sure &= bool(last and last.line and last.line.conditions)
        is_any = any(t.tag == "avoid" and t.text.lower().startswith("any") for t in phrase.tokens)
        if is_any and not self.orders.drafts:
            self._plan("rest", Choice.of("take"))  # "anything but the insurer"
        is_sure &= self._clause.values("role").count(role) == 1 or self._clause.has(*VERBS)
        draft = self._plan(role, Choice.of(stance, is_sure=is_sure), is_beside_pick=phrase.is_pick)
        is_open = not phrase.is_pick and not phrase.stance and stance == "take"
        self.waiting = [*self.waiting, draft] if is_open else []
        self.stance = None if phrase.is_pick or self._replaces else stance
        self.role = role if stance == "take" else self.role
        return True

    def _stance_towards(self, phrase: Phrase) -> tuple[str, bool]:
        """Return what to do about the phrase's role, and whether that is sure."""
        clause = self._clause
        if self._replaces:
            self._replaces = False
            return "take", True
        if phrase.is_pick:
            return "take", not phrase.has("pass")
        if phrase.has("follow"):  # "za kapitana dziękuję"
            return ("pass", True) if clause.has("thanks") else (phrase.stance or "take", False)
        if phrase.has("keep") and not phrase.stance and not self._sentence.has("plan ok"):
            return "take", False  # "leave the officer" may mean either
        if phrase.has("auto ask") and phrase.stance != "pass":
            return "auto" if phrase.has("auto") else "ask", True
        is_first = not any(draft.topic in ROLES for draft in self.touched)
        if phrase.has("change") or (clause.follows("over") and phrase.tokens[0].tag == "role"):
            self._replaces = is_first or phrase.has("change")
            return "pass", True
        if clause.follows("except") and not self.orders.drafts and phrase.has("all any"):
            self._plan("rest", Choice.of("take"))  # "oprócz armatora wezmę wszystko"
            return "pass", True
        if stance := phrase.stance:
            if stance == "pass" and phrase.tokens[0].tag == "role" and clause.joints == {"and"}:
                self._pass_waiting(self.waiting)  # "oficera i reportera nie chcę"
            self._is_list = stance == "take" or phrase.has("pass take be")
            return stance, True
        after_rest = clause.follows("but") and self.touched and self.touched[-1].topic == "rest"
        if clause.follows("except") or after_rest:
            is_later = any(each.has("rest all any") for each in self._sentence.clauses)
            if not self.orders.drafts and not is_later:  # the rule itself was not understood
                self._plan("rest", Choice.of("take", is_sure=False))
            self._is_list = True
            return "take" if self.stance == "pass" else "pass", True
        clauses = self._sentence.clauses
        for after in clauses[clauses.index(clause) + 1 :][:1]:  # "kapitana i pirata biorę"
            is_verb_last = after.follows("and") and [t.tag for t in after.tokens[:1]] == ["role"]
            if (
                is_verb_last
                and after.has("take")
                and not after.has("neg")
                and not clause.follows("and")
            ):
                return "take", True
        is_own = clause.has("please only intent do yes") and not clause.follows("or")
        is_own &= not clause.has("plan")
        if self.stance in ("pass", "auto", "ask") and not is_own and not clause.follows("but so"):
            if self._is_list or clause.follows("and or") or not clause.joints:
                return self.stance, True
            return "take", False
        return "take", True

    def _pass_waiting(self, drafts: list[Draft]) -> None:
        for draft in drafts:
            assert draft.line
            draft.line = replace(draft.line, options=Choice.of("pass").options)
            draft.is_sure = len(drafts) == 1 and (draft.is_sure or draft.topic == "rest")
            self.role = None

    def _read_verb(self, phrase: Phrase) -> bool:
        """Read a verb that has no object of its own: "I pass", "officer: no", "else refuse"."""
        if phrase.has("any") and not phrase.stance and self.role and self.waiting:  # "any lane"
            return False
        stance, is_else = phrase.stance, self._clause.follows("else")
        last = self.touched[-1] if self.touched else None
        corrected = self.orders.correction and self.orders.last_for("policy", "release")
        last = last or corrected or None
        topic = self._topic or (last.topic if last else None)
        if phrase.has("auto ask"):
            if last and last.line and len(last.line.options) > 1:
                return True  # "G1 or G3, you pick"
            if topic in ROLES and not is_else:
                topic = [*PICKS[topic], "ransom"][-2 if topic == "reporter" else 0]
            elif not (self._topic or is_else):
                topic = None
            kind = "auto" if phrase.has("auto") else "ask"
            later = [x for c in self._sentence.clauses if c.is_condition for x in c.values("role")]
            if supposed := [c.subject for c in self.conditions if c.value == "me"] or later:
                topic, self.conditions = supposed[0], []
            is_sure = bool(topic) or not self._sentence.has("role lane until")
            self._plan(topic or "rest", Choice.of(kind, is_sure=is_sure))
            return not phrase.has("neg")
        is_answer = self._topic in ("policy", "release", "ransom", "insure")
        if self.waiting and not is_else and not is_answer and (stance or phrase.has(*_AGREEING)):
            if stance == "pass":
                self._pass_waiting(self.waiting[-1:])
            elif self.waiting[-1].topic == "rest":
                self.waiting[-1].is_sure = True
            self.waiting = []
            return True
        if stance and topic and (is_answer or is_else or phrase.has("accept refuse")):
            return self._read_answer(topic, stance, last)
        if is_else and phrase.has("follow") and last and last.topic == "raid":
            self._plan("raid", Choice.of("report"))
            return True
        if last and last.has(stance or ""):
            return True  # it says the same again
        if stance == "pass" and phrase.has("pass"):
            roles = [x for each in self._sentence.clauses for x in each.values("role")]
            if any(each.follows(":") and each.has("role") for each in self._sentence.clauses):
                self._is_list = True  # a heading, whose roles follow
            elif len(roles) == 1 and not self.touched and not self.orders.correction:
                self._plan(roles[0], Choice.of("pass", is_sure=False))
            elif self.orders.drafts and not self.orders.correction:
                self._plan("rest", Choice.of("pass"))
            else:
                self._add(Draft(self._source, Command("pass"), is_sure=not roles))
            self.stance = "pass"
        elif stance == "take" and self.weak_yes and not last:
            return self.agree()
        elif stance == "take" and last and last.command == OK:
            return True  # "no remarks on the plan, I accept"
        elif stance and phrase.has("accept refuse"):
            self._add(Draft(self._source, Command("accept" if stance == "take" else "refuse")))
        elif phrase.has("take"):
            self.stance = stance
        return (
            not self.conditions and not phrase.has("number relation avoid")
        ) or not phrase.tokens

    def _read_answer(self, topic: str, stance: str, last: Draft | None) -> bool:
        if topic in ROLES:
            if not (stance == "pass" and last and last.line and last.line.conditions):
                self._plan(topic, Choice.of(stance))
            return True
        answer = {"ransom": "release", "insure": "policy"}.get(topic, topic)
        if answer not in ("policy", "release"):
            return False
        if last and last.topic == "insure" and stance == "pass":  # "no policy, turn it down"
            self.orders.correction = "cancel"
        self.open_topics.pop(topic, None)
        self._plan(answer, Choice.of("accept" if stance == "take" else "refuse"))
        return True

    def _read_pick(self, phrase: Phrase) -> bool:
        topic, clause = self._topic_of(phrase), self._clause
        self.waiting, self.stance = [], None
        if clause.follows("over") and not self._replaces:
            return self._read_ruled_out(phrase, topic)
        if topic is None:
            return self._read_value(phrase)
        if topic == "steer" and phrase.value("vessel") == "new":
            topic = "sail"
        if topic == "steer" and (phrase.has("route") or self._sentence.has("hide")):
            topic = "sail" if self.role == "captain" or self._sentence.has("hide") else topic
        if topic == "load" and not phrase.has("load cargo most extreme number goods"):
            return True  # it only speaks of the scores
        if topic == "insure" and self._is_role_only(phrase):
            self._plan("insurer", Choice.of("take"))
            return True
        if topic == "insure" and self._topic is None and self._is_yes_to(phrase):
            topic, phrase = "policy", Phrase([*phrase.tokens, Token("accept", "", "")])
        choice = choice_of(phrase, topic)
        if self._hides and phrase.has("lane"):  # "decoy: G1"
            choice = Choice.of("hide", phrase.values("lane")[0])
        self._hides = topic == "sail" and phrase.has("hide bluff") and not phrase.has("lane")
        if (
            topic == "raid"
            and phrase.has("follow")
            and clause.follows("else")
            and not phrase.has(*VALUES)
        ):
            choice = Choice.of("report")
        if choice is None or not choice.options:
            self._topic = topic
            self.open_topics.setdefault(topic, self._source)
            if clause.unknown and choice:
                self.wrong_words.add(self._source)
            elif clause.unknown or phrase.has(*VALUES):
                self.half_read.add(topic)
            last = self.orders.last_for(topic)
            chosen = {pick.value for pick in last.line.options[0]} if last and last.line else set()
            return choice is not None or chosen.isdisjoint(
                t.value for t in phrase.tokens if t.value
            )
        if (
            topic == "report"
            and phrase.has("lie")
            and phrase.has("lane")
            and self.orders.last_for("sail")
        ):
            topic, choice = (
                "sail",
                Choice.of("hide", phrase.values("lane")[0], not phrase.has("report")),
            )
        is_owner = self.role == "shipowner" or self.orders.last_for("load")
        if topic == "insure" and is_owner and self.role != "insurer" and not phrase.has("insure"):
            if choice == Choice.of("level", "none"):  # "load grain, no policy"
                topic, choice = "policy", Choice.of("refuse")
            choice.is_sure = False
        is_misfit = self._topic not in (None, topic) and clause.has(self._topic or "")  # "load G1"
        is_lone_word = topic == "report" and not (
            self.role or clause.has("report tip me intent do")
        )
        choice.is_sure &= not is_misfit and not (is_lone_word and len(self._sentence.tokens) == 1)
        if phrase.has("accept") and topic in ("ransom", "insure"):
            choice.is_sure = False
        self._plan(topic, choice)
        self.open_topics.pop(self._topic or "", None)
        self._topic = None
        return True

    def _is_role_only(self, phrase: Phrase) -> bool:
        """Return whether "I'll insure if…" takes the role, and leaves the level open."""
        is_conditional = self.conditions or any(c.is_condition for c in self._sentence.clauses)
        return bool(is_conditional) and phrase.has("insure") and not self._sentence.has("level neg")

    def _is_yes_to(self, phrase: Phrase) -> bool:
        return bool(self.weak_yes) and not phrase.has("level neg insure offer role")

    def _topic_of(self, phrase: Phrase) -> str | None:
        """Return a phrase's decision. One with no verb goes on with a decision named before."""
        topic = topic_of(phrase, self.role)
        if phrase.has(*set(PICK_VERBS) - {"hide"}, "policy", "ransom", "role", "vessel", "tip"):
            if self._topic and phrase.has("vessel") and phrase.has("lane hold") and not topic:
                return self._topic
            is_boarding = self.orders.correction and self.orders.last_for("board")
            return topic or ("board" if is_boarding and phrase.has("vessel") else None)
        last = self.orders.last_for(*phrase.topics)
        is_near = last in self.touched or self._clause.follows("or else over")
        if self._topic in ("ransom", "insure") and phrase.has("accept refuse"):
            return "release" if self._topic == "ransom" else "policy"
        if self._topic in phrase.topics:
            return self._topic
        if last and (
            self.orders.correction
            or (
                is_near
                and (
                    not topic
                    or phrase.has("random")
                    or self._clause.follows("or else")
                    or phrase.has("level")
                )
            )
        ):
            return last.topic
        if not topic and last and role_for(last.topic) == self.role:
            return last.topic
        return topic or next((each for each in self.open_topics if each in phrase.topics), None)

    def _read_ruled_out(self, phrase: Phrase, topic: str | None) -> bool:
        """Read "instead of G1", and what may follow it in the same clause."""
        values = [token for token in phrase.tokens if token.tag in VALUES]
        self._topic = topic or self._topic
        if len(values) < 2:
            return bool(values)
        phrase.tokens.remove(values[0])
        self._replaces = True
        is_read, self._replaces = self._read_pick(phrase), False
        return is_read

    def _read_value(self, phrase: Phrase) -> bool:
        """Read a lane or a level whose decision only the open question can tell."""
        values = [token for token in phrase.tokens if token.tag in ("lane", "level", "vessel")]
        if phrase.value("vessel") and self._sentence.has("report lie truth") and len(values) == 1:
            self._plan("board", Choice.of("vessel", values[0].value))
            return not phrase.has("neg pass")
        if phrase.value("vessel") == "warship" and len(values) == 1 and phrase.has("take"):
            self.role = "officer"
            self._plan("officer", Choice.of("take"))
            return not phrase.has("neg")
        if len(values) == 1 and phrase.has("neg avoid pass") and not self.conditions:
            self.ruled_out[values[0].value] = self._source
            return True
        if len(values) != 1 or phrase.has("relation number is") or self.conditions:
            return False
        if (
            phrase.has("vessel")
            and phrase.has("be board")
            and self.orders.last_for("report", "reporter")
        ):
            self._plan("board", Choice.of("vessel", values[0].value))
            return True
        if phrase.has("vessel") and phrase.has("take do") and not self.role and len(values) == 1:
            self._plan("board", Choice.of("vessel", values[0].value, is_sure=False))
            return True
        if values[0].value in ("new", "mine"):
            return not phrase.has("keep take")
        following = self._sentence.clauses[self._sentence.clauses.index(self._clause) + 1 :]
        topics = (topic_of(each, self.role) for clause in following[:1] for each in phrases(clause))
        topic = next(filter(None, topics), None)
        if topic and following[0].follows("or and") and following[0].has(values[0].tag):
            self._plan(topic, Choice.of(values[0].tag, values[0].value))  # "G1 or G3 to raid"
            return True
        if values[0].tag == "lane" and any(
            each.has("hide") or (each.has("lie") and self._clause.has("real"))
            for each in following[:1]
        ):
            self._plan("sail", Choice.of("lane", values[0].value))
            return True
        is_alone = not self.orders.drafts or bool(self.orders.correction)
        command = Command("pick", {values[0].tag: values[0].value})
        self._add(Draft(self._source, command, is_sure=is_alone))
        return True

    def _plan(self, topic: str, choice: Choice, is_beside_pick: bool = False) -> Draft:
        line = PlanLine(cast(Topic, topic), choice.options, always=self._always)
        line = (
            line
            if is_beside_pick and self.conditions and self.role == topic
            else conditioned(line, self.conditions)
        )
        if (
            topic == "patrol"
            and (board := self.orders.last_for("board"))
            and self.role != "reporter"
        ):
            board.is_sure &= board.is_verbatim or bool(self.orders.last_for("reporter", "report"))
        return self._add(Draft(self._source, line=line, is_sure=choice.is_sure))

    def _add(self, draft: Draft) -> Draft:
        clause = self._clause
        draft.is_firm = clause.is_firm or (draft.command == OK and clause.has("plan"))
        verbs = (*PICK_VERBS, "take pass offer accept refuse auto ask do be")
        if draft.topic == "steer" and "captain" in Words(self._sentence.tokens).values("role"):
            draft.is_sure &= clause.has("steer hold")
        if draft.topic == "steer" and (
            draft.has("route") or (draft.has("missing") and clause.has("sail"))
        ):
            draft.is_sure = False
        draft.is_vague = not clause.has(*GAME_WORDS, *PICK_VERBS, "level cargo vessel auto")
        draft.is_bare = not (draft.is_firm or clause.has(*verbs, "neg", *_AGREEING))
        words = self._sentence.tokens
        if draft.is_bare and clause.tokens:  # "Thanks, captain!"
            before = words[: words.index(clause.tokens[-1])] if clause.tokens[-1] in words else []
            draft.is_sure &= not Words(before).has("thanks")
        kept = self.orders.add(draft, clause.joints)
        self.touched.append(kept)
        return kept


def _amends(clause: Clause) -> bool:
    words = [token.text.lower() for token in clause.tokens[:1]]
    return clause.follows("but tweak except") or clause.has("only") or words == ["minus"]
