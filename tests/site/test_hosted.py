"""The manual's own nginx sample, with TLS, in front of a server that reaches PostgreSQL through PgBouncer."""

import os
import re
import ssl
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest

from tests.cast import PASSWORD
from tests.notebook.files import drawn
from tests.site.servers import POSTGRESQL, Site, empty_database, free_port, running

pytestmark = pytest.mark.slow

MANUAL = (Path(__file__).parents[2] / "docs/hosting.md").read_text("utf-8")


def pgbouncer(folder, database_url, port):
    """Round robin, so that no two statements in a row can count on one session."""
    url = urlsplit(database_url)
    password = f"password={url.password}" if url.password else ""
    (folder / "pgbouncer.ini").write_text(
        f"[databases]\nwhetstone = host={url.hostname} port={url.port or 5432} dbname={url.path[1:]} "
        f"user={url.username} {password}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 4\nserver_round_robin = 1\n"
    )
    return running(["pgbouncer", "-q", folder / "pgbouncer.ini"], port, user="nobody" if os.geteuid() == 0 else None)


def nginx(folder, http, https, upstream):
    certificate = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost", "-newkey", "rsa:2048", "-nodes"]
    files = ["-keyout", folder / "privkey.pem", "-out", folder / "fullchain.pem"]
    subprocess.run(["openssl", "req", "-x509", *certificate, *files], check=True, capture_output=True)
    sample = re.search(r"```nginx\n(.*?)```", MANUAL, re.DOTALL)[1]
    for theirs, ours in {
        "listen 80;": f"listen 127.0.0.1:{http};",
        "listen 443 ": f"listen 127.0.0.1:{https} ",
        ":8000;": f":{upstream};",
        "whetstone.example.org": "localhost",
        "/etc/ssl/whetstone": str(folder),
    }.items():
        assert theirs in sample
        sample = sample.replace(theirs, ours)
    places = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(f"daemon off; pid pid; events {{}} http {{ access_log off; {places} {sample} }}")
    return running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], https)


def submit(client, address, files=None, **fields):
    """With the page's hidden fields, as a browser would."""
    hidden = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', client.get(address).text))
    answer = client.post(address, data=hidden | fields, files=files)
    assert answer.status_code == 302, answer.text
    return answer.headers["Location"]


@pytest.mark.skipif(not POSTGRESQL, reason="PgBouncer needs PostgreSQL in DATABASE_URL.")
def test_sign_in_invite_roll_upload_and_download():
    with ExitStack() as stack:
        folder, (pooler, http, https) = (
            Path(stack.enter_context(tempfile.TemporaryDirectory())),
            (free_port() for _ in "abc"),
        )
        folder.chmod(0o755)  # both programs give up root
        stack.enter_context(pgbouncer(folder, stack.enter_context(empty_database()), pooler))
        public = f"https://localhost:{https}"
        site = Site(
            folder, f"postgres://me@127.0.0.1:{pooler}/whetstone", WHETSTONE_URL=public, WHETSTONE_PROXIES="127.0.0.1"
        )
        server = stack.enter_context(site.serving()).ready()
        stack.enter_context(nginx(folder, http, https, urlsplit(server.url).port))

        def browser():
            trust = ssl.create_default_context(cafile=folder / "fullchain.pem")
            return httpx.Client(base_url=public, verify=trust, trust_env=False, timeout=60, headers={"Origin": public})

        referee, player = browser(), browser()
        assert referee.get(f"http://localhost:{http}/sign-in").headers["Location"] == "https://localhost/sign-in"
        submit(browser(), server.setup_path, username="agnes", password=PASSWORD, sample="on", sample_rules="empress")
        submit(referee, "/sign-in", username="agnes", password=PASSWORD)
        assert referee.get("/").headers["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"

        members = "/c/1/members"
        token = {"csrfmiddlewaretoken": referee.cookies["csrftoken"]}
        assert referee.post("/c/1/invitation", data=token).status_code == 302
        invitation = re.search(rf"{public}/join/[\w-]+", referee.get(members).text)[0]
        submit(player, invitation, username="osric", password=PASSWORD)
        report = submit(referee, "/c/1/turns/new?days=70")
        assert "The clock moved" in player.get(report).text

        submit(referee, "/c/1/characters/1/portrait", {"picture": ("a.png", drawn() + bytes(3_000_000))})
        assert player.get("/c/1/characters/1/portrait.webp").headers["Content-Type"] == "image/webp"
        assert submit(referee, "/campaigns/import", {"file": ("a.json", referee.get("/c/1/export").content)}) == "/c/2/"
        addresses = ["/c/1/log.csv", "/c/1/notebook.zip", "/c/1/planner/prospects", "/backup"] * 8
        with ThreadPoolExecutor(6) as pool:
            statuses = set(pool.map(lambda address: referee.get(address).status_code, addresses))
        assert statuses - {429} == {200}
        for command in (["demo", "--user", "agnes", "--characters", 1], ["verify"], ["backup", "site.backup"]) * 2:
            assert site.run(*command).returncode == 0
        assert "ERROR" not in server.log.read_text()
