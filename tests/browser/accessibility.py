from axe_playwright_python.sync_playwright import Axe


def serious_violations(page):
    violations = Axe().run(page).response["violations"]
    return [violation["id"] for violation in violations if violation["impact"] in ("serious", "critical")]
