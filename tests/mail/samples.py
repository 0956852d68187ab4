"""Saved mails with their labels. ATALANTA_PUBLIC_MAIL may name a folder with more of them."""

import json
import os
from pathlib import Path

import pytest

FOLDERS = [Path(__file__).parents[1] / "fixtures" / "mail"]
if public := os.environ.get("ATALANTA_PUBLIC_MAIL"):
    FOLDERS.append(Path(public))

SAMPLES = [
    pytest.param(labels.parent / expected["file"], expected, id=expected["file"])
    for folder in FOLDERS
    for labels in sorted(folder.rglob("expected.jsonl"))
    for expected in map(json.loads, labels.read_text("utf-8").splitlines())
]
