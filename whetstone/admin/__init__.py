"""The site admin: rule lists, accounts, and a read-only view of play."""

from django.contrib import admin

from whetstone.admin import accounts, history, lists

__all__ = ["accounts", "history", "lists"]

admin.site.site_header = admin.site.site_title = "Whetstone admin"
admin.site.index_title = "Rule lists and accounts"
