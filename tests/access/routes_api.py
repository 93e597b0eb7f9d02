from tests.access.world import Access
from training.queries.drafts import Terms
from training.services.orders import book_orders

_NAMES = {
    Access.PUBLIC: ["api-root", "openapi-json", "openapi-view"],
    Access.SIGNED_IN: ["list_campaigns"],
    Access.MEMBER: [
        *("get_campaign", "list_characters", "get_character", "list_listings", "list_goals"),
        *("list_tutors", "list_orders", "list_forecasts", "list_attempts", "get_house_rules"),
    ],
    Access.OWNER: ["ask_adviser", "book_best_plan", "book_order", "quote_order", "cancel_order"],
    Access.REFEREE: ["approve_order", "roll_turn", "list_turns", "undo_turn"],
}
ROUTES = {f"api:{name}": access for access, names in _NAMES.items() for name in names}


def furnish(table, values):
    terms = Terms(table.long_goal, stop_attempts=1)
    [order] = book_orders(seat=table.seat(), character_ids=[table.osric.pk], terms=terms)
    return {"api:cancel_order.order_id": order.pk, "api:approve_order.order_id": order.pk}
