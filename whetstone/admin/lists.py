"""The rule lists. No edit may break a sheet, and a row in use is retired and not deleted."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from campaigns.access import signed_in
from campaigns.downloads import csv_download
from characters.models import Armour, Character, CharacterClass, RuleRow, Skill, Spell, Table, Tradition
from characters.queries.rule_uses import Uses
from characters.rosters.files import MAX_BYTES
from characters.services.lists import editing_site_lists
from rules.basics.errors import RuleError
from whetstone.admin.forms import FIXED_FIELDS, AdminRowForm, ImportForm
from whetstone.admin.list_files import BadRows, import_list, list_cells
from whetstone.archive.parts import rule_fields


class Removal(NamedTuple):
    row: RuleRow
    named: list[Character]
    other_uses: list[str]

    @property
    def fate(self) -> str:
        if not (self.named or self.other_uses):
            return "deleted"
        return "kept" if isinstance(self.row, Table) else "retired"


class ListAdmin(admin.ModelAdmin[RuleRow]):
    form = AdminRowForm
    change_list_template = "admin/lists/change_list.html"
    search_fields = ["name", "key"]
    ordering = ["name"]
    actions = ["delete_selected"]

    def get_fields(self, request: HttpRequest, obj: RuleRow | None = None) -> list[Any]:
        names = [name for name in super().get_fields(request, obj) if name not in ("key", "retired")]
        return [*names, *([] if self.model is Table else ["retired"]), "key"]

    def get_readonly_fields(self, request: HttpRequest, obj: RuleRow | None = None) -> list[str]:
        return [name for name in FIXED_FIELDS if hasattr(obj, name)]

    def save_model(self, request: HttpRequest, obj: RuleRow, form: Any, change: bool) -> None:
        with editing_site_lists():
            obj.save()

    def get_urls(self) -> list[URLPattern]:
        views = {"import": self.import_view, "export": self.export_view}
        prefix = f"{self.opts.app_label}_{self.opts.model_name}"
        own = [
            path(f"{name}/", self.admin_site.admin_view(view), name=f"{prefix}_{name}") for name, view in views.items()
        ]
        return own + super().get_urls()

    def export_view(self, request: HttpRequest) -> HttpResponse:
        """The rows that the list's search and filters show."""
        if not self.has_view_permission(request):
            raise PermissionDenied
        rows = self.get_changelist_instance(request).queryset
        return csv_download(str(self.opts.verbose_name_plural), list_cells(self.model, rows))

    def import_view(self, request: HttpRequest) -> HttpResponse:
        if not (self.has_add_permission(request) and self.has_change_permission(request)):
            raise PermissionDenied
        form = ImportForm(request.POST or None, request.FILES or None)
        if form.is_valid():
            try:
                added, changed, ignored = import_list(self.model, form.cleaned_data["file"].read(MAX_BYTES + 1))
            except RuleError as error:
                form.add_error(
                    None, forms.ValidationError(error.problems if isinstance(error, BadRows) else str(error))
                )
            else:
                for row in added:
                    self.log_addition(request, row, "Imported.")
                for row in changed:
                    self.log_change(request, row, "Imported.")
                if ignored:
                    messages.warning(request, f"These columns were passed over: {', '.join(ignored)[:200]}.")
                return self._done(request, f"Imported: {len(added)} added and {len(changed)} changed.")
        shown = {"form": form, "columns": [field.name for field in rule_fields(self.model)]}
        return self._page(
            request, "import", f"Import {self.opts.verbose_name_plural}", shown, 422 if form.errors else 200
        )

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
            return self._page(request, "remove", "Delete or retire", {"removals": _removals(request, rows)})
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
        return self._done(request, " ".join(f"{each.row} was {each.fate}." for each in removals[:20]))

    def _page(
        self, request: HttpRequest, name: str, title: str, shown: dict[str, Any], status: int = 200
    ) -> HttpResponse:
        context = {**self.admin_site.each_context(request), "opts": self.opts, "title": title, **shown}
        return render(request, f"admin/lists/{name}.html", context, status=status)

    def _done(self, request: HttpRequest, message: str) -> HttpResponse:
        messages.success(request, message)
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
