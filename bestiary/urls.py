from django.urls import path

from bestiary.views import listings, paste

urlpatterns = [
    path("bestiary/", listings.listings, name="listings"),
    path("bestiary/print", listings.print_listings, name="print_listings"),
    path("bestiary/text", listings.download_listings, name="download_listings"),
    path("bestiary/change", listings.change_listings, name="change_listings"),
    path("bestiary/library", listings.library, name="library"),
    path("bestiary/averages", listings.averages, name="monster_averages"),
    path("bestiary/paste", paste.paste, name="paste_listings"),
    path("bestiary/new", listings.edit_listing, name="new_listing"),
    path("bestiary/<int:listing_id>/", listings.listing, name="listing"),
    path("bestiary/<int:listing_id>/edit", listings.edit_listing, name="edit_listing"),
    path("bestiary/<int:listing_id>/hit-points", listings.roll_hit_points, name="roll_monster_hit_points"),
]
