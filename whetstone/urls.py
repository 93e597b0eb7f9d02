from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("c/<int:campaign_id>/", include("training.urls")),
    path("c/<int:campaign_id>/", include("bestiary.urls")),
    path("c/<int:campaign_id>/", include("characters.urls.sheet")),
    path("c/<int:campaign_id>/", include("characters.urls.party")),
    path("", include("campaigns.urls")),
    path("admin/", admin.site.urls),
]
