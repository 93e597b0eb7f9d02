"""Import and export of a rule list, by django-import-export. An import is all rows or none."""

from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from import_export.admin import ImportExportMixin
from import_export.resources import modelresource_factory
from import_export.results import Result
from tablib import Dataset

from characters.queries.rulebook import check_site_lists, site_lists
from characters.services.lists import editing_site_lists
from rules.basics.errors import RuleError
from whetstone.admin.forms import ListImportForm, refuse_taken_names
from whetstone.admin.list_format import ListFormat
from whetstone.admin.resources import ListResource
from whetstone.archive.parts import rule_fields


class ListFilesMixin(ImportExportMixin):  # type: ignore[misc]
    formats = import_formats = export_formats = [ListFormat]
    import_form_class = ListImportForm
    import_template_name = "admin/lists/import.html"
    # The library's second step would keep the file on one server's disk.
    skip_import_confirm = True
    skip_export_form = True
    to_encoding = "utf-8-sig"  # Excel reads UTF-8 only after this mark

    def get_urls(self) -> list[Any]:
        return [url for url in super().get_urls() if not str(url.name).endswith("process_import")]

    def get_resource_classes(self, request: HttpRequest) -> list[type]:
        return [modelresource_factory(self.model, ListResource)]

    def has_import_permission(self, request: HttpRequest) -> bool:
        return bool(self.has_add_permission(request) and self.has_change_permission(request))

    def has_export_permission(self, request: HttpRequest) -> bool:
        return bool(self.has_view_permission(request))

    def import_action(self, request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if "file" in request.FILES:  # as the first release's form sent it
            request.FILES.setlist("import_file", request.FILES.getlist("file"))
            request.POST = request.POST.copy()  # type: ignore[assignment]
            request.POST["format"] = "0"  # type: ignore[misc]
        response = super().import_action(request, **kwargs)
        if request.method == "POST" and response.status_code == 200:
            response.status_code = 422
            # The library lists the columns only until a file is sent.
            columns = [field.name for field in rule_fields(self.model)]
            response.context_data["fields_list"] = [("", columns)]
        return cast(HttpResponse, response)

    def process_dataset(self, dataset: Dataset, form: ListImportForm, request: HttpRequest, **kwargs: Any) -> Result:
        try:
            with editing_site_lists():
                before = site_lists()
                result = super().process_dataset(dataset, form, request, **kwargs)
                if not form.cleaned_data["allow_same_name"]:
                    check_site_lists(site_lists())
                    refuse_taken_names(before, site_lists())
        except RuleError as error:
            result = Result()
            result.append_base_error(ListResource.get_error_result_class()(error))
        return result

    def add_data_read_fail_error_to_form(self, form: ListImportForm, error: Exception) -> None:
        if not isinstance(error, RuleError):
            raise error
        form.add_error("import_file", str(error))

    def add_success_message(self, result: Result, request: HttpRequest) -> None:
        messages.success(request, f"Imported: {result.totals['new']} added and {result.totals['update']} changed.")
        if result.passed_over:
            messages.warning(request, f"These columns were passed over: {', '.join(result.passed_over)[:200]}.")
