"""Who is writing, with which token, and the answer that grows as the lines are carried out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pbem.gameplay.context import GameContext, UnitOfWork
from pbem.gameplay.notifications import Notification, Shows
from pbem.language.command import Command
from pbem.language.phrase import Blank, Phrase, say
from pbem.language.reading import Reading
from pbem.mail.incoming import Correspondent
from pbem.render.letter import Kind
from pbem.store import games, people, tokens
from pbem.store.models import Consent, Member, Person, Question, Token
from pbem_engine.plans.checks import Obstacle
from pbem_engine.plans.lines import PlanLine, Topic

_GRAVITY: tuple[Kind, ...] = ("receipt", "report", "error")


class Refused(Exception):
    """The writer's mistake: why, and what to write instead. The line has changed nothing."""

    def __init__(self, *reasons: Phrase) -> None:
        super().__init__()
        self.reasons = reasons


@dataclass
class Answer:
    kind: Kind | None = None  # None: no mail is needed
    headline: Phrase | None = None
    notes: list[Phrase] = field(default_factory=list)
    pages: dict[str, Blank] = field(default_factory=dict)
    shows: Shows | None = None
    played: list[Command] = field(default_factory=list)  # a move gets no receipt of its own
    about: Member | None = None  # if it belongs to another game than the token's
    is_farewell: bool = False  # the writer is to be forgotten once the mail is done
    changed: bool = False  # such a mail counts against no limit
    # Mails of their own that the writer asked for: consents, and copies of questions.
    others: list[tuple[Member | Person, Notification]] = field(default_factory=list)

    def tell(
        self, kind: Kind, headline: Phrase, *notes: Phrase, pages: Mapping[str, Blank] | None = None
    ) -> None:
        if self.kind is None or _GRAVITY.index(kind) > _GRAVITY.index(self.kind):
            self.kind, self.headline = kind, headline
        self.notes += [note for note in notes if note not in self.notes]
        self.pages |= pages or {}


@dataclass
class PlanEdit:
    """The plan's lines of one mail. They are put into the plan together, after its last line."""

    lines: list[PlanLine] = field(default_factory=list)
    # If the mail answers a round's: the lines to start from. None keeps the present ones.
    base: Sequence[PlanLine] | None = None
    answers_round: bool = False
    useless: list[tuple[PlanLine, Obstacle]] = field(default_factory=list)
    decided: list[Topic] = field(default_factory=list)  # by a rule, so later lines were fallbacks
    unmet: list[PlanLine] = field(default_factory=list)  # for the question, and they gave no move
    read_back: bool = False


@dataclass
class Request:
    uow: UnitOfWork
    sender: Correspondent
    token: Token | None  # only one that is the sender's
    reading: Reading
    recipients: tuple[Correspondent, ...] = ()
    from_shell: bool = False
    game_id: str | None = None  # while an admin's `game ID …` is carried out
    answer: Answer = field(default_factory=Answer)
    plan_edit: PlanEdit = field(default_factory=PlanEdit)

    @cached_property
    def person(self) -> Person:
        """Not for strangers: it makes a person of whoever is not one yet."""
        if self.token:
            return people.by_id(self.uow.session, self.token.person_id)
        return people.find_or_add(self.uow.session, self.sender.address)

    @cached_property
    def is_stranger(self) -> bool:
        if self.token or self.from_shell or self.uow.settings.may_create(self.sender.address):
            return False
        person = people.by_address(self.uow.session, self.sender.address)
        return not person or not games.memberships(self.uow.session, person.id)

    @cached_property
    def membership(self) -> Member | None:
        """Whose seat or invitation the token names."""
        if not self.token or self.token.member_id is None:
            return None
        return games.member(self.uow.session, self.token.member_id)

    @property
    def member(self) -> Member:
        """For commands that only a game's members may use."""
        assert self.membership
        return self.membership

    @property
    def game(self) -> GameContext:
        return self.uow.lock_game(self.game_id or self.member.game_id)

    @property
    def is_admin(self) -> bool:
        """Anybody can write an admin's address into From, so it takes a token too."""
        is_proven = self.token is not None and not self.is_unconfirmed_address
        return self.from_shell or (is_proven and self.sender.address in self.uow.settings.admins)

    @property
    def insider(self) -> Member | None:
        """The writer, unless they act on a game from outside, as an admin."""
        return None if self.game_id else self.membership

    @property
    def actor(self) -> str | Phrase:
        """Who the table is told has done it."""
        return self.insider.name if self.insider else say("The admin")

    @cached_property
    def replied_to(self) -> Question | None:
        """The question of the mail that this one answers, open or not."""
        if not self.token or self.token.question_id is None:
            return None
        return games.question(self.uow.session, self.token.question_id)

    @property
    def consent(self) -> Consent | None:
        if not self.token or self.token.consent_id is None:
            return None
        return tokens.consent(self.uow.session, self.token.consent_id)

    @property
    def is_unconfirmed_address(self) -> bool:
        """The sender was asked whether the address is that person's, and may only answer that."""
        if not self.consent or not self.consent.address:
            return False
        return people.by_address(self.uow.session, self.sender.address) is not self.person

    @property
    def language(self) -> str:
        """In which the writer is used to hearing from us."""
        if not self.is_stranger and not self.from_shell and self.person.language:
            return self.person.language
        if self.membership:
            return self.uow.lock_game(self.membership.game_id).stored.language
        return self.reading.language or "en"
