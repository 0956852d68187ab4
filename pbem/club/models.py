"""The tables of the club's members, its queue and its games."""

from datetime import datetime
from typing import Literal

from sqlmodel import AutoString, Field, SQLModel

# applied: waits for an organiser's approval.
Standing = Literal["invited", "applied", "member", "left"]


class ClubMember(SQLModel, table=True):
    """Somebody who is in the club, is on their way in, or has left."""

    __tablename__ = "club_member"

    person_id: int = Field(foreign_key="person.id", ondelete="CASCADE", primary_key=True)
    name: str
    name_key: str | None = Field(default=None, unique=True)  # the folded name, while it is held
    state: Standing = Field(sa_type=AutoString, index=True)
    since: datetime  # in that state
    was_invited: bool = False  # by an organiser, which happens once


class QueueEntry(SQLModel, table=True):
    """A member who waits for a table."""

    __tablename__ = "club_queue"

    person_id: int = Field(foreign_key="person.id", ondelete="CASCADE", primary_key=True)
    since: datetime
    heard_at: datetime  # when they last said that they want to play
    called_at: datetime | None = None  # a roll call that they have not answered
    offered_bots: bool = False
    takes_bots: bool = False


class ClubTable(SQLModel, table=True):
    """A game that the club has started, for a season or from the queue."""

    __tablename__ = "club_table"

    game_id: str = Field(foreign_key="game.id", primary_key=True)
