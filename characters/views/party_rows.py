"""The party table's rows. They are put together here because a template takes ten times as long over them.

Names and other text from users are escaped as they go in; all else is numbers, addresses and fixed words.
"""

from html import escape

from characters.views.summary import Summary


def party_row(row: Summary, *, token_field: str, shows_xp: bool) -> str:
    name = escape(row.name)
    marks = [f'<span class="badge {style}">{escape(text)}</span>' for text, style in row.badges]
    links = ((escape(text), escape(to)) for text, to in row.waiting)
    marks += [f'<a class="badge warning" href="{to}" hx-get="{to}">{text}</a>' for text, to in links]
    if row.claimable:
        marks.append(
            f'<form class="claim" method="post" action="{row.address}claim" hx-post="{row.address}claim">'
            f'{token_field}<button class="small" aria-label="Claim {name}">Claim</button></form>'
        )
    figures = "".join(f'<td class="figure wide-only">{figure}</td>' for figure in row.figures)
    xp = f'<td class="number wide-only">{row.xp:,}</td>' if shows_xp else ""
    face = (
        f'<img class="face" src="{escape(row.portrait)}" alt="" loading="lazy">'
        if row.portrait
        else f'<span class="face" data-initial="{escape(row.name[:1])}"></span>'
    )
    follows = ' class="follows"' if row.follows else ""
    return (
        f'<tr id="c{row.id}"{follows} data-live><td class="pick no-print">'
        f'<input type="checkbox" form="chosen" name="character" value="{row.id}" aria-label="Choose {name}"></td>'
        f'<th scope="row">{face}<a class="name" href="{row.address}">{name}</a> {" ".join(marks)}'
        f"<small>{escape(row.line)}</small></th>"
        f'<td class="nowrap">{_hit_points(row, name, token_field)}</td>'
        f'<td class="figure">{row.armour_class}</td>{figures}'
        f'<td class="skills wide-only">{escape(row.skills)}</td>{xp}'
        f'<td class="number nowrap wide-only">{escape(row.purse)}</td></tr>\n'
    )


def _hit_points(row: Summary, name: str, token_field: str) -> str:
    if not row.sets_hit_points:
        return f"{row.hit_points} / {row.max_hit_points}"
    return (
        f'<form method="post" action="{row.address}hp" hx-post="{row.address}hp" hx-trigger="submit, change delay:1s">'
        f'{token_field}<input type="hidden" name="seen" value="{row.hit_points}">'
        f'<input class="hp" id="hp{row.id}" type="number" name="hit_points" value="{row.hit_points}" '
        f'max="{row.max_hit_points}" required aria-label="Hit points of {name}"> / {row.max_hit_points}</form>'
    )
