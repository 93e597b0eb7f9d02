"""The planner's rows as markup. A template spent longer on these than the rules spend on the whole party."""

from html import escape

from training.queries.planner import Cell, Row


def row_markup(row: Row) -> str:
    character = row.character
    hidden = ' <span class="badge secret">hidden</span>' if character.hidden else ""
    unplaced = " ".join(
        f'<a class="badge warning" href="{escape(cell.href)}" title="{escape(cell.detail)}">'
        f"{escape(cell.title)}{' asked for' if cell.look == 'bar asked' else ''}</a>"
        for cell in row.unplaced
    )
    return (
        f'<tr><th scope="row"><a class="name" href="{row.sheet}" hx-boost="false">{escape(character.name)}</a>{hidden}'
        f"<small>{escape(row.line)}</small>{unplaced}</th>"
        f"{''.join(_cell(cell, character.pk) for cell in row.cells)}</tr>\n"
    )


def _cell(cell: Cell, character_id: int) -> str:
    # The id lets the focus return to the same day after the page refreshes.
    link = f' id="{character_id:d}-{cell.day:d}" href="{escape(cell.href)}"' if cell.href else ""
    when = escape(cell.when)
    if not cell.look:
        plus = f'<a{link} aria-label="Plan from {when}">+</a>' if link else ""
        return f'<td class="free" colspan="{cell.days:d}">{plus}</td>'
    title, detail = escape(cell.title), escape(cell.detail)
    footnote = f"<span>{escape(cell.footnote)}</span>" if cell.footnote else ""
    footnote += f'<span data-in-time="{cell.order:d}">&nbsp;</span>' if cell.order else ""
    return (
        f'<td colspan="{cell.days:d}"><a class="{escape(cell.look)}"{link} title="{when}: {title}, {detail}">'
        f"<i>{when}</i><b>{title}</b><span>{detail}</span>{footnote}</a></td>"
    )
