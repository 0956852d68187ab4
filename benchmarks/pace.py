"""How long a game lasts, and how much mail it takes: the real service on a simulated clock.

    python -m benchmarks.pace [STYLE ...] [--games N] [--jobs N]

Reply times are log-normal, with a median of 3 hours and a sigma of 1. Those who tap pick any of a
mail's answers, and the others play as the normal bot would. The deadline is the default one, so a
very late player is stood in for.
"""

import argparse
import heapq
import math
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from datetime import timedelta
from itertools import count, product
from random import Random

from pbem_engine.bots import normal
from tests.club import Club

MEDIAN_HOURS, SIGMA = 3, 1
# Each with its game's pace and its players' setting.
STYLES = {
    "taps": ("rounds", "usual"),
    "ok": ("rounds", "usual"),
    "few": ("rounds", "few"),
    "many": ("rounds", "many"),
    "turns": ("turns", "usual"),
}
SLOW = ("many", "turns")


def answer(club, style, player, mail, rng):
    if style == "taps":
        return rng.choice(mail.answers)
    if mail.kind == "question":
        view = club.game.view(club.players.index(player))
        return str(normal.choose(view, rng)) if view.legal else None
    return "ok"


def play(style, players, seed):
    """Returns the game's days, its mails a player a round, and the share of raids asked."""
    pace, questions = STYLES[style]
    rng, order, replies, asked = Random(seed), count(), [], set()
    with tempfile.TemporaryDirectory() as folder, closing(Club(folder, seed, poll="2h")) as club:
        club.open_lobby(f"pace {pace}", people=players)
        for player in club.players:
            # Pictures cost the most, and change no figure here.
            player.reply(f"set format text\nset questions {questions}")
        for guest in club.players[1:]:
            guest.reply("join")
        began = club.now
        before = sum(len(player.mails) - 1 for player in club.players)
        while club.ann.last.kind != "final":
            for player in club.players:
                for mail in player.mails[-3:]:
                    if mail.kind in ("question", "round") and mail.question not in asked:
                        asked.add(mail.question)
                        hours = rng.lognormvariate(math.log(MEDIAN_HOURS), SIGMA)
                        text = answer(club, style, player, mail, rng)
                        reply = player.compose(text or "", mail, quote=None)
                        heapq.heappush(
                            replies, (club.now + timedelta(hours=hours), next(order), reply)
                        )
            club.now = min([club.now + 2 * club.settings.poll, *(at for at, *_ in replies[:1])])
            while replies and replies[0][0] <= club.now:
                club.post.submit(heapq.heappop(replies)[-1])
            club.run()
        mails = sum(len(player.mails) for player in club.players) - before
        raids = {m.question for p in club.players for m in p.mails if m.decision == "raid"}
        days, rounds = (club.now - began) / timedelta(days=1), club.game.state.round
        return days, mails / players / rounds, len(raids) / rounds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("styles", nargs="*", metavar="STYLE", help=", ".join(STYLES))
    parser.add_argument("--games", type=int, default=9, help="for each cell; a third for the slow")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    print(
        "| style | players | games | days ± standard error | mails a player a round | raids asked |"
    )
    print("|---|---|---|---|---|---|")
    with ProcessPoolExecutor(arguments.jobs) as pool:
        for style, players in product(arguments.styles or STYLES, (4, 5, 6)):
            # A long game is the sum of many waits, and so varies less.
            games = max(2, arguments.games // (3 if style in SLOW else 1))
            spans, mails, raids = zip(
                *pool.map(play, [style] * games, [players] * games, range(games)), strict=True
            )
            mean = statistics.mean(spans)
            error = statistics.stdev(spans) / math.sqrt(games)
            cells = (
                style,
                players,
                games,
                f"{mean:.1f} ± {error:.1f}",
                f"{statistics.mean(mails):.2f}",
                f"{statistics.mean(raids):.0%}",
            )
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main()
