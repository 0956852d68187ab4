"""The service beside a bare loop that fetches a mail and sends one of our size back.

    python -m benchmarks.load [throughput] [latency] [idle] [length] [--postgres] [--profile]

Both use the same libraries and the same servers, Dovecot and aiosmtpd on loopback, with TLS. Each
runs in a process of its own, and they take turns.
"""

import argparse
import cProfile
import multiprocessing
import pstats
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from pathlib import Path
from random import Random

from sqlalchemy import delete, update

from pbem.mail.limits import MAIL_BYTES
from pbem.service.opening import open_service
from pbem.service.passes import run_pass, run_step
from pbem.service.scheduler import run_until_stopped
from pbem.settings import load_settings
from pbem.store.models import FolderCursor, ServiceState
from pbem.transport.imap import ImapMailbox
from pbem.transport.smtp import SmtpSender
from tests.club import Club, Mail, write_settings
from tests.copies import multiply
from tests.servers.imap_servers import Dovecot
from tests.servers.loopback import BackgroundLoop
from tests.servers.postgres import Postgres
from tests.servers.stack import Servers

GAMES, WAVES, REPLIES, OPENING = 200, 3, 30, 15


class Bare:
    def __init__(self, settings, sample):
        self.mailbox = ImapMailbox(settings.imap, MAIL_BYTES)
        self.sender = SmtpSender(settings.smtp, settings.address)
        self.sample, self.cursors, self.stopping = sample, {}, threading.Event()

    def run_pass(self):
        for batch in self.mailbox.fetch(self.cursors):
            self.cursors[batch.folder] = batch.cursor
            for _ in batch.arrivals:
                self.sender.send("ann@players.test", self.sample)

    def serve(self):
        while True:
            self.run_pass()
            self.mailbox.wait_for_mail(30, self.stopping)


def child(config, sample, pipe):
    """The bare loop if there is a sample, or else the service. It does what the pipe says."""
    settings = load_settings(config)
    bare, service = (Bare(settings, sample), None) if sample else (None, open_service(settings))
    one_pass = bare.run_pass if bare else lambda: run_pass(service)
    while (order := pipe.recv()) != "serve":
        profile, began = cProfile.Profile(), time.perf_counter()
        profile.runcall(one_pass) if order == "profile" else one_pass()
        if order == "profile":
            pstats.Stats(profile).sort_stats("cumulative").print_stats("pbem", 45)
        pipe.send(time.perf_counter() - began)
    bare.serve() if bare else run_until_stopped(service)


class Side:
    def __init__(self, stack, database, sample=None, workers=1):
        dovecot = stack.enter_context(closing(Dovecot()))
        loop = stack.enter_context(closing(BackgroundLoop()))
        self.servers = stack.enter_context(closing(Servers(dovecot, loop)))
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        config = write_settings(folder / "pbem.toml", self.servers, database=database)
        self.pipes, spawn = [], multiprocessing.get_context("spawn")
        for _ in range(workers):
            ours, theirs = multiprocessing.Pipe()
            process = spawn.Process(target=child, args=(config, sample, theirs))
            process.start()
            stack.callback(process.kill)
            self.pipes.append(ours)
        for worker in range(workers):
            self.run(worker=worker)

    def run(self, order="pass", worker=0):
        self.pipes[worker].send(order)
        return self.pipes[worker].recv()

    def serve(self):
        for pipe in self.pipes:
            pipe.send("serve")

    @property
    def sent(self):
        return sum(map(len, list(self.servers.smtp_server.inboxes.values())))


def running_games(new_database, games):
    """Games of four people, one question at a time, so that most replies cause one mail."""
    with closing(Club(None, database=new_database())) as club:
        questions = [(club.ann, mail) for mail in multiply(club.start("deadline none"), games)]
        forget_mailbox(club)
    return club, questions


def forget_mailbox(club):
    """Make the database fit another mailbox and the real clock, with nothing to mend or tell."""
    with club.service.database.engine.begin() as connection:
        connection.execute(delete(FolderCursor))
        connection.execute(update(ServiceState).values(address=None, fetched_at=datetime.now(UTC)))


def sides(stack, new_database, games):
    club, questions = running_games(new_database, games)
    ours = Side(stack, club.settings.database)
    return club, questions, ours, Side(stack, "sqlite:///unused", questions[0][1].raw)


def new_questions(club, side):
    found = [(p, Mail(raw)) for p in club.players for raw in side.servers.inbox(p.address)]
    side.servers.smtp_server.inboxes.clear()
    return [(player, mail) for player, mail in found if mail.kind == "question"]


def throughput(new_database, profile):
    rng, rates = Random(0), {"ours": [], "bare": []}
    with ExitStack() as stack:
        club, questions, ours, bare = sides(stack, new_database, GAMES)
        for wave in range(WAVES + profile):
            replies = [player.compose(rng.choice(mail.buttons), mail) for player, mail in questions]
            for name, side in (("bare", bare), ("ours", ours)):
                for raw in replies:
                    side.servers.put_in_inbox(raw)
                seconds = side.run("profile" if wave == WAVES and side is ours else "pass")
                rates[name].append(side.sent / seconds)
                questions = new_questions(club, side)
    mine, its = (statistics.median(rates[name][:WAVES]) for name in ("ours", "bare"))
    print(f"Mails a second, {GAMES} games: {mine:.1f} against {its:.1f}, or {mine / its:.2f} of it")


def latency(new_database, _):
    rng, delays = Random(0), {"ours": [], "bare": []}
    with ExitStack() as stack:
        club, [(player, mail)], ours, bare = sides(stack, new_database, 1)
        for side in (ours, bare):
            side.serve()
        for _ in range(REPLIES):
            raw = player.compose(rng.choice(mail.buttons), mail)
            for name, side in (("bare", bare), ("ours", ours)):
                time.sleep(0.5)  # until both are idle again
                new_questions(club, side)
                side.servers.put_in_inbox(raw)
                began = time.perf_counter()
                while not any(
                    b"X-PBEM-Kind: question" in each[:2000]
                    for mails in list(side.servers.smtp_server.inboxes.values())
                    for each in mails
                ):
                    time.sleep(0.002)
                delays[name].append(time.perf_counter() - began)
            ((player, mail),) = new_questions(club, ours)
    mine, its = (1000 * statistics.median(delays[name]) for name in ("ours", "bare"))
    print(f"Reply to next question: {mine:.0f} ms against {its:.0f} ms, or {mine / its:.2f} times")


def idle(new_database, _):
    with ExitStack() as stack:
        found = {}
        for games in (10, 10_000):
            with closing(Club(None, database=new_database())) as club:
                club.start("deadline 30d")
                multiply(club, games)
                forget_mailbox(club)
            found[games] = Side(stack, club.settings.database), []
        for _ in range(50):
            for side, seconds in found.values():
                seconds.append(side.run())
        few, many = (1000 * statistics.median(seconds) for _, seconds in found.values())
        memory = max(map(peak_megabytes, multiprocessing.active_children()))
    print(f"An idle pass, 10,000 games against 10: {many:.1f} ms against {few:.1f} ms,", end=" ")
    print(f"or {many / few:.2f} times; {memory:.0f} MB")


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) / 1024


def length(new_database, _):
    """Two games take turns, so that the machine's changing speed counts for both."""

    def timed_move(club, rng):
        player, mail = club.asked()
        club.post.submit(player.compose(rng.choice(mail.buttons), mail))
        run_step(club.service, "fetch")
        began = time.perf_counter()
        run_step(club.service, "handle")
        seconds = time.perf_counter() - began
        club.run()
        return seconds

    rng, pairs = Random(0), []
    with ExitStack() as stack:
        old, new = (stack.enter_context(closing(Club(None, database=new_database()))) for _ in "ab")
        new.start("length 3").play_out(rng)  # so that nothing is done for the first time
        old.start("length standard").play_out(rng, lambda *_: old.game.table().port < 5)
        while old.ann.last.kind != "final":
            if len(pairs) % OPENING == 0:
                new.start("length standard")
            pairs.append((timed_move(old, rng), timed_move(new, rng)))
        moves = len(old.moves)
    last, first = (
        1000 * statistics.median(some) for some in zip(*pairs[-2 * OPENING :], strict=True)
    )
    print(f"Handling the last {2 * OPENING} of {moves} moves against the first {OPENING}:", end=" ")
    print(f"{last:.1f} ms against {first:.1f} ms, or {last / first:.2f} times")


def main():
    measures = {each.__name__: each for each in (throughput, latency, idle, length)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", default=list(measures))
    parser.add_argument("--postgres", action="store_true")
    parser.add_argument("--profile", action="store_true", help="of one more wave of throughput")
    arguments = parser.parse_args()
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        postgres = arguments.postgres and stack.enter_context(closing(Postgres(durable=True)))

        def new_file():
            return f"sqlite:///{tempfile.mkdtemp(dir=folder)}/pbem.db"

        for name in arguments.measures:
            measures[name](postgres.new_database if postgres else new_file, arguments.profile)


if __name__ == "__main__":
    main()
