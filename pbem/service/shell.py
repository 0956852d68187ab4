"""An admin's command from the shell. It takes the way of a mail, and its answer is printed."""

from pbem.commands.dispatch import carry_out
from pbem.commands.request import Request
from pbem.gameplay.advance import advance_all
from pbem.language.phrase import from_json, to_json
from pbem.language.reading import read
from pbem.mail.incoming import Correspondent
from pbem.render.letter import Letter
from pbem.render.mails import render_text
from pbem.service.service import Service


def carry_out_for_admin(service: Service, line: str) -> tuple[str, bool]:
    """Returns the answer, and whether all went well. The running service sends what follows."""
    with service.transaction() as uow:
        nobody = Correspondent(uow.settings.address, "")
        request = Request(uow, nobody, None, read([line]), from_shell=True)
        carry_out(request)
        advance_all(uow)
    answer = request.answer
    pages = {page: from_json(to_json(lines)) for page, lines in answer.pages.items()}
    text = render_text(Letter(answer.kind or "receipt", notes=answer.notes, pages=pages))
    return "\n".join(text.splitlines()[1:-1]).strip(), answer.kind != "error"
