"""The tables of results. Names stay with the game's members, where `forget me` removes them."""

from datetime import datetime
from typing import Literal

from sqlalchemy import JSON
from sqlmodel import AutoString, Field, SQLModel

Dropout = Literal["resigned", "replaced", "autopilot"]


class StoredResult(SQLModel, table=True):
    """A finished game whose placings, if it has any, have been worked out."""

    __tablename__ = "club_result"

    game_id: str = Field(foreign_key="game.id", primary_key=True)
    ended_at: datetime  # its last move
    void: bool = False


class StoredPlacing(SQLModel, table=True):
    """How one person or bot did in a finished game."""

    __tablename__ = "club_placing"

    member_id: int = Field(foreign_key="member.id", primary_key=True)
    game_id: str = Field(foreign_key="club_result.game_id", index=True)
    seat: int
    place: int
    score: list[int] = Field(sa_type=JSON)  # the seat's profit, security and piracy at the end
    dropout: Dropout | None = Field(default=None, sa_type=AutoString)
    is_substitute: bool = False
    deadlines: int = 0
    missed: int = 0
    reply_seconds: list[int] = Field(default_factory=list, sa_type=JSON)
