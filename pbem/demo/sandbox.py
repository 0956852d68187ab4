"""A service and its players' mailboxes, all in one folder."""

from pathlib import Path
from random import Random

from pbem.demo.client import Client, Received
from pbem.service.opening import open_local_service
from pbem.service.passes import run_pass
from pbem.settings import Settings

ADDRESS = "game@atalanta.test"
PLAYER = "Kim"


class DemoError(Exception):
    pass


class Sandbox:
    def __init__(self, folder: Path, seed: int | None) -> None:
        self._maildirs = folder / "mail"
        # Not through validation, which would let a real service's PBEM_ variables in.
        settings = Settings.model_construct(
            address=ADDRESS, database=f"sqlite:///{folder / 'pbem.db'}", creators=["@players.test"]
        )
        self.service = open_local_service(settings, self._maildirs)
        self.service.rng = Random(seed)
        self.deliver()

    def client(self, name: str) -> Client:
        return Client(self._maildirs, name, f"{name.lower()}@players.test", ADDRESS)

    def deliver(self) -> None:
        if not run_pass(self.service):
            raise DemoError(*(each.reason for each in self.service.outages.values() if each.reason))

    def start_or_resume(self, me: Client, language: str) -> list[Received]:
        """Go on with the folder's unfinished game, or start one. Returns the mail that waits."""
        asked = [m for m in me.all_mail() if m.kind == "final" or m.message["X-PBEM-Question"]]
        if asked and asked[-1].kind != "final":
            return asked[-1:]
        me.write(f"new game\ntitle Demo\nbots 3\nlength short\ndeadline none\nlanguage {language}")
        self.deliver()
        me.write("confirm", me.new_mail()[-1])
        self.deliver()
        return me.new_mail()

    def close(self) -> None:
        self.service.close()
