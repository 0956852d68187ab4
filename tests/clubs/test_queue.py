def seated(club):
    return [player.name for player in club.people if any(mail.game for mail in player.mails)]


def wait(club, **span):
    club.wait(**span)
    club.run()


def test_four_wait_a_little_for_more(club_of):
    club = club_of(6)
    for count, player in enumerate(club.members[1:5], 1):
        assert player.write("find game")[0].mentions(str(count))
    wait(club, minutes=30)
    club.fay.write("find game")
    assert seated(club) == []
    wait(club, minutes=31)
    assert seated(club) == ["Bob", "Cat", "Dan", "Eve", "Fay"]
    club.bob.reply("say Hello")
    club.cat.reply("resign")
    club.cat.reply("confirm")
    wait(club, days=2)
    assert club.ann.mails == club.admin.mails == []


def test_six_start_at_once_and_the_last_gets_no_receipt(club_of):
    club = club_of(6)
    for player in club.members:
        player.write("find game")
    assert len(seated(club)) == 6 and len(club.fay.mails) == 1


def test_old_entries_answer_a_roll_call_or_go(club_of):
    club = club_of(6, poll="6h")
    for player in (club.bob, club.cat):
        player.write("find game")
    wait(club, days=9)
    club.dan.write("find game")
    club.quiet()
    club.eve.write("find game")
    assert club.news() == {"Bob": ["confirm"], "Cat": ["confirm"]}
    club.bob.reply("yes")
    for _ in range(5):
        wait(club, hours=5)
    assert seated(club) == [] and len(club.dump()["club_queue"]) == 3
    club.fay.write("find game")
    wait(club, hours=2)
    assert seated(club) == ["Bob", "Dan", "Eve", "Fay"]


def test_bots_are_offered_once_and_seat_only_those_who_agree(club_of):
    club = club_of(3, poll="4h")
    for player in (club.bob, club.cat):
        player.write("find game")
    club.quiet()
    wait(club, days=2, minutes=1)
    wait(club, days=2)
    assert club.news() == {"Bob": ["confirm"], "Cat": ["confirm"]}
    club.bob.reply("yes")
    wait(club, hours=7)
    assert seated(club) == ["Bob"]


def test_a_stranger_who_wants_a_game_joins_and_waits_and_can_stop(club_of):
    club = club_of(1)
    club.eve.write("I would like to join a game")
    club.eve.reply("confirm")
    assert len(club.dump()["club_queue"]) == 1
    club.eve.reply("leave queue")
    assert not club.dump()["club_queue"]
