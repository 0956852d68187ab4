"""How the log names a game and a member."""


def log_ids(game_id: str | None, member_id: int | None) -> str:
    """Return the end of a line of the log, as in " (game k7m2, member 5)", or "" for no game."""
    if not game_id:
        return ""
    return f" (game {game_id}, member {member_id})" if member_id else f" (game {game_id})"
