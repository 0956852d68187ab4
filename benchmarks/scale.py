"""The service on PostgreSQL: after downtime, and with an SMTP server as slow as a provider's.

python -m benchmarks.scale [downtime] [workers]
"""

import argparse
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

from benchmarks.load import Side, running_games
from tests.club import Club
from tests.copies import multiply
from tests.servers.postgres import Postgres

FEW, MANY, PASSES = 100, 800, 7
REPLIES, WARM_UP, SMTP_SECONDS = 150, 20, 0.2


def downtime(new_database):
    """The two sizes take turns, so that the machine's changing speed counts for both."""
    with ExitStack() as stack:
        clubs = {}
        for games in (FEW, MANY):
            club = stack.enter_context(closing(Club(None, database=new_database())))
            multiply(club.start("deadline 48h"), games)
            clubs[club] = []
        for _ in range(PASSES):
            for club, times in clubs.items():
                began, used = time.perf_counter(), time.process_time()
                club.wait(hours=5)
                times.append((time.perf_counter() - began, time.process_time() - used))
    for n, clock in enumerate(("wall", "processor")):
        few, many = (1000 * statistics.median(t[n] for t in times) for times in clubs.values())
        print(f"The first pass after downtime, {MANY} games against {FEW}, {clock} time:", end=" ")
        print(f"{many:.0f} ms against {few:.0f} ms, or {many / few:.1f} times")


def mails_a_second(side, replies):
    """Time from the first mail to the last. The wait for the first is `load`'s latency."""
    before = side.sent
    with ThreadPoolExecutor(1) as thread:
        delivering = thread.submit(lambda: [side.servers.put_in_inbox(raw) for raw in replies])
        first, last = (time_of_mail(side, before + n) for n in (1, len(replies)))
        delivering.result()
    return (len(replies) - 1) / (last - first)


def time_of_mail(side, number):
    give_up = time.perf_counter() + 120
    while side.sent < number:
        if time.perf_counter() > give_up:
            raise SystemExit("Some replies have caused no mail.")
        time.sleep(0.01)
    return time.perf_counter()


def serving_rate(side, replies):
    side.servers.smtp_server.scan_seconds = SMTP_SECONDS
    side.serve()
    mails_a_second(side, replies[:WARM_UP])
    return mails_a_second(side, replies[WARM_UP:])


def workers(new_database):
    """Each worker is a `pbem serve` with the default settings. Each `pass` causes one mail."""
    with ExitStack() as stack:
        sides, replies = [], []
        for count in (1, 4):
            club, questions = running_games(new_database, WARM_UP + REPLIES)
            sides.append(Side(stack, club.settings.database, workers=count))
            replies.append([player.compose("pass", mail) for player, mail in questions])
        loop = Side(stack, "sqlite:///unused", club.ann.last.raw)
        with ThreadPoolExecutor() as threads:  # these two mostly wait, so they run side by side
            one, bare = threads.map(serving_rate, (sides[0], loop), (replies[0], replies[0]))
        four = serving_rate(sides[1], replies[1])
    print(f"Mails a second, one worker: {one:.2f} against {bare:.2f}, or {one / bare:.2f} of it")
    print(f"Four workers against one: {four:.2f} against {one:.2f}, or {four / one:.2f} times")


def main():
    measures = {each.__name__: each for each in (downtime, workers)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=list(measures))
    names = parser.parse_args().measures
    with closing(Postgres(durable=True)) as postgres:
        for name in names:
            measures[name](postgres.new_database)


if __name__ == "__main__":
    main()
