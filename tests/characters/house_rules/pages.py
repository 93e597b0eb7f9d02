"""Filling in the editor's forms as a browser would."""

from tests.hostile.reading import Page


class Editor:
    def __init__(self, table, name, *args, query=""):
        self.client, self.address = table.client(), table.url(name, *args) + query
        self._show(self.client.get(self.address))

    def _show(self, response):
        self.response, self.status = response, response.status_code
        if self.status != 302:
            self.text = response.text
            self.values = next(form for form in Page(self.text, hurried=False).forms if "version" in form.values).values
        return self

    def press(self, changes=None, **more):
        return self._show(self.client.post(self.address, self.values | (changes or {}) | more))

    def save(self, changes=None, **more):
        """Through the preview, if there is one."""
        if self.press(changes, **more).status == 200:
            self.press()
        assert self.status == 302, self.response.context["form"].errors
        return self

    @property
    def errors(self):
        return " ".join(error for errors in self.response.context["form"].errors.values() for error in errors)

    @property
    def preview(self):
        sheets = self.response.context["proposal"].changed_sheets
        return {str(effect.character): {line.label: line[1:] for line in effect.differences} for effect in sheets}


def new(table, kind, like=""):
    return Editor(table, "new_rule", kind, query=f"?like={like}")


def change(table, kind, key):
    return Editor(table, "change_rule", kind, key)


def back(table, kind, key):
    return Editor(table, "back_to_book", query=f"?kind={kind}&entry={key}")
