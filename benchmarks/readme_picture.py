"""Makes docs/mail.png, the README's picture of three real mails. It needs Chromium on the PATH.

python -m benchmarks.readme_picture
"""

import io
import shutil
from pathlib import Path
from random import Random

from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.mail_length import mails_of_a_game, with_pictures

WIDTH, GAP, SCALE = 390, 24, 1.5


def three_mails():
    """Return a round's mail after a seizure, a raid's question, and the final mail."""
    rng = Random(1)
    mails = mails_of_a_game("en", 0, lambda buttons: rng.choice(buttons[:3]))
    rounds = [mail for mail in mails if mail.kind == "round" and "seized" in mail.subject]
    raids = [mail for mail in mails if mail.decision == "raid"]
    return rounds[0], raids[2], next(mail for mail in mails if mail.kind == "final")


def main():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 100}, device_scale_factor=SCALE)
        columns = []
        for mail in three_mails():
            page.set_content(with_pictures(mail))
            columns.append(Image.open(io.BytesIO(page.screenshot(full_page=True))))
    width = columns[0].width
    sheet = Image.new("RGB", (3 * width + 2 * GAP, max(c.height for c in columns)), "white")
    for at, column in enumerate(columns):
        sheet.paste(column, (at * (width + GAP), 0))
    sheet.quantize(256, dither=Image.Dither.NONE).save(
        Path(__file__).parents[1] / "docs" / "mail.png", optimize=True
    )


if __name__ == "__main__":
    main()
