from typing import Any

from django.contrib import admin, messages
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.tokens import default_token_generator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from campaigns.access import signed_in
from campaigns.links import shareable_url
from campaigns.models import Membership, User
from campaigns.services.accounts import show_new_name


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin):  # type: ignore[type-arg]
    list_display = ["username", "first_name", "is_active", "is_superuser", "last_login"]
    list_filter = ["is_superuser", "is_active", "groups"]
    search_fields = ["username", "first_name"]
    fieldsets = [
        (None, {"fields": ["username", "first_name", "password"]}),
        ("Rights", {"fields": ["is_active", "is_superuser", "groups"]}),
    ]
    actions = ["make_reset_links"]

    def has_site_admin_permission(self, request: HttpRequest) -> bool:
        return signed_in(request).is_superuser

    @admin.action(description="Make a password reset link", permissions=["site_admin"])
    def make_reset_links(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            parts = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
            link = shareable_url(request, reverse("reset_password", args=parts))
            messages.success(request, f"For {user.username}, once and within three days: {link}")

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        """The admin opens to whoever has something to do in it, with no second box to tick."""
        super().save_related(request, form, formsets, change)
        user = form.instance
        user.is_staff = user.is_superuser or user.groups.exists() or user.user_permissions.exists()
        user.save()
        show_new_name(user)

    def delete_model(self, request: HttpRequest, obj: User) -> None:
        show_new_name(obj)
        super().delete_model(request, obj)

    def get_readonly_fields(self, request: HttpRequest, obj: User | None = None) -> list[str]:
        """So that a site always keeps an admin."""
        return ["is_active", "is_superuser"] if obj == request.user else []

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        """One at a time, and never a referee: make the account inactive, or have its campaigns handed over."""
        if obj is None or obj == request.user or Membership.objects.filter(user=obj, is_referee=True).exists():
            return False
        return super().has_delete_permission(request, obj)
