"""The main job once in Firefox, through Mozilla's own driver: Playwright cannot drive the Firefox that people have."""

import json
import os
import time
from contextlib import contextmanager

import pytest

from tests.cast import PASSWORD
from tests.site.servers import Site, empty_database, free_port, running

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore:.telnetlib. is deprecated")]

# Under Marionette, Firefox turns off its updates and reports by itself.
PREFERENCES = {"network.proxy.type": 0, "network.connectivity-service.enabled": False, "network.dns.disabled": True}


@contextmanager
def firefox(profile):
    from marionette_driver.marionette import Marionette

    port = free_port()
    profile.mkdir()
    settings = (PREFERENCES | {"marionette.port": port}).items()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in settings)
    )
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with running(command, port, env=os.environ | {"HOME": str(profile)}):
        browser = Marionette("127.0.0.1", port=port)
        browser.start_session()
        browser.set_window_rect(width=1280, height=900)
        yield browser
        browser.delete_session()


def test_set_up_book_roll_undo_and_search(tmp_path):
    from marionette_driver import By, Wait, errors

    with (
        empty_database() as database,
        Site(tmp_path, database).serving() as server,
        firefox(tmp_path / "profile") as browser,
    ):
        not_yet = errors.NoSuchElementException, errors.StaleElementException, errors.ElementClickInterceptedException
        wait = Wait(browser, timeout=60, ignored_exceptions=(*not_yet, errors.ElementNotInteractableException))

        def see(path):
            return wait.until(lambda _: browser.find_element(By.XPATH, path), message=path)

        def press(path):
            wait.until(lambda _: see(path).click() or True, message=path)
            time.sleep(0.6)  # any sooner, the next is taken for a double tap

        browser.navigate(server.ready().url + server.setup_path)
        see("//input[@name='username']").send_keys("agnes")
        see("//input[@name='password']").send_keys(PASSWORD)
        press("//button[.='Begin']")
        see("//h1[contains(., '1 April 1632')]")
        see("//*[@id='prospects']//h2[contains(., 'Last week')]")

        press("//tr[th[contains(., 'Hob')]]//a[.='+']")
        press("//dialog//button[contains(., 'Search')]")
        see("//*[@id='notices']/*[contains(., 'Booked for Hob')]")
        press("//a[@id='roll-week']")
        press("//dialog//button[contains(., 'Roll the week')]")
        press("//dialog//button[.='Done']")
        see("//h1[contains(., '8 April 1632')]")
        see("//*[@id='prospects']//h2[contains(., '1–7 April 1632')]")
        cut_off = "return [...document.querySelectorAll('.bar')].filter((bar) => bar.scrollHeight > bar.clientHeight)"
        assert browser.execute_script(cut_off) == []
        press("//a[@id='undo']")
        press("//dialog//form[@method='post']//button")
        see("//h1[contains(., '1 April 1632')]")

        see("//body").send_keys("/")
        wait.until(lambda _: browser.get_active_element().get_attribute("name") == "q")
        browser.get_active_element().send_keys("saltm")
        press("//*[@id='hits']//a[.='Saltmouth']")
        see("//*[@id='mentions']//a[.='Mother Agnes']")
        drawn = "return document.querySelector('article img').naturalWidth && [...document.fonts][0].status"
        assert wait.until(lambda _: browser.execute_script(drawn, sandbox=None) == "loaded")
