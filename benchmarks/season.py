"""Whole seasons, through the real service on a simulated clock.

    python -m benchmarks.season [MEMBERS ...] [--games N] [--length N] [--seed N]

Each has a final. Every tenth member drops out, in turn by silence, by `resign` and by `leave club`.
The others leave each game to the advisor with one mail, and read plain text. The organiser does not
play. The time is this process's CPU time, from `new season` to the champion.
"""

import argparse
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import combinations

from pbem.club import roster
from pbem.store import people
from tests.club import Club
from tests.clubs import seasons

EXITS = (None, "resign", "leave club")


def make_members(club, size):
    club.members = [club.player(f"Sailor{n}") for n in range(size)]
    with club.service.transaction() as uow:
        for player in club.members:
            person = people.find_or_add(uow.session, player.address)
            person.approached = person.agreed = person.text_only = True
            roster.admit(uow, person, player.name)


def play_stage(club, leaving):
    """`leaving` has what each of this stage's dropouts writes."""
    before, seated = seasons.progress(club), seasons.seated(club)
    for player in seated:
        if leaving.get(player):
            for mail in player.reply(leaving[player], seasons.question(player)):
                if mail.kind == "confirm":
                    player.reply("confirm", mail)
    seasons.play_stage(club, [player for player in seated if player not in leaving])
    while seasons.progress(club) == before:
        club.wait(days=1)


def run(size, games, length, seed):
    settings = {"poll": "1d", "club": {"name": "Pirates", "organisers": ["ann@players.test"]}}
    with tempfile.TemporaryDirectory() as folder, closing(Club(folder, seed, **settings)) as club:
        make_members(club, size)
        began, first_day, met = time.process_time(), club.now, Counter()
        seasons.open_season(club, f"games {games}", f"length {length}")
        club.ann.reply("decline")
        seasons.answer_all(club, club.members, "join")
        dropouts = list(enumerate(club.members[::10]))
        while (now := seasons.progress(club))[0] == "playing":
            if (stage := now[1]) <= games:
                for names in seasons.tables(club).values():
                    met.update(combinations(sorted(names), 2))
            play_stage(club, {p: EXITS[n % 3] for n, p in dropouts if n % games + 1 == stage})
        spent = time.process_time() - began
        mails = club.post.handled + list(filter(None, club.post.folders["INBOX"]))
        sent = sum(b"From: Ann " in mail.raw for mail in mails)
        print(
            f"{size} members: champion {seasons.look(club, lambda each: each.champion)}"
            f" after {(club.now - first_day).days} days; the organiser sent {sent} mails and got"
            f" {len(club.ann.mails)}; {sum(n > 1 for n in met.values())} pairs met twice;"
            f" {1000 * spent / size:.0f} ms a member",
            flush=True,
        )
        return spent / size


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("members", nargs="*", type=int, default=[30, 100, 1000])
    parser.add_argument("--games", type=int, default=3)
    parser.add_argument("--length", default="short")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    times = {
        size: run(size, options.games, options.length, options.seed) for size in options.members
    }
    if {100, 1000} <= set(times):
        print(f"time a member, 1000 against 100: {times[1000] / times[100]:.2f}")


if __name__ == "__main__":
    main()
