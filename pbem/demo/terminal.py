"""The demo in a terminal: one person against bots, or every seat played for them."""

import shlex
import shutil
import textwrap
from pathlib import Path
from random import Random

from pbem.demo.client import Received
from pbem.demo.sandbox import PLAYER, DemoError, Sandbox

_WELCOME = f"""\
You are {PLAYER}, in a short game against three bots. The mails below are the real ones.
Type a reply and press Enter. Put ; between several lines. Type quit to leave."""
_SAMPLE_PLAYERS = ("Ann", "Bob", "Cat", "Dan")


def play(sandbox: Sandbox, language: str, keep_in: Path | None = None) -> None:
    me = sandbox.client(PLAYER)
    print(_WELCOME)
    mails = sandbox.start_or_resume(me, language)
    while True:
        for mail in mails:
            _show(mail)
            last = mail
        if last.kind == "final":
            _save_record(last, keep_in)
            return
        try:
            typed = _ask()
        except (EOFError, KeyboardInterrupt):
            typed = "quit"
        if typed.lower() in ("quit", "exit", "q"):
            return
        me.write(typed.replace(";", "\n"), last)
        sandbox.deliver()
        if not (mails := me.new_mail()):
            print("No answer has come: after many mails that change nothing, only a move gets one.")


def play_all_seats(
    sandbox: Sandbox, language: str, rng: Random, keep_in: Path | None = None
) -> None:
    """Play a whole game for four players, who each press a random button of each mail."""
    creator, *guests = clients = [sandbox.client(name) for name in _SAMPLE_PLAYERS]
    for client in clients:
        client.new_mail()
    invited = ", ".join(guest.address for guest in guests)
    creator.write(sandbox.new_game(language, f"invite {invited}"))
    while True:
        sandbox.deliver()
        mails = [(client, mail) for client in clients for mail in client.new_mail()]
        if finals := [mail for _, mail in mails if mail.kind == "final"]:
            _show(finals[0])
            _save_record(finals[0], keep_in)
            return
        if not mails:
            raise DemoError("The game has stalled.")
        for client, mail in mails:
            if mail.kind in ("confirm", "invitation", "question", "round"):
                answer = (
                    rng.choice(mail.answers) if mail.message["X-PBEM-Question"] else mail.answers[0]
                )
                asked, typed = mail.subject.rpartition(" [")[0], "; ".join(answer.splitlines())
                print(f"{asked}  {client.name}: {typed}")
                client.write(answer, mail)


def _save_record(final: Received, folder: Path | None) -> None:
    """Save the final mail's record in the folder, since a terminal cannot open attachments."""
    if folder is None:
        print("\nThe game's record is not kept. To keep the next one, add --data FOLDER.")
        return
    for part in final.files:
        if part.get_content_type() == "application/json":
            file = folder / Path(part.get_filename("record.json")).name
            try:
                file.write_bytes(part.get_content())
            except OSError as error:
                raise DemoError(f"Cannot write {file}: {error.strerror}.") from None
            print(f"\nThe game's record is kept. To see it: pbem replay {shlex.quote(str(file))}")


def _ask() -> str:
    while not (typed := input("\nYour reply: ").strip()):
        pass
    return typed


def _show(mail: Received) -> None:
    width = min(shutil.get_terminal_size().columns, 100)
    print(f"\n{'=' * width}")
    files = [f"Attached: {part.get_filename()}" for part in mail.files]
    for line in [f"Subject: {mail.subject}", *files, "", *mail.body().splitlines()]:
        print(textwrap.fill(line, width, subsequent_indent="  " if line[:1] == "•" else ""))
