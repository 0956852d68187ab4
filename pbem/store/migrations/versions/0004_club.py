"""The club's tables."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_TIME = sa.DateTime(timezone=True)


def _required(name: str, kind: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def _person() -> sa.Column[Any]:
    owner = sa.ForeignKey("person.id", ondelete="CASCADE")
    return sa.Column("person_id", sa.Integer(), owner, primary_key=True)


def upgrade() -> None:
    _members()
    _seasons()
    _results()


def _results() -> None:
    op.create_table(
        "club_result",
        sa.Column("game_id", sa.String(), sa.ForeignKey("game.id"), primary_key=True),
        _required("ended_at", _TIME),
        _required("void", sa.Boolean()),
    )
    op.create_table(
        "club_placing",
        sa.Column("member_id", sa.Integer(), sa.ForeignKey("member.id"), primary_key=True),
        sa.Column("game_id", sa.String(), sa.ForeignKey("club_result.game_id"), nullable=False),
        _required("seat", sa.Integer()),
        _required("place", sa.Integer()),
        _required("score", sa.JSON()),
        sa.Column("dropout", sa.String()),
        _required("is_substitute", sa.Boolean()),
        _required("deadlines", sa.Integer()),
        _required("missed", sa.Integer()),
        _required("reply_seconds", sa.JSON()),
    )
    op.create_index("ix_club_placing_game_id", "club_placing", ["game_id"])


def _members() -> None:
    op.add_column("member", _required("on_call", sa.Boolean(), sa.false()))
    op.create_table(
        "club_member",
        _person(),
        _required("name", sa.String()),
        sa.Column("name_key", sa.String(), unique=True),
        _required("state", sa.String()),
        _required("since", _TIME),
        _required("was_invited", sa.Boolean()),
    )
    op.create_index("ix_club_member_state", "club_member", ["state"])
    op.create_table(
        "club_queue",
        _person(),
        _required("since", _TIME),
        _required("heard_at", _TIME),
        sa.Column("called_at", _TIME),
        _required("offered_bots", sa.Boolean()),
        _required("takes_bots", sa.Boolean()),
    )
    op.create_table(
        "club_table", sa.Column("game_id", sa.String(), sa.ForeignKey("game.id"), primary_key=True)
    )


def _seasons() -> None:
    op.create_table(
        "club_season",
        sa.Column("id", sa.Integer(), primary_key=True),
        _required("title", sa.String()),
        _required("state", sa.String()),
        sa.Column("organiser_id", sa.Integer(), sa.ForeignKey("person.id", ondelete="SET NULL")),
        _required("games", sa.Integer()),
        _required("has_final", sa.Boolean()),
        _required("port_size", sa.Integer()),
        sa.Column("deadline_seconds", sa.Integer()),
        _required("rules", sa.JSON()),
        _required("has_date", sa.Boolean()),
        _required("created_at", _TIME),
        _required("due_at", _TIME),
        _required("stage", sa.Integer()),
        _required("is_warned", sa.Boolean()),
    )
    op.create_table(
        "club_entrant",
        sa.Column("season_id", sa.Integer(), sa.ForeignKey("club_season.id"), primary_key=True),
        _person(),
        _required("state", sa.String()),
        _required("joined_in", sa.Integer()),
        _required("lot", sa.Float()),
    )
    op.create_index("ix_club_entrant_state", "club_entrant", ["state"])
    op.create_table(
        "club_season_table",
        sa.Column("game_id", sa.String(), sa.ForeignKey("game.id"), primary_key=True),
        sa.Column("season_id", sa.Integer(), sa.ForeignKey("club_season.id"), nullable=False),
        _required("stage", sa.Integer()),
    )
    op.create_index("ix_club_season_table_season_id", "club_season_table", ["season_id"])
