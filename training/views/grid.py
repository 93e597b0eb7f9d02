"""The planner's cells as markup. A template spent longer on these than the rules spend on the whole party."""

from html import escape

from django.utils.safestring import SafeString

from training.queries.planner import Cell, Row


def cells_markup(row: Row) -> SafeString:
    return SafeString("".join(_cell(cell, row.character.pk) for cell in row.cells))


def _cell(cell: Cell, character_id: int) -> str:
    # The id lets the focus return to the same day after the page refreshes.
    link = f' id="{character_id:d}-{cell.day:d}" href="{escape(cell.href)}"' if cell.href else ""
    when = escape(cell.when)
    if not cell.look:
        plus = f'<a{link} aria-label="Plan from {when}">+</a>' if link else ""
        return f'<td class="free" colspan="{cell.days:d}">{plus}</td>'
    title, detail = escape(cell.title), escape(cell.detail)
    footnote = f"<span>{escape(cell.footnote)}</span>" if cell.footnote else ""
    return (
        f'<td colspan="{cell.days:d}"><a class="{escape(cell.look)}"{link} title="{when}: {title}, {detail}">'
        f"<i>{when}</i><b>{title}</b><span>{detail}</span>{footnote}</a></td>"
    )
