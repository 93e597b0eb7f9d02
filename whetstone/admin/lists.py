"""The rule lists. No edit may break a sheet, and a row in use is retired and not deleted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaigns.access import signed_in
from characters.models import Armour, Character, CharacterClass, RuleRow, Skill, Spell, Table, Tradition
from characters.queries.rule_uses import Uses
from characters.queries.rulebook import site_lists
from characters.services.lists import editing_site_lists
from rules.book.rulesets import RULESETS
from rules.book.site import table_gaps
from whetstone.admin.forms import FIXED_FIELDS, RowForm
from whetstone.admin.list_files import ListFilesMixin

LAST_FIELDS = ("retired", "key", "allow_same_name")


class Removal(NamedTuple):
    row: RuleRow
    named: list[Character]
    other_uses: list[str]

    @property
    def fate(self) -> str:
        if not (self.named or self.other_uses):
            return "deleted"
        return "kept" if isinstance(self.row, Table) else "retired"


class ListAdmin(ListFilesMixin, admin.ModelAdmin[RuleRow]):
    form = RowForm
    search_fields = ["name", "key"]
    ordering = ["name"]
    actions = ["delete_selected"]

    def get_fields(self, request: HttpRequest, obj: RuleRow | None = None) -> list[Any]:
        names = [name for name in super().get_fields(request, obj) if name not in LAST_FIELDS]
        return [*names, *(["key"] if self.model is Table else LAST_FIELDS)]

    def get_readonly_fields(self, request: HttpRequest, obj: RuleRow | None = None) -> list[str]:
        return [name for name in FIXED_FIELDS if hasattr(obj, name)]

    def save_model(self, request: HttpRequest, obj: RuleRow, form: Any, change: bool) -> None:
        with editing_site_lists():
            obj.save()

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        self._name_gaps(request)
        return super().changelist_view(request, extra_context)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self._name_gaps(request)
        return super().changeform_view(request, *args, **kwargs)

    def _name_gaps(self, request: HttpRequest) -> None:
        """A class and its lines in the tables are separate edits, so a gap between them cannot be refused."""
        if request.method == "GET" and self.model in (CharacterClass, Table) and self.has_view_permission(request):
            lists = site_lists()
            for ruleset in RULESETS.values():
                for _, _, gap in table_gaps(ruleset, lists):
                    messages.warning(request, gap)

    def delete_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        row = self.get_object(request, object_id)
        if row is None:
            raise Http404
        return self._remove(request, [row])

    @admin.action(description="Delete or retire the selected %(verbose_name_plural)s", permissions=["delete"])
    def delete_selected(self, request: HttpRequest, rows: QuerySet[RuleRow]) -> HttpResponse:
        return self._remove(request, list(rows))

    def _remove(self, request: HttpRequest, rows: Sequence[RuleRow]) -> HttpResponse:
        if not self.has_delete_permission(request):
            raise PermissionDenied
        if "post" not in request.POST:
            shown = {"opts": self.opts, "title": "Delete or retire", "removals": _removals(request, rows)}
            return render(request, "admin/lists/remove.html", self.admin_site.each_context(request) | shown)
        with editing_site_lists():
            removals = _removals(request, rows)
            for removal in removals:
                if removal.fate == "deleted":
                    self.log_deletions(request, self.model._default_manager.filter(pk=removal.row.pk))
                    removal.row.delete()
                elif removal.fate == "retired":
                    removal.row.retired = True
                    removal.row.save(update_fields=["retired"])
                    self.log_change(request, removal.row, "Retired.")
        messages.success(request, " ".join(f"{each.row} was {each.fate}." for each in removals[:20]))
        return redirect(f"admin:{self.opts.app_label}_{self.opts.model_name}_changelist")


def _removals(request: HttpRequest, rows: Sequence[RuleRow]) -> list[Removal]:
    """A rules editor may be a player too, so only characters of the campaigns that they referee are named."""
    user, uses, removals = signed_in(request), Uses(), []
    refereed = set(user.memberships.filter(is_referee=True).values_list("campaign", flat=True))
    for row in rows:
        affected = uses.characters(row)
        named = [each for each in affected if user.is_superuser or each.campaign_id in refereed]
        unnamed = ["characters in campaigns that you do not referee"] if len(named) < len(affected) else []
        removals.append(Removal(row, named, [*unnamed, *uses.others(row)]))
    return removals


@admin.register(Skill)
class SkillAdmin(ListAdmin):
    list_display = ["name", "ruleset", "attribute", "hobby", "retired"]
    list_filter = ["ruleset", "hobby", "attribute", "retired"]


@admin.register(CharacterClass)
class ClassAdmin(ListAdmin):
    list_display = ["name", "ruleset", "role", "attribute", "die", "retired"]
    list_filter = ["ruleset", "role", "retired"]


@admin.register(Tradition)
class TraditionAdmin(ListAdmin):
    list_display = ["name", "attribute", "chart", "spell_list", "knows_all_spells", "retired"]
    list_filter = ["spell_list", "retired"]


@admin.register(Spell)
class SpellAdmin(ListAdmin):
    list_display = ["name", "spell_list", "level", "retired"]
    list_filter = ["spell_list", "level", "retired"]


@admin.register(Armour)
class ArmourAdmin(ListAdmin):
    list_display = ["name", "coverage", "protection", "encumbrance", "retired"]
    list_filter = ["retired"]


@admin.register(Table)
class TableAdmin(ListAdmin):
    list_display = ["name", "key", "confidence"]
