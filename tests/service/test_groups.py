"""The service's address may be a group that forwards to its mailbox."""

import pytest

from tests.club import ADDRESS

OURS = {
    "List-Id": "<game.atalanta.test>",
    "List-Post": f"<https://groups.test/post>, <mailto:{ADDRESS}>",
    "Precedence": "list",
}
OTHER = {"List-Id": "<chess.lists.test>", "List-Post": "<mailto:chess@lists.test>"}
FOOTERS = [
    "\n-- \nYou received this message because you are subscribed to the group.",
    f"\n{'_' * 47}\nGame mailing list -- {ADDRESS}\nTo unsubscribe send an email to x@lists.test",
]


@pytest.mark.parametrize(
    "headers", [OURS, OTHER, OURS | {"Precedence": "bulk"}, {"List-Unsubscribe": "<mailto:a@b.c>"}]
)
def test_a_move_with_its_token_is_played(table, headers):
    table.ann.reply("pass", headers=headers)
    assert table.moves == ["pass shipowner"]


@pytest.mark.parametrize("footer", FOOTERS)
@pytest.mark.parametrize("field", ["X-Original-From", "X-Original-Sender", "Reply-To"])
def test_a_group_may_rewrite_from_and_add_a_tag_and_a_footer(table, field, footer):
    group, question = table.player("'Ann' via Game", ADDRESS), table.ann.last
    how = {"headers": OURS | {field: table.ann.address}, "quote": None}
    group.reply(f"take{footer}", question, subject=f"[Game] Re: {question.subject}", **how)
    assert table.moves == ["take shipowner"] and table.ann.last.kind == "question"


def test_a_creator_can_start_a_game(club):
    assert club.ann.write("new game\nbots 3", headers=OURS)[0].kind == "confirm"
    assert club.ann.write("", subject="[Game] new game", headers=OURS)[0].kind == "report"


def test_list_traffic_and_machines_get_no_answer(table):
    question = table.ann.last
    table.ann.write("status", headers=OTHER)
    table.ann.write("Lunch, anybody?", headers=OURS)
    table.eve.write("help", headers=OURS)
    table.ann.reply("pass", subject=f"[Game] Automatic reply: {question.subject}", headers=OURS)
    table.ann.send(b"List-Id: <game.atalanta.test>\r\n" + question.raw)
    assert table.moves == [] and table.ann.last is question and table.eve.mails == []


def test_a_group_does_not_get_round_the_servers_check(make_club):
    club = make_club(trusted_authserv_id="mx.test").start()
    question, author = club.ann.last, {"X-Original-From": club.ann.address}
    club.player("Ann via Chess", "chess@lists.test").reply("pass", question, headers=OTHER | author)
    failed = {"X-Original-Authentication-Results": "mx.test; dmarc=fail"}
    club.player("Ann via Game", ADDRESS).reply("pass", question, headers=OURS | author | failed)
    assert club.moves == []
