"""Run the service against real mail servers, in the test's process or in its own."""

import subprocess
import sys
import time
from contextlib import contextmanager

from pbem.service.opening import open_service
from pbem.service.passes import run_pass
from pbem.settings import load_settings
from tests.club import Group, write_settings


class OnServers(Group):
    def __init__(self, servers, folder, **settings):
        super().__init__(servers)
        self.address = servers.address
        self.config = write_settings(folder / "pbem.toml", servers, **settings)
        self.service = open_service(load_settings(self.config))

    def run(self):
        return run_pass(self.service)

    def answer_all(self, rng, sent):
        """Reply to each new question, and note the reply in `sent`. True once the game is over."""
        for player in self.players:
            for mail in player.mails:
                if mail.kind == "question" and mail.question not in sent:
                    sent[mail.question] = rng.choice(mail.buttons)
                    self.post.submit(player.compose(sent[mail.question], mail), player.address)
        return all(player.last.kind == "final" for player in self.players)

    def moves_of_people(self):
        """Return a finished game's moves as their buttons have them, without the bots'."""
        moves = self.ann.last.record.moves
        return [str(move).partition(" hide")[0] for seat, move in moves if seat < len(self.players)]

    def close(self):
        self.service.close()


def until(condition, seconds=60):
    give_up = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < give_up, "it never happened"
        time.sleep(0.02)
    return result


def command_line(*arguments):
    return [sys.executable, "-m", "pbem", *map(str, arguments)]


@contextmanager
def serving(config):
    with subprocess.Popen(
        command_line("serve", "--config", config), stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()
