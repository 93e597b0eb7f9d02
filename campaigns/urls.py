from django.urls import path

from campaigns.views import live

urlpatterns = [
    path("c/<int:campaign_id>/revision", live.revision, name="revision"),
    path("c/<int:campaign_id>/view-as", live.view_as, name="view_as"),
]
