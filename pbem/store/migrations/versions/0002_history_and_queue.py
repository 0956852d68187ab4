"""History and advice as facts, the outbox as three tables, and a column for each timer."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TIME = sa.DateTime(timezone=True)

# Each sentence that schema 0001 kept as history: its kind, and the blanks that name the actor,
# the members concerned and the value.
_EVENTS = {
    "{name} invites {names}.": ("invited", "name", "names", None),
    "{name} sets the number of bots to {n}.": ("bots set", "name", None, "n"),
    "{name} starts the game.": ("started", "name", None, None),
    "{name} changes the deadline for later questions.": ("deadline set", "name", None, None),
    "{name} extends the deadline by {span}.": ("extended", "name", None, "span"),
    "{name} pauses the game.": ("paused", "name", None, None),
    "{name} lets the game go on.": ("resumed", "name", None, None),
    "The pause has run out, and the game goes on.": ("pause expired", None, None, None),
    "The game goes on.": ("player returned", None, None, None),
    "{name} sends a reminder. The game is waiting for {awaited}.": (
        "nudged", "name", "awaited", None),
    "{name} has the advisor answer. The seat is that of {awaited}.": (
        "processed", "name", "awaited", None),
    "{name} has a mail sent again. It goes to {player}.": ("resent", "name", "player", None),
    "{name} announces: “{text}”": ("announced", "name", None, "text"),
    "{name} is now the game's moderator.": ("new moderator", None, "name", None),
    "{name} is watching the game.": ("watching", "name", None, None),
    "{name} has missed a deadline, and the advisor has stood in.": ("missed", None, "name", None),
    "{name} has missed two deadlines in a row, and is on autopilot.": (
        "autopilot", None, "name", None),
    "{name} resigns.": ("resigned", "name", None, None),
    "{name} wants another player in the seat of {old}.": ("replace asked", "name", "old", None),
    "{name} says no, so the seat of {old} stays as it is.": (
        "replace refused", "name", "old", None),
    "{new} takes over the seat of {old}.": ("seat taken", "new", "old", None),
    "{name} asks to undo move {number} and all after it.": (
        "rollback asked", "name", None, "number"),
    "Move {number} and all after it are undone.": ("rolled back", None, None, "number"),
    "{name} does not agree, so no move is undone.": ("rollback refused", "name", None, None),
    "The game is paused, so no move is undone.": ("rollback paused", None, None, None),
    "Not everybody has agreed in time, so no move is undone.": (
        "rollback expired", None, None, None),
    "The game has moved on, so no move is undone.": ("rollback overtaken", None, None, None),
    "{name} ends the game.": ("ended", "name", None, None),
    "Its moderator has called the game off.": ("called off", None, None, None),
    "Nobody has come back, so the game is closed.": ("deserted", None, None, None),
    "The game has not begun in two weeks, so it is called off.": (
        "lobby expired", None, None, None),
    "The service has been restored from a backup of {date}. Any later move is lost, and earlier"
    " mails can no longer be answered.": ("restored", None, None, "date"),
}  # fmt: skip

# How each of the advisor's sentences began.
_REASONS = {
    "There is no other choice": "ONLY_MOVE",
    "No track of yours is weaker": "WEAKEST_TRACK",
    "Points come only from roles": "ROLES_PAY",
    "Whoever is both pirate and negotiator": "OWN_PRICE",
    "The warship is leaving the pirate zone, so this role": "WARSHIP_LEAVING",
    "The reporter may see": "DENY_LOOK",
    "No cargo that you drew": "BEST_PROFIT",
    "Most ships arrive": "PREMIUM",
    "The smaller the policy": "SMALL_STAKE",
    "Accepting costs you nothing": "COVER",
    "The insurer offered no policy": "NOTHING_HANDED",
    "Two missing cards of one lane": "CALL_ESCORT",
    "Round Africa the pirates": "SHORT_DANGER",
    "Hiding another lane": "FALSE_TRAIL",
    "A card of this lane is missing": "LIKELY_SHIP",
    "You have seen a ship's card": "KNOWN_SHIP",
    "This raid misses on purpose": "SPARE_OWN_SHIP",
    "The warship is leaving the pirate zone, so its card": "DECOY",
    "Aboard the warship": "WITNESS",
    "The warship meets nobody": "LOOK",
    "If the pirate believes this tip": "LURE",
    "This lane was picked by chance": "UNREADABLE",
    "You gain the same from any ransom": "CHEAP_RANSOM",
    "A higher ransom is harder": "SWEETENER",
    "Only a ransom brings piracy": "ONLY_PIRACY",
    "This ship's ransom may cost": "COSTLY_RELEASE",
}


def upgrade() -> None:
    _split_wake_at()
    _split_outbox()
    _convert_history()
    _convert_advice()
    op.add_column("pulse", _flag("is_migrated"))


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())


def _split_wake_at() -> None:
    pause_ends = "coalesce(paused_for, '') IN ('away', 'moderator')"
    for name, when in (
        ("closes_at", f"state <> 'running' AND NOT {pause_ends}"),
        ("resumes_at", pause_ends),
        ("vote_ends_at", "state = 'running'"),
    ):
        op.add_column("game", sa.Column(name, _TIME))
        op.execute(f"UPDATE game SET {name} = wake_at WHERE {when}")
        op.create_index(f"ix_game_{name}", "game", [name])
    op.add_column("game", _flag("broken"))
    op.drop_index("ix_game_wake_at", "game")
    with op.batch_alter_table("game") as game:
        game.drop_column("wake_at")


def _create(name: str, *columns: sa.Column[Any], indexed: tuple[str, ...], **options: Any) -> str:
    """Create a table with its indexes, and return its columns' names as a list for SQL."""
    op.create_table(name, *columns, sa.PrimaryKeyConstraint("id", name=f"pk_{name}"), **options)
    for column in indexed:
        op.create_index(f"ix_{name}_{column}", name, [column])
    return ", ".join(column.name for column in columns)


def _key(table: str, name: str, kind: Any, target: str, **options: Any) -> sa.Column[Any]:
    return sa.Column(
        name, kind, sa.ForeignKey(f"{target}.id", name=f"fk_{table}_{name}"), **options
    )


def _mail_id(table: str) -> sa.Column[int]:
    key = sa.ForeignKey("notification.id", name=f"fk_{table}_id", ondelete="CASCADE")
    return sa.Column("id", sa.Integer(), key, nullable=False, autoincrement=False)


def _split_outbox() -> None:
    columns = _create(
        "notification",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("created_at", _TIME, nullable=False),
        _key("notification", "person_id", sa.Integer(), "person"),
        _key("notification", "member_id", sa.Integer(), "member"),
        sa.Column("address", sa.String()),
        sa.Column("language", sa.String()),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("headline", sa.JSON()),
        sa.Column("notes", sa.JSON(), nullable=False),
        sa.Column("pages", sa.JSON(), nullable=False),
        _key("notification", "question_id", sa.String(), "question"),
        _key("notification", "consent_id", sa.Integer(), "consent"),
        sa.Column("shows", sa.String()),
        sa.Column("cause", sa.Integer()),
        sa.Column("is_answer", sa.Boolean(), nullable=False),
        sa.Column("in_reply_to", sa.String()),
        sa.Column("answered_token", sa.String()),
        indexed=("person_id", "member_id", "question_id", "consent_id"),
        sqlite_autoincrement=True,
    )
    op.execute(f"INSERT INTO notification ({columns}) SELECT {columns} FROM outbox")
    columns = _create(
        "send_queue",
        _mail_id("send_queue"),
        sa.Column("member_id", sa.Integer()),
        sa.Column("next_try", _TIME, nullable=False),
        sa.Column("tries", sa.Integer(), nullable=False),
        sa.Column("claimed_by", sa.Integer()),
        sa.Column("raw", sa.LargeBinary()),
        indexed=("member_id", "next_try"),
    )
    op.execute(
        f"INSERT INTO send_queue ({columns}) SELECT {columns} FROM outbox WHERE state = 'waiting'"
    )
    columns = _create(
        "mail_log",
        _mail_id("mail_log"),
        sa.Column("recipient", sa.String()),
        sa.Column("message_id", sa.String(), nullable=False),
        sa.Column("token", sa.String()),
        sa.Column("text", sa.String()),
        sa.Column("written_at", _TIME, nullable=False),
        sa.Column("sent_at", _TIME),
        sa.Column("moves_told", sa.Integer()),
        sa.Column("talk_told", sa.Integer()),
        sa.Column("shown_question_id", sa.String()),
        indexed=("message_id", "token", "sent_at"),
    )
    op.execute(
        f"INSERT INTO mail_log ({columns}) SELECT {columns} FROM outbox"
        " WHERE message_id IS NOT NULL"
    )
    _continue_ids("notification", "outbox")
    op.drop_table("outbox")


def _continue_ids(new: str, old: str) -> None:
    """Have a new table's ids go on from those of the table that it replaces."""
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"DELETE FROM sqlite_sequence WHERE name = '{new}'")
        op.execute(f"UPDATE sqlite_sequence SET name = '{new}' WHERE name = '{old}'")
    else:
        ours, theirs = (f"pg_get_serial_sequence('{name}', 'id')" for name in (new, old))
        op.execute(f"SELECT setval({ours}, nextval({theirs}))")


def _table(name: str) -> sa.Table:
    return sa.Table(name, sa.MetaData(), autoload_with=op.get_bind())


def _convert_history() -> None:
    _create(
        "history",
        sa.Column("id", sa.Integer(), nullable=False),
        _key("history", "game_id", sa.String(), "game", nullable=False),
        sa.Column("at", _TIME, nullable=False),
        sa.Column("after_moves", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        _key("history", "by_id", sa.Integer(), "member"),
        sa.Column("about", sa.JSON(), nullable=False),
        sa.Column("value", sa.JSON()),
        indexed=("game_id",),
        sqlite_autoincrement=True,
    )
    connection, history = op.get_bind(), _table("history")
    members = connection.execute(_table("member").select().order_by("id")).all()
    # Whom each name can mean, likeliest first. Somebody who never sat down comes last.
    ids: dict[tuple[str, str], list[int]] = {}
    for member in sorted(members, key=lambda m: m.state == "gone" and m.former_seat is None):
        ids.setdefault((member.game_id, member.name), []).append(member.id)
    for member in members:
        for name in member.former_names:
            ids.setdefault((member.game_id, name), []).append(member.id)
    rows = []
    for act in connection.execute(_table("act").select().order_by("id")):
        facts = _facts(act, ids)
        rows.append(
            {key: getattr(act, key) for key in ("id", "game_id", "at", "after_moves")} | facts
        )
        if facts["kind"] == "seat taken":  # from here on, the name means its next holder
            holders = ids[act.game_id, act.news["blanks"]["old"]]
            holders.append(holders.pop(0))
    op.bulk_insert(history, rows)
    _continue_ids("history", "act")
    op.drop_table("act")


def _facts(act: sa.Row[Any], ids: dict[tuple[str, str], list[int]]) -> dict[str, Any]:
    """Read the facts out of a stored sentence. One that cannot be read is kept as it is."""
    try:
        kind, by, about, value = _EVENTS[act.news["text"]]
        actor, names = (act.news["blanks"].get(blank, []) for blank in (by, about))
        return {
            "kind": kind,
            # An admin's name was a phrase.
            "by_id": act.speaker_id or (ids[act.game_id, actor][0] if type(actor) is str else None),
            "about": [ids[act.game_id, n][0] for n in ([names] if type(names) is str else names)],
            "value": act.news["blanks"].get(value),
        }
    except (KeyError, TypeError):
        return {"kind": "legacy", "by_id": act.speaker_id, "about": [], "value": act.news}


def _convert_advice() -> None:
    connection, journal = op.get_bind(), _table("journal")
    one = (journal.c.game_id == sa.bindparam("game")) & (journal.c.number == sa.bindparam("entry"))
    for game_id in connection.scalars(sa.text("SELECT id FROM game")).all():
        changes = [
            {"game": game_id, "entry": row.number, "why": row.why | {"advice": _reason(row.why)}}
            for row in connection.execute(journal.select().where(journal.c.game_id == game_id))
            if row.why and row.why.get("advice")
        ]
        if changes:
            connection.execute(journal.update().where(one), changes)


def _reason(why: dict[str, Any]) -> str | None:
    text = why["advice"]["text"]
    return next((name for start, name in _REASONS.items() if text.startswith(start)), None)
