from django.urls import path

from characters.views import sheet

urlpatterns = [
    path("characters/<int:character_id>/", sheet.sheet, name="sheet"),
]
