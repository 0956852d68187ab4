"""An OAuth2 server on loopback, and a Dovecot that asks it about each token."""

import base64
import hashlib
import json
import secrets
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.servers.imap_servers import Dovecot
from tests.servers.loopback import HOST

CLIENT_ID, CLIENT_SECRET = "the-application", "secret-of-the-application"


class OAuthServer(ThreadingHTTPServer):
    """An OAuth2 server that is as strict as a provider may be: a refresh token works once."""

    def __init__(self):
        super().__init__((HOST, 0), _Handler)
        self.url = f"http://{HOST}:{self.server_port}"
        self.lock = Lock()
        self.reset(None)
        Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def reset(self, user):
        self.user = user
        self.life = 3600
        self.rotates = True
        self.access_tokens, self.refresh_tokens = set(), set()
        self.refreshes = 0
        self.next_answers = []  # (status, body) in place of the token endpoint's own
        self._asked = {}

    def close(self):
        self.shutdown()
        self.server_close()

    def grant(self, with_refresh_token=True):
        answer = {"access_token": f"secret-{secrets.token_hex()}", "expires_in": self.life}
        self.access_tokens.add(answer["access_token"])
        if with_refresh_token:
            answer["refresh_token"] = f"secret-{secrets.token_hex()}"
            self.refresh_tokens.add(answer["refresh_token"])
        return answer

    def on_device(self, form):
        page = f"{self.url}/enter"
        return 200, {
            "device_code": "dc",
            "user_code": "AB-12",
            "verification_uri": page,
            "interval": 0,
        }

    def on_authorize(self, form):
        self._asked = form
        return (
            f"{form['redirect_uri']}?{urlencode({'code': 'secret-code', 'state': form['state']})}"
        )

    def on_introspect(self, form):
        return 200, {"active": form["token"] in self.access_tokens, "email": self.user}

    def on_token(self, form):
        if self.next_answers:
            return self.next_answers.pop(0)
        if (form["client_id"], form.get("client_secret", CLIENT_SECRET)) != (
            CLIENT_ID,
            CLIENT_SECRET,
        ):
            return 401, {"error": "invalid_client", "error_description": f"Not {form}"}
        if form["grant_type"] == "refresh_token" and form["refresh_token"] in self.refresh_tokens:
            self.refreshes += 1
            if self.rotates:
                self.refresh_tokens.remove(form["refresh_token"])
            return 200, self.grant(self.rotates)
        if form.get("device_code") == "dc" or self._proves_its_code(form):
            return 200, self.grant()
        return 400, {"error": "invalid_grant", "error_description": f"Not {form}"}

    def _proves_its_code(self, form):
        digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
        return (
            form.get("code") == "secret-code"
            and form["redirect_uri"] == self._asked["redirect_uri"]
            and base64.urlsafe_b64encode(digest).decode().rstrip("=")
            == self._asked["code_challenge"]
        )


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(302)
        self.send_header(
            "Location", self.server.on_authorize(dict(parse_qsl(urlsplit(self.path).query)))
        )
        self.end_headers()

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        with self.server.lock:
            status, answer = getattr(self.server, f"on_{self.path.strip('/')}")(form)
        body = (answer if isinstance(answer, str) else json.dumps(answer)).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class OAuthDovecot(Dovecot):
    def __init__(self, oauth_server):
        self._url = oauth_server.url
        super().__init__()

    def command(self):
        command = super().command()
        (self.folder / "oauth2.conf").write_text(
            f"introspection_mode = post\nintrospection_url = {self._url}/introspect\n"
            "username_attribute = email\nactive_attribute = active\nactive_value = true\n"
        )
        with (self.folder / "dovecot.conf").open("a") as settings:
            settings.write(
                "auth_mechanisms = plain login xoauth2\n"
                "passdb {\n driver = oauth2\n mechanisms = xoauth2\n"
                f" args = {self.folder}/oauth2.conf\n}}\n"
            )
        return command
