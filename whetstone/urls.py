from django.contrib import admin
from django.urls import include, path

from whetstone.views import errors, site

handler400 = errors.bad_request
handler403 = errors.forbidden
handler404 = errors.not_found
handler500 = errors.server_error

urlpatterns = [
    path("", site.home, name="home"),
    path("healthz", site.healthz, name="healthz"),
    path("setup/<slug:token>", site.setup, name="setup"),
    path("c/<int:campaign_id>/", include("training.urls")),
    path("c/<int:campaign_id>/", include("bestiary.urls")),
    path("c/<int:campaign_id>/", include("characters.urls.sheet")),
    path("c/<int:campaign_id>/", include("characters.urls.party")),
    path("c/<int:campaign_id>/", include("characters.urls.house_rules")),
    path("", include("campaigns.urls")),
    path("admin/", admin.site.urls),
]
