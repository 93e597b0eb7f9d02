from django.contrib import admin
from django.urls import include, path

from characters.views.house_rule_files import campaign_from_rules
from whetstone.api.root import api_urls
from whetstone.views import discord, errors, site, transfer

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("", site.home, name="home"),
    path("healthz", site.healthz, name="healthz"),
    path("backup", transfer.download_backup, name="download_backup"),
    path("setup/<slug:token>", site.setup, name="setup"),
    path("campaigns/sample", site.add_sample, name="add_sample"),
    path("campaigns/from-rules", campaign_from_rules, name="campaign_from_rules"),
    path("campaigns/import", transfer.import_campaign, name="import_campaign"),
    path("c/<int:campaign_id>/export", transfer.export_campaign, name="export_campaign"),
    path("c/<int:campaign_id>/import-character", transfer.import_character, name="import_character"),
    path("c/<int:campaign_id>/export/<int:character_id>", transfer.export_character, name="export_character"),
    path("c/<int:campaign_id>/settings/discord", discord.discord, name="discord"),
    path("c/<int:campaign_id>/settings/discord/retry", discord.retry, name="retry_discord"),
    path("c/<int:campaign_id>/settings/discord/disconnect", discord.disconnect, name="disconnect_discord"),
    path("api/v1/", api_urls()),
    path("c/<int:campaign_id>/", include("training.urls")),
    path("c/<int:campaign_id>/", include("notebook.urls")),
    path("c/<int:campaign_id>/", include("bestiary.urls")),
    path("c/<int:campaign_id>/", include("characters.urls.sheet")),
    path("c/<int:campaign_id>/", include("characters.urls.party")),
    path("c/<int:campaign_id>/", include("characters.urls.house_rules")),
    path("c/<int:campaign_id>/", include("characters.urls.money")),
    path("", include("campaigns.urls")),
    path("admin/login/", site.admin_sign_in, name="admin_sign_in"),
    path("admin/", admin.site.urls),
]
