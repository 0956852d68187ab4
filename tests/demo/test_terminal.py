import re

import pytest
from typer.testing import CliRunner

from pbem.cli import app
from pbem_engine.record import Record


@pytest.mark.slow
def test_each_round_is_told_and_the_record_is_kept_with_the_data(tmp_path):
    result = CliRunner().invoke(app, ["demo", "--auto", "--seed", "1", "--data", str(tmp_path)])
    (file,) = tmp_path.glob("*.json")
    assert f"pbem replay {file}" in result.stdout
    game = Record.loads(file.read_text("utf-8")).replay()
    told = re.findall(r"^ROUND (\d+)$", result.stdout, re.MULTILINE)
    assert game.over and told == [str(n + 1) for n in range(game.table().round)]
