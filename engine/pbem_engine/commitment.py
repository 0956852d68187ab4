"""A hash of the shuffle, given out at the start, that the final record can be checked against."""

import hashlib
from collections.abc import Sequence


def commitment(salt: str, port: Sequence[str]) -> str:
    """Hash the shuffle. The salt stops players from finding it by trying every order."""
    return hashlib.sha256(f"{salt}:{','.join(port)}".encode(errors="replace")).hexdigest()
