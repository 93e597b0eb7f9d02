from axe_playwright_python.sync_playwright import Axe


def serious_violations(page):
    """Each as its rule and the first element that breaks it."""
    # Preloading copies stylesheets inline, which the content security policy would report.
    violations = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]
