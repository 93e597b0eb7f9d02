from django.urls import path

from characters.views import party

urlpatterns = [
    path("", party.party, name="party"),
]
