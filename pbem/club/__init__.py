"""The club: its members, and what joins their tables together. The game does not know of it."""

from importlib import import_module

# Importing a module enters its commands, its tables and its hooks.
_MODULES = (
    "models",
    "results",
    "stats",
    "roster",
    "joining",
    "members",
    "inviting",
    "organising",
    "finding",
    "meanings",
    "seasons.new_season",
    "seasons.organising",
    "seasons.stages",
    "voiding",
)
for _module in _MODULES:
    import_module(f"{__name__}.{_module}")
