"""What is known of each mail's delivery, and of outages. Aliases, remarks, a writer's language."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_TIME = sa.DateTime(timezone=True)


def _required(name: str, kind: Any, default: Any = None) -> sa.Column[Any]:
    return sa.Column(name, kind, nullable=False, server_default=default)


def upgrade() -> None:
    for table, column in (
        ("member", _required("excused", sa.Boolean(), sa.false())),
        ("question", _required("undelivered", sa.Boolean(), sa.false())),
        ("question", sa.Column("give_up_at", _TIME)),
        ("pulse", sa.Column("busy_until", _TIME)),
        ("pulse", _required("last_gap", sa.Float(), "0")),
        ("pulse", _required("usual_gap", sa.Float(), "0")),
        ("pulse", sa.Column("restored_from", _TIME)),
        ("pulse", sa.Column("install", sa.String())),
        ("pulse", _required("mark_serial", sa.Integer(), "0")),
        ("pulse", sa.Column("replaces", sa.String())),
        ("pulse", _required("is_refused", sa.Boolean(), sa.false())),
        ("pulse", sa.Column("outage_since", _TIME)),
        ("pulse", sa.Column("outage_reason", sa.String())),
        ("pulse", sa.Column("outage_ended_at", _TIME)),
        ("pulse", sa.Column("held_until", _TIME)),
        ("notification", sa.Column("failure_id", sa.Integer())),
        ("notification", sa.Column("claim_id", sa.Integer())),
        ("token", sa.Column("claim_id", sa.Integer())),
        ("person", _required("aliases", sa.JSON(), "[]")),
        ("person", sa.Column("writes_in", sa.String())),
        ("person", _required("questions", sa.String(), "usual")),
        ("game", sa.Column("greeting", sa.String())),
        ("member", _required("remarks", sa.JSON(), "[]")),
        ("talk", _required("shared_with", sa.JSON(), "[]")),
        ("inbox", sa.Column("gist", sa.String())),
        ("inbox", sa.Column("message_id", sa.String())),
        ("inbox", sa.Column("screened_as", sa.String())),
        ("inbox", sa.Column("member_id", sa.Integer())),
        ("inbox", _required("is_open", sa.Boolean(), sa.false())),
        ("notification", _required("is_open", sa.Boolean(), sa.false())),
        ("pulse", sa.Column("address", sa.String())),
        ("inbox", _required("made_progress", sa.Boolean(), sa.false())),
        ("mail_log", sa.Column("moves_before", sa.Integer())),
        ("mail_log", _required("talk_before", sa.Integer(), "0")),
        ("mail_log", _required("bounced", sa.Boolean(), sa.false())),
    ):
        op.add_column(table, column)
    op.create_index("ix_mail_log_shown_question_id", "mail_log", ["shown_question_id"])
    op.create_table(
        "mail_failure",
        sa.Column("id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("recipient", sa.String()),
        _required("since", _TIME),
        _required("tried_at", _TIME),
        _required("reason", sa.String()),
        _required("blame", sa.String()),
        _required("for_good", sa.Boolean()),
        _required("is_bounce", sa.Boolean()),
        _required("is_new", sa.Boolean()),
        _required("has_verdict", sa.Boolean()),
        sa.ForeignKeyConstraint(
            ["id"], ["notification.id"], name="fk_mail_failure_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_mail_failure"),
    )
    for name in ("recipient", "since", "is_new"):
        op.create_index(f"ix_mail_failure_{name}", "mail_failure", [name])
