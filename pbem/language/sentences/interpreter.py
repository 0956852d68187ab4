"""Reads a mail's sentences in order, and decides how sure each of their orders is.

An order is sure only if every word of its clause is known and used, and nothing near it hedges,
quotes or takes it back. Any other is a guess, which the writer is asked about.
"""

from dataclasses import replace

from pbem.language.answers import MOVE_VERBS, line_for
from pbem.language.command import Command
from pbem.language.sentences.choices import Choice
from pbem.language.sentences.clauses import (
    GAME_WORDS,
    PICK_VERBS,
    THINGS,
    VERBS,
    Clause,
    Sentence,
    sentences,
)
from pbem.language.sentences.conditions import conditioned, conditions_of, opposite
from pbem.language.sentences.moves import Moves
from pbem.language.sentences.orders import OK, Draft, Orders, role_for
from pbem.language.sentences.requests import requests
from pbem.language.sentences.tokens import Token, Words, best_tokens
from pbem_engine.pieces import LANES, LEVELS, ROLES

_DOUBTING = ("hedge", "wh", "joke", "?")
# Beside a move these are most often small talk: "Back from work, so: captain".
_IN_PASSING = ("back", "join", "decline", "resume", "set language")
_MOST_UNKNOWN = 4  # words in a clause that is still guessed at


class Interpreter:
    def __init__(self, is_bold: bool = False) -> None:
        """A bold one overlooks hedges and questions. It guesses where a mail has no order."""
        self._is_bold = is_bold
        self._orders = Orders()
        self._moves = Moves(self._orders)
        self._source = 0
        self._has_chat = self._has_unread_move = False
        self.doubts: set[int] = set()  # lines that speak of moves, and are not understood
        self.retractions: set[int] = set()  # lines that take an order back
        self.without_date: set[int] = set()  # lines that speak of an absence
        self.talk: set[int] = set()  # lines that plainly only talk about the game

    @property
    def used(self) -> set[int]:
        """The lines that have given, repeated or corrected an order."""
        return self._orders.sources

    @property
    def expects_a_choice(self) -> bool:
        """Whether a lone lane or level would go on with the sentences before it."""
        drafts = self._orders.drafts
        return bool(
            self._orders.correction
            or self._moves.open_topics
            or (drafts and not drafts[-1].is_verbatim)
        )

    def add(self, command: Command, source: int, is_sure: bool) -> Draft:
        """Add a command that was typed in one of its own forms."""
        line = line_for(command, None) if command.verb in MOVE_VERBS else None
        if line and line.topic in ROLES:
            self._moves.role = line.topic if line.has("take") else None
        return self._orders.add(Draft(source, command, line, is_sure, is_verbatim=True))

    def read(self, text: str, source: int, is_sure: bool = True) -> None:
        self._source, tokens = source, best_tokens(text)
        if self._is_bold:
            is_sure, tokens = False, [each for each in tokens if not _is_doubting(each)]
        found = list(sentences(tokens))
        for sentence in found:
            self._read_sentence(sentence, text, tokens)
        clauses = [clause for sentence in found for clause in sentence.clauses]
        if all(
            c.talk in ("past", "other", "said", "because", "name")
            for c in clauses
            if c.is_about_moves
        ):
            objects = clauses and clauses[0].follows("but except fix cancel")
            self.talk |= set() if objects or Words(tokens).has("undecided") else {source}
        is_sure &= not text.rstrip().endswith(":")  # a heading, or the start of a quote
        is_ironic = any(token.tag == "irony" for token in tokens) and any(map(_is_aside, clauses))
        for draft in self._orders.drafts:
            draft.is_sure &= draft.source != source or (is_sure and not is_ironic)

    def finish(self) -> list[Draft]:
        """Return the mail's orders, now that no later word can change them."""
        orders, moves = self._orders, self._moves
        if orders.correction == "cancel" and orders.drafts:
            orders.drop_last()
            self.doubts.add(self._source)
            self.retractions.add(self._source)
        for topic, source in moves.open_topics.items():
            role = None if topic in moves.half_read else role_for(topic)
            is_chosen = orders.last_for(topic, role or topic)
            if not (is_chosen or (topic == "plan" and any(d.line for d in orders.drafts))):
                self.doubts.add(source)
        self.doubts |= moves.wrong_words
        chosen = {p.value for d in orders.drafts if d.line for each in d.line.options for p in each}
        for value, source in moves.ruled_out.items():
            is_replaced = any(value in group and chosen & set(group) for group in (LANES, LEVELS))
            (self.doubts if value in chosen or not is_replaced else orders.sources).add(source)
        drafts = orders.drafts
        for draft in drafts if self._has_unread_move else ():
            draft.is_sure &= draft.is_verbatim or not (draft.line or draft.command == OK)
        if any(draft.is_verbatim and draft.is_sure for draft in drafts):
            drafts = [
                draft for draft in drafts if draft.is_sure or not (draft.is_bare or draft.is_vague)
            ]
        if any(draft.command and draft.command.verb in ("away", "back") for draft in drafts):
            self.without_date.clear()
            drafts = [draft for draft in drafts if not draft.has("auto") or draft.is_verbatim]
        if any(draft.line or draft.command == OK for draft in drafts):
            drafts = [d for d in drafts if not _is_in_passing(d)]
        for draft in drafts if len(drafts) > 1 else ():
            is_lone_word = draft.command and draft.command.verb in ("pick", "decline")
            draft.is_sure &= draft.is_verbatim or not is_lone_word
        only_names = all(draft.command and draft.command.verb == "name" for draft in drafts)
        if moves.weak_yes and only_names and not self.doubts:
            drafts = [moves.weak_yes, *drafts]
        if self._has_chat and len(drafts) == 1 and drafts[0].is_bare:
            drafts[0].is_sure = False
        return drafts

    def _read_sentence(self, sentence: Sentence, text: str, tokens: list[Token]) -> None:
        orders, moves = self._orders, self._moves
        moves.begin(self._source, sentence)
        asked, is_polite = [], sentence.has("please request can")
        for clause, command, is_sure in requests(sentence, text, tokens):
            asked.append(clause)
            clause.talk = "because"  # a move may follow it, as it may follow a reason
            orders.add(Draft(self._source, command, is_sure=is_sure, is_firm=is_polite))
        for clause in sentence.clauses:
            is_own = clause.has("me intent") or (
                clause.tokens[:1] and clause.tokens[0].tag == "command"
            )
            if (
                clause not in asked
                and is_own
                and clause.value("command") == "away"
                and not clause.has("past neg")
            ):
                self.without_date.add(self._source)
        if any(token[:2] == ("command", "new game") for token in tokens):
            return
        before, is_sure, is_open = list(orders.drafts), True, True
        for at, clause in enumerate(sentence.clauses):
            self._note_correction(clause)
            if clause in asked or not clause.tokens:
                continue
            if clause.is_condition and clause.talk in (None, "because"):
                is_sure &= clause.talk == "because" or self._read_condition(sentence, at)
            elif _is_aside(clause):
                is_sure &= self._weigh_aside(clause)
            else:
                is_open &= self._read_clause(sentence, at)
        if sentence.is_question and not sentence.has("request please"):
            is_short = len(sentence.tokens) <= 5 and len(sentence.clauses) == 1
            if not (sentence.has("can") or is_short or before):
                orders.drafts, moves.weak_yes = before, None
            is_sure = False
        last = sentence.clauses[-1]
        if not last.tokens and last.follows("or but if unless except over"):  # it breaks off
            is_sure = False
        if sentence.has("quote") and any(map(_is_aside, sentence.clauses)):
            is_sure = False
        for draft in moves.touched:
            draft.is_sure &= is_sure or draft.is_verbatim
        if not is_open and not sentence.is_question:
            self.doubts.add(self._source)

    def _note_correction(self, clause: Clause) -> None:
        orders = self._orders
        is_bare_no = [
            token.tag for token in clause.tokens if token.tag not in ("fill", "thanks")
        ] == ["neg"]
        answers_a_role = self._moves.waiting and not clause.follows("fix or cancel")
        if not orders.drafts:
            return
        if clause.follows("cancel") or (is_bare_no and not answers_a_role):
            orders.correction = "cancel"
        elif clause.follows("meant"):
            orders.correction = orders.correction if orders.correction == "cancel" else "meant"
        elif clause.follows("fix") and not clause.has("sorry"):
            orders.correction = orders.correction or "fix"
        if orders.correction and not clause.is_about_moves:
            orders.announcing.add(self._source)

    def _read_clause(self, sentence: Sentence, at: int) -> bool:
        """Read a clause of moves. Return False if it speaks of one that cannot even be guessed."""
        clause, moves = sentence.clauses[at], self._moves
        earlier = [each for each in sentence.clauses[:at] if each.tokens]
        after_chat = bool(earlier) and _is_aside(earlier[-1]) and not moves.touched
        if clause.follows("tweak") and not moves.orders.drafts:
            moves.agree(is_sure=not after_chat)
        count = len(moves.touched)
        is_read = moves.read(clause)
        names = sum(
            c.value[:1] == "@" for d in moves.touched[count:] if d.line for c in d.line.conditions
        )
        is_plain = (
            is_read
            and len(clause.unknown) <= (names and clause.has("from"))
            and not clause.follows("run-on")
        )
        if after_chat:
            is_plain &= _may_follow(earlier[-1], sentence.clauses[at:])
        for draft in moves.touched[count:]:
            draft.is_sure &= is_plain or draft.is_verbatim
        if len(moves.touched) > count:
            return True
        if not is_plain and (clause.is_about_moves or clause.has("any")):
            for draft in self._orders.drafts:
                draft.is_sure &= draft.is_verbatim
        return is_read or not clause.has(*GAME_WORDS)

    def _weigh_aside(self, clause: Clause) -> bool:
        """Weigh a clause that gives no order. Return whether its sentence's orders still stand."""
        orders, moves = self._orders, self._moves
        moves.stance, moves.waiting = None, []
        self._has_chat |= clause.talk != "because" and not clause.has("sorry")
        if moves.weak_yes and moves.weak_yes.source == self._source:
            moves.weak_yes.is_sure = False
        is_of_the_game = clause.has(*THINGS, "roles") or (clause.has("ship") and clause.has(*VERBS))
        is_unread_move = not clause.talk and is_of_the_game and not clause.has("track level")
        is_unread_move |= not clause.talk and clause.has(*GAME_WORDS)
        if not clause.talk and clause.tokens[0].tag in PICK_VERBS and len(clause.tokens) <= 3:
            self.doubts.add(self._source)  # "insure huge"
        self._has_unread_move |= is_unread_move or (clause.has("plan") and clause.talk == "said")
        is_change = clause.follows("or fix cancel else except over tweak")
        if (
            clause.talk in ("joke", "undecided")
            or is_unread_move
            or (is_change and clause.talk != "because" and not clause.follows("fix"))
        ):
            for draft in orders.drafts:
                is_left_to_us = clause.talk == "undecided" and (
                    draft.has("auto") or not (draft.line or draft.command == OK)
                )
                draft.is_sure &= draft.is_verbatim or is_left_to_us
        is_wish = clause.talk == "hedge" and clause.has("me") and clause.has(*PICK_VERBS)
        if is_wish or (clause.talk == "because" and clause.has("avoid follow")):
            self._has_unread_move = True  # "May I be the officer? I would patrol G2."
        if clause.talk == "because" or not moves.touched:
            return True
        if clause.talk in ("hedge", "wh", "said") and (
            clause.is_about_moves or len(clause.tokens) <= 2
        ):
            return False
        is_firm = any(draft.is_firm for draft in moves.touched) or len(moves.touched) > 1
        is_personal = clause.has("me sorry have") or clause.talk is not None
        return not clause.follows("but") and (
            is_firm or (is_personal and not moves.touched[-1].is_bare)
        )

    def _read_condition(self, sentence: Sentence, at: int) -> bool:
        """Put a condition on the order before it, or keep it for those after. False if unsure."""
        clause, moves = sentence.clauses[at], self._moves
        if (found := conditions_of(clause)) is None:
            return False
        later = [each for each in sentence.clauses[at + 1 :] if each.tokens]
        following = next((each for each in later if not each.is_condition), None)
        has_own_order = (
            following
            and not following.follows("else and but because so")
            and (following.is_about_moves or following.has("take"))
        )
        is_attached = not clause.joints - {"if", "unless"} or clause.follows("unless")
        is_in_a_chain = later and later[-1].is_condition and not clause.follows("and else")
        last = moves.touched[-1] if moves.touched else None
        if last and last.line and (is_attached or is_in_a_chain or not has_own_order):
            if clause.follows("unless") and last.has("pass") and not has_own_order:
                last.line = replace(last.line, options=Choice.of("take").options)
            elif clause.follows("unless"):
                found = list(map(opposite, found))
                if has_own_order and following:
                    following.joints.add("else")
            last.line = conditioned(last.line, found)
            return True
        for condition in found:
            if condition[1:] == ("=", "me") and not (
                moves.role and has_own_order and following and following.has("ransom")
            ):
                moves.role = condition.subject
        if (clause.has("ransom policy") and not clause.has("level")) or (
            clause.has("ransom") and following and not following.has(*GAME_WORDS)
        ):
            moves.suppose("release" if clause.has("ransom") else "policy", following)
        is_further = clause.follows("and") and at and sentence.clauses[at - 1].is_condition
        moves.conditions = [*moves.conditions, *found] if is_further else found
        return (
            bool(has_own_order)
            or bool(following and following.is_condition)
            or bool(later and later[0].is_condition)
        )


def _is_doubting(token: Token) -> bool:
    return token.tag in _DOUBTING and token.value != "not"


def _is_in_passing(draft: Draft) -> bool:
    is_asked_for = draft.is_verbatim or draft.is_firm
    return bool(draft.command and draft.command.verb in _IN_PASSING) and not is_asked_for


def _may_follow(chat: Clause, clauses: list[Clause]) -> bool:
    """Return whether an order is still plain when small talk stands before it in its sentence."""
    first = clauses[0]
    if first.follows("so") or chat.has("sorry") or chat.talk == "because":
        return True
    if first.follows(":"):  # it may bring somebody else's words
        return chat.tokens[0].tag != "unknown" and not chat.talk and not chat.has("irony praise is")
    if first.follows("and") and not chat.talk and not chat.has("me is have"):
        return False  # "Double it and I accept"
    if first.follows("but"):  # the small talk may have been a yes
        return bool(chat.talk) or chat.has("me")
    is_plan = sum(each.is_about_moves for each in clauses) > 1
    return first.is_firm or is_plan or first.has("auto ok plan")


def _is_aside(clause: Clause) -> bool:
    """Return whether a clause is talk, or has too many strange words and too few of the game's."""
    if clause.talk:
        return True
    unknown = len(clause.unknown) + clause.has("bad")
    has_verb = clause.has(*VERBS, "intent please be neg")
    if not clause.has(*GAME_WORDS):
        is_move = clause.has(*PICK_VERBS, "offer accept refuse") and clause.has(
            "cargo level vessel track missing"
        )
        is_move |= clause.has("auto") or (
            clause.has("rest all roles any") and clause.has("take pass")
        )
        is_move |= clause.has("pass ok same") and unknown <= 1
        is_move |= (
            clause.has("cargo track missing level vessel")
            and unknown == 1
            and len(clause.tokens) > 1
            and clause.follows("and", ", else or")
            and not clause.has("me is have")
        )
        is_strange = clause.has(
            "about command show unit length language address bot irony until held"
        )
        is_statement = clause.has("is get have") and not clause.has(
            "ok yes same praise rest all track missing cargo level follow"
        )
        return (unknown > 0 or is_strange or is_statement) and not (
            is_move and unknown <= _MOST_UNKNOWN
        )
    things = sum(token.tag in (*GAME_WORDS, "level", "cargo", "vessel") for token in clause.tokens)
    return unknown > (_MOST_UNKNOWN if has_verb else things + clause.has("plan"))
