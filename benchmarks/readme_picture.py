"""Makes docs/mail.png, the README's picture of a real mail. It needs Chromium on the PATH.

python -m benchmarks.readme_picture
"""

import io
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.mail_length import with_pictures
from tests.club import Club

WIDTH, GAP, SCALE = 360, 24, 2


def a_question():
    with tempfile.TemporaryDirectory() as folder, closing(Club(folder, seed=2)) as club:
        club.start("title Friday pirates")
        _, mail = club.play_out(
            Random(5), until=lambda _, mail: mail.decision == "raid" and club.game.state.round > 2
        )
    return with_pictures(mail)


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 100}, device_scale_factor=SCALE)
        page.set_content(a_question())
        whole = Image.open(io.BytesIO(page.screenshot(full_page=True)))
        headings = ("The board", "Earlier courses")
        cuts = [page.get_by_text(text, exact=True).bounding_box()["y"] * SCALE for text in headings]
    # The one mail, cut into three columns.
    edges = [0, *map(int, cuts), whole.height]
    columns = [whole.crop((0, edges[at], whole.width, edges[at + 1])) for at in range(3)]
    sheet = Image.new("RGB", (3 * whole.width + 2 * GAP, max(c.height for c in columns)), "white")
    for at, column in enumerate(columns):
        sheet.paste(column, (at * (whole.width + GAP), 0))
    sheet.quantize(256, dither=Image.Dither.NONE).save(
        Path(__file__).parents[1] / "docs" / "mail.png", optimize=True
    )


if __name__ == "__main__":
    main()
