from django.urls import path, register_converter
from django.urls.converters import StringConverter

from characters.views import trade, treasury


class HolderConverter(StringConverter):
    regex = "party|[0-9]{1,18}"


register_converter(HolderConverter, "holder")

urlpatterns = [
    path("characters/<int:character_id>/shop", trade.shop, name="shop"),
    path("treasury", treasury.treasury, name="treasury"),
    path("holders/new", treasury.new_holder, name="new_holder"),
    path("holders/<int:holder_id>", treasury.holder, name="holder"),
    path("holders/<holder:which>/give", trade.give, name="give"),
    path("holders/<holder:which>/sell", trade.sell, name="sell"),
    path("holders/<holder:which>/enter", treasury.enter, name="enter_for_holder"),
    path("holders/<holder:which>/part", treasury.part_with, name="part_with_holder"),
    path("holders/<holder:which>/items/<int:item_id>/identify", trade.identify, name="identify_item"),
]
