"""CI also runs this against the wheel, the git URL and the lowest versions of the dependencies."""

import re

import pytest

from rules.book.rulesets import RULESETS
from tests.site.servers import Site, empty_database, submit

pytestmark = pytest.mark.slow

PAGES = (
    "",
    "planner",
    "planner/prospects",
    "calendar",
    "history",
    "notebook",
    "search?q=salt",
    "encounters/",
    "log.csv",
)


def test_the_sample_campaign_is_played_in_each_ruleset(tmp_path):
    with empty_database() as database:
        site = Site(tmp_path, database)
        made = [site.run("demo", "--user", "agnes", "--rules", key) for key in RULESETS]
        assert [each.stderr for each in made] == [""] * len(RULESETS)
        with site.serving("--workers", "1") as server:
            client = server.ready().client()
            submit(client, "/sign-in", username="agnes", password=made[0].stdout.split()[-1])
            client.headers["Authorization"] = f"Bearer {site.run('token', 'agnes').stdout.strip()}"
            for number in range(1, len(RULESETS) + 1):
                root = f"/c/{number}/"
                report = submit(client, f"{root}turns/new", from_day=35, days=7).headers["Location"]
                assert "The clock moved" in client.get(report).text
                links = [
                    re.search(rf'href="({root}{kind}/[0-9]+/?)"', client.get(root + page).text)[1]
                    for kind, page in (("characters", ""), ("notebook", "notebook"), ("encounters", "encounters/"))
                ]
                api = [f"/api/v1/campaigns/{number}/{part}" for part in ("characters", "search?q=salt")]
                for address in [
                    *(root + page for page in PAGES),
                    *links,
                    f"{links[2]}survival",
                    f"{links[0]}portrait.webp",
                    *api,
                ]:
                    assert client.get(address).status_code == 200, address
            assert client.get("/api/v1/openapi.json").status_code == 200
        assert site.run("verify").returncode == 0
