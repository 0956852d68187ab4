"""How a fault of ours is logged."""

import traceback


def where_it_failed(error: BaseException) -> str:
    """Return an error's type and traceback, but not its message, which may hold a secret."""
    frames = "".join(traceback.format_tb(error.__traceback__))
    return f"{type(error).__name__} at\n{frames}".rstrip()
