from playwright.sync_api import expect

from bestiary.services.listings import save_listing
from rules.monsters.listing import Monster
from tests.browser.accessibility import serious_violations
from tests.notebook.files import zipped
from training.services.tutors import save_tutor


def search_for(page, words):
    page.wait_for_load_state()
    page.keyboard.press("/")
    page.get_by_label("Search the campaign").fill(words)
    return page.locator("#hits")


def test_a_referee_imports_notes_writes_a_recap_and_reveals_half_of_it(live_table, visit):
    table = live_table
    save_tutor(seat=table.seat(), name="Mother Agnes")
    save_listing(seat=table.seat(), listing_id=None, monster=Monster("Draugr", 2, 2), tags=())
    notes = zipped({f"Hex {number}.md": f"East lies [[Hex {(number + 1) % 200}]]." for number in range(200)})
    page = visit(table.url("notebook"))
    page.get_by_role("link", name="import your notes").click()
    page.get_by_label("A zip of").set_input_files({"name": "a.zip", "mimeType": "application/zip", "buffer": notes})
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 200 pages.")).to_be_visible()
    page.get_by_role("link", name="Hex 1", exact=True).click()
    expect(page.locator("#mentions")).to_contain_text("Hex 0")

    page.goto(table.url("new_page"))
    page.get_by_label("Title").fill("The third evening")
    text = page.get_by_label("Text")
    text.press_sequentially("A héron led us to [[agn")
    expect(page.get_by_role("option")).to_have_text(["Mother Agnes tutor"])
    assert not serious_violations(page)
    text.press("Enter")
    text.press_sequentially(" and a [[dra")
    page.get_by_role("option", name="Draugr").click()
    expect(text).to_have_value("A héron led us to [[Mother Agnes]] and a [[Draugr]]")
    page.get_by_label("For the referee alone").fill("It was a basilisk.")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Mother Agnes").click()
    expect(page.locator("#mentions")).to_contain_text("The third evening")

    expect(search_for(page, "HERO").locator("mark")).to_have_text(["héron"])
    assert not serious_violations(page)
    page.locator("#hits").get_by_role("link", name="The third evening").click()
    page.get_by_role("button", name="Reveal to players").click()
    expect(page.get_by_role("button", name="Make secret")).to_be_visible()

    phone = visit(table.url("party"), table.player, viewport={"width": 375, "height": 740})
    expect(search_for(phone, "basil")).to_contain_text("Nothing has words that start so")
    phone.get_by_label("Search the campaign").fill("heron")
    phone.locator("#hits").get_by_role("link", name="The third evening").click()
    expect(phone.locator("article")).to_contain_text("led us to Mother Agnes")
    assert "basilisk" not in phone.content()
    expect(phone.locator("article .unwritten")).to_have_text("Draugr")
