from datetime import timedelta

from pbem.club import roster
from pbem.club.tables import start_table
from pbem_engine.ruleset import TOURNAMENT


def test_a_table_begins_in_seat_order_and_its_organiser_gets_no_mail(club_of):
    club = club_of(4)
    with club.service.transaction() as uow:
        ann, bob, cat, dan = (person for _, person in roster.members(uow))
        game = start_table(uow, [dan, None, bob, cat], 1, "Cup", 8, timedelta(1), TOURNAMENT, ann)
        club.game_id = game.stored.id
    club.run()
    assert club.names == ("Dan", "Bot Anchor", "Bob", "Cat", "Bot Bosun")
    assert {name: len(kinds) for name, kinds in club.news().items()} == {
        "Bob": 1,
        "Cat": 1,
        "Dan": 1,
    }


def test_an_organiser_moderates_a_table_where_they_do_not_play(club_of):
    club = club_of(3, club={"organisers": ["ann@players.test", "bob@players.test"]})
    with club.service.transaction() as uow:
        ann, bob, cat = (person for _, person in roster.members(uow))
        club.game_id = start_table(uow, [bob, cat], 2, "Cup", 8, None, TOURNAMENT, ann).stored.id
    club.run()
    for player in (club.bob, club.cat):
        player.expect_refusal(f"game {club.game_id} pause")
    club.ann.write(f"game {club.game_id} pause")
    assert club.stored_game.state == "running"
    club.ann.reply("confirm")
    assert club.stored_game.state == "paused"
