"""Settings, House rules: everyone reads the rules in force, and referees change them an entry at a time."""

import hashlib
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from campaigns.access import Seat, member_seat, referee_seat
from campaigns.fields import refill
from campaigns.pages import form_page, go_to, posted
from campaigns.views.campaigns import settings_tab
from characters.forms.house_rules.entries import ChangeForm, EntryForm, lines_of
from characters.forms.house_rules.fields import in_words
from characters.forms.house_rules.kinds import Kind, kinds_of
from characters.queries.house_rules import Proposal, propose, top_key_label
from characters.queries.rulebook import house_rules_version, rulebook_of, rules_in_force
from characters.services.house_rules import save_house_rules
from characters.views.activity_odds import odds_for_field, show_odds
from rules.basics.errors import RuleError
from rules.basics.words import counted
from rules.book.house import RulesInForce
from rules.book.layers import HOUSE, Entry, Layer, as_text, new_key


class Listed(NamedTuple):
    entry: Entry
    original: Entry | None  # the book's
    cells: list[str] = []

    @property
    def is_house_rule(self) -> bool:
        return self.entry != self.original


def overview(request: HttpRequest, campaign_id: int) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    rules, kinds = rules_in_force(seat.campaign), kinds_of(rulebook_of(seat.campaign))
    changes = {kind: [row for row in _listed(rules, kind) if row.is_house_rule] for kind in kinds.values()}
    others = [key for key in rules.layer if key not in (*kinds, "extends", "name", "key", "options", "tables")]
    shown = {
        "title": "House rules",
        "rules": rules,
        "changes": {kind: rows for kind, rows in changes.items() if rows and rules.beneath},
        "other_changes": {key: top_key_label(key) for key in others if rules.beneath},
        "gaps": rules.gaps(),
    }
    return render(request, "house_rules/overview.html", page_context(seat) | shown)


def rule_list(request: HttpRequest, campaign_id: int, kind_key: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    kind, rules = _kind(seat, kind_key), rules_in_force(seat.campaign)
    if not kind.can_add:
        return rule_entry(request, campaign_id, kind_key, kind_key)
    fields = {key: each for part in kind.fields(rulebook_of(seat.campaign)).values() for key, each in part.items()}
    columns = {key: fields[key] for key in kind.listed if key in fields}
    rows = [
        row._replace(cells=[in_words(field, row.entry[key]) for key, field in columns.items()])
        for row in _listed(rules, kind)
        if seat.is_referee or not row.entry["retired"]
    ]
    shown = {"title": kind.title, "rows": rows, "labels": [field.label for field in columns.values()]}
    return render(request, "house_rules/list.html", page_context(seat, kind) | shown)


def rule_entry(request: HttpRequest, campaign_id: int, kind_key: str, key: str) -> HttpResponse:
    seat = member_seat(request, campaign_id)
    kind = _kind(seat, kind_key)
    row = _row(rules_in_force(seat.campaign), kind, key)
    lines = lines_of(rulebook_of(seat.campaign), kind, row.entry, row.original)
    shown = {"title": row.entry["name"], "row": row, "lines": list(lines)}
    return render(request, "house_rules/entry.html", page_context(seat, kind) | shown)


def new_rule(request: HttpRequest, campaign_id: int, kind_key: str) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    kind, rules = _kind(seat, kind_key), rules_in_force(seat.campaign)
    if not kind.can_add:
        raise Http404("There is only one of these.")
    start, title = kind.blank(rulebook_of(seat.campaign)), f"New {kind.one}"
    if kind.copied or request.GET.get("like"):
        model = _row(rules, kind, request.GET.get("like") or next(iter(kind.entries(rules)))).entry
        start, title = model | {"retired": False}, f"{title}, from {model['name']}"
    return _edit(request, seat, rules, kind, start | {"key": "", "name": ""}, title)


def change_rule(request: HttpRequest, campaign_id: int, kind_key: str, key: str) -> HttpResponse:
    seat = referee_seat(request, campaign_id)
    kind, rules = _kind(seat, kind_key), rules_in_force(seat.campaign)
    row = _row(rules, kind, key)
    return _edit(request, seat, rules, kind, row.entry, row.entry["name"], row)


def _edit(
    request: HttpRequest,
    seat: Seat,
    rules: RulesInForce,
    kind: Kind,
    start: Entry,
    title: str,
    row: Listed | None = None,
) -> HttpResponse:
    form = EntryForm(posted(request), rulebook_of(seat.campaign), kind, start, house_rules_version(seat.campaign))
    template, context = "house_rules/edit.html", page_context(seat, kind) | {"title": title, "row": row}
    if kind.has_odds:
        form.fields["odds_for"] = odds_for_field(seat)
        if "preview" in request.POST:
            return show_odds(request, seat, rules, form)

    def save(data: dict[str, Any]) -> HttpResponse:
        if form.is_reworked:
            return render(request, template, context | {"form": form})
        entry = form.entry()
        entry["key"] = entry["key"] or new_key(entry["name"], kind.entries(rules), HOUSE)
        try:
            layer = kind.with_entry(rules, entry)
            proposal = propose(seat.campaign, layer)
        except RuleError as error:
            raise RuleError(form.in_its_words(str(error))) from None
        if proposal.changed_sheets and not was_shown(form, proposal):
            return render(request, template, context | {"form": form, "proposal": proposal})
        address = reverse("rule_list", args=[seat.campaign.pk, kind.key])
        return store(request, seat, layer, data["version"], address, f"{entry['name']} is saved.")

    return form_page(request, form, save, title=title, template=template, context=context)


def back_to_book(request: HttpRequest, campaign_id: int) -> HttpResponse:
    """For one `entry` of a `kind`, for one other `key` of the file, or for everything."""
    seat = referee_seat(request, campaign_id)
    rules, address, kind = rules_in_force(seat.campaign), reverse("house_rules", args=[campaign_id]), None
    title, submit = "Drop all the house rules", "Go back to the book"
    if "kind" in request.GET:
        kind = _kind(seat, request.GET["kind"])
        row = _row(rules, kind, request.GET.get("entry", ""))
        address, title = reverse("rule_list", args=[campaign_id, kind.key]), row.entry["name"]
        submit = submit if row.original else "Remove it"
    elif "key" in request.GET:
        title = top_key_label(request.GET["key"][:40])

    def wanted() -> Layer:
        if kind:
            return kind.without(rules, request.GET["entry"])
        return rules.without_key(request.GET["key"]) if "key" in request.GET else {}

    def save(data: dict[str, Any]) -> HttpResponse:
        return store(request, seat, wanted(), data["version"], address, "The house rules are saved.")

    context = page_context(seat, kind) | {"back": address}
    try:
        context["proposal"] = propose(seat.campaign, wanted())
    except RuleError as error:
        context["refusal"] = str(error)
    form = ChangeForm(posted(request), initial={"version": house_rules_version(seat.campaign)})
    return form_page(request, form, save, title=title, submit=submit, template="house_rules/back.html", context=context)


def was_shown(form: ChangeForm, proposal: Proposal, options: Mapping[str, Any] | None = None) -> bool:
    """Whether this very change has been previewed. If not, the form is marked so that it will have been."""
    effects = [(effect.character.pk, effect.differences) for effect in proposal.changed_sheets]
    mark = hashlib.sha256(as_text(proposal.rules.layer).encode() + ascii((effects, options)).encode()).hexdigest()
    refill(form, "shown", mark)
    return bool(form.cleaned_data["shown"] == mark)


def store(
    request: HttpRequest,
    seat: Seat,
    layer: Layer,
    version: int,
    address: str,
    message: str,
    options: Mapping[str, Any] | None = None,
) -> HttpResponse:
    count = len(save_house_rules(seat=seat, layer=layer, version=version, options=options).changed_sheets)
    return go_to(request, address, f"{message} It changed {counted(count, 'sheet') if count else 'no sheet'}.")


def page_context(seat: Seat, kind: Kind | None = None) -> dict[str, Any]:
    kinds = kinds_of(rulebook_of(seat.campaign)).values()
    return settings_tab("house_rules") | {"frame": "house_rules/page.html", "kinds": kinds, "kind": kind}


def _kind(seat: Seat, key: str) -> Kind:
    if kind := kinds_of(rulebook_of(seat.campaign)).get(key):
        return kind
    raise Http404("This game has no such list.")


def _row(rules: RulesInForce, kind: Kind, key: str) -> Listed:
    if entry := kind.entries(rules).get(key):
        return Listed(entry, kind.entries_beneath(rules).get(key))
    raise Http404(f"There is no such {kind.one} in this campaign.")


def _listed(rules: RulesInForce, kind: Kind) -> list[Listed]:
    beneath = kind.entries_beneath(rules)
    rows = (Listed(entry, beneath.get(key)) for key, entry in kind.entries(rules).items())
    return sorted(rows, key=lambda row: ([row.entry[key] for key in kind.order], row.entry["name"].casefold()))
