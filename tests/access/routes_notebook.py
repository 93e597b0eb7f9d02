from characters.services.portraits import set_portrait
from notebook.services.pages import delete_page, save_page
from tests.access.world import MARKER, Access
from tests.notebook.files import stored_picture
from training.services.journal import save_entry

_NAMES = {
    Access.MEMBER: [
        *("search", "notebook", "export_notebook", "link_names", "follow_link", "mentions", "new_page", "page"),
        *("edit_page", "delete_page", "restore_page", "picture", "portrait", "entry", "tutor"),
        *("prospects", "history", "character_history", "api:write_page", "api:get_page", "api:search"),
    ],
    Access.SIGNED_IN: ["progress"],
    Access.SITE_ADMIN: ["download_backup"],
    Access.OWNER: ["change_portrait"],
    Access.REFEREE: ["import_notebook", "reveal_page", "bring_back_page", "remove_picture"],
}
ROUTES = {name: access for access, names in _NAMES.items() for name in names}


def furnish(table, values):
    seat, hidden = table.seat(), f"{MARKER} knows [[Osric Vane]]."
    page = save_page(seat=seat, title=f"Leyden {MARKER}", text=hidden, tags=MARKER)
    told = {"title": "Leyden", "text": "Home of [[Osric Vane]].", "tags": "place", "secret": False}
    save_page(seat=seat, page_id=page.pk, referee_text=hidden, players_write=True, **told)
    save_page(seat=seat, page_id=page.pk, picture=("Map.png", stored_picture()))
    secret = save_page(seat=seat, title=f"The {MARKER} plot", text=hidden, tags=MARKER)
    binned = save_page(seat=seat, title=f"Old {MARKER}", text=hidden, secret=False)
    delete_page(seat=seat, page_id=binned.pk)
    for character in (table.osric, table.spy):
        set_portrait(seat=seat, character_id=character.pk, content=stored_picture())
    market = save_entry(seat=seat, day=1, title="Market", text="At [[Leyden]].", secret=False, repeats="week")
    first, second = page.versions.order_by("pk")
    return {
        "page_id": page.pk,
        "secret page_id": [secret.pk, binned.pk],
        "version_id": second.pk,
        "secret version_id": [first.pk],
        "picture_id": page.pictures.get().pk,
        "entry.entry_id": market.pk,
    }
