"""Many running games at once, by copying the rows of one. Starting each by mail would be slow."""

from collections import defaultdict
from types import SimpleNamespace

from sqlalchemy import insert, select

from pbem.mail.marks import new_code
from pbem.store.models import LoggedMail, Member, Question, StoredGame, StoredNotification, Token

_IDS_A_COPY = 100


def multiply(club, games):
    """Copy the club's one game, which has just begun. Return each game's question to Ann."""
    mail, database = club.ann.last, club.service.database
    mails, rows = [mail], defaultdict(list)
    with database.engine.begin() as connection:

        def read(table, *where):
            return connection.execute(select(table).where(*where)).mappings().all()

        (game,), members, (question,) = read(StoredGame), read(Member), read(Question)
        (token,) = read(Token, Token.code == mail.token)
        (logged,) = read(LoggedMail, LoggedMail.token == mail.token)
        (told,) = read(StoredNotification, StoredNotification.id == logged["id"])
        for n in range(1, games):
            name, code, shift = f"copy{n}", new_code(), n * _IDS_A_COPY
            asked = {"member_id": question["member_id"] + shift}
            text, mail_id = mail.text.replace(mail.token, code), logged["id"] + shift
            rows[StoredGame].append({**game, "id": name})
            rows[Member] += [{**m, "id": m["id"] + shift, "game_id": name} for m in members]
            rows[Question].append({**question, **asked, "id": name, "game_id": name, "token": code})
            rows[Token].append({**token, **asked, "code": code, "question_id": name})
            rows[StoredNotification].append({**told, **asked, "id": mail_id, "question_id": name})
            written = {"message_id": f"<{name}@copy.test>", "token": code, "text": text}
            rows[LoggedMail].append({**logged, **written, "id": mail_id, "shown_question_id": name})
            subject = mail.subject.replace(mail.token, code)
            mails.append(SimpleNamespace(subject=subject, text=text, buttons=mail.buttons))
        for table, copies in rows.items():
            connection.execute(insert(table), copies)
        for table in (Member, StoredNotification):
            database.set_last_id(connection, table.__tablename__, games * _IDS_A_COPY)
    return mails
