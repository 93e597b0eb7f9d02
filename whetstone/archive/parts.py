"""What an export holds. Columns come from the models, so only a new model needs a line here."""

from typing import NamedTuple

from django.db import models

from bestiary.models import Act, Band, Combatant, Encounter, LibraryListing, Line, Listing
from campaigns.models import (
    Announcement,
    ApiToken,
    Campaign,
    FormerName,
    Installation,
    Invitation,
    Membership,
    Press,
    Turn,
    User,
    Webhook,
)
from characters.models import (
    Character,
    Fact,
    HouseRules,
    HouseSkill,
    ImportedRule,
    Item,
    Offer,
    Portrait,
    Retainer,
    Roll,
    RuleRow,
    Wage,
)
from notebook.models import Mention, Page, Picture, Version, Wording
from training.models import (
    Absence,
    Book,
    Care,
    Delving,
    Expedition,
    Foe,
    HeldThrow,
    Investment,
    JournalEntry,
    Loot,
    Notice,
    Order,
    OrderBefore,
    Pace,
    Tutor,
)
from whetstone.archive.columns import Field

CAMPAIGN_FORMAT, CHARACTER_FORMAT, VERSION = "whetstone-campaign", "whetstone-character", 1

# What belongs to one site (links, and counters for its caches and forms), or is worked out again on import.
_LOCAL_COLUMNS = {"share_token", "discord_problem", "rules_stamp", "archived", "version", "totals"}


class Part(NamedTuple):
    name: str
    model: type[models.Model]
    campaign: str  # the lookup from a row to its campaign
    character: str = ""  # and to its character, for the parts that travel with one

    @property
    def fields(self) -> list[Field]:
        """Those in the file. No account is ever named, and the campaign goes without saying."""
        return [
            field
            for field in self.model._meta.concrete_fields
            if field.name not in _LOCAL_COLUMNS and field.related_model not in (User, Campaign)
        ]


# A part comes after those that its rows name.
CAMPAIGN_PARTS = (
    Part("campaign", Campaign, "pk"),
    Part("turns", Turn, "campaign"),
    Part("characters", Character, "campaign", "pk"),
    Part("portraits", Portrait, "character__campaign", "character"),
    Part("items", Item, "character__campaign", "character"),
    Part("facts", Fact, "character__campaign", "character"),
    Part("rolls", Roll, "campaign", "character"),
    Part("retainers", Retainer, "employer__campaign"),
    Part("wages", Wage, "retainer__employer__campaign"),
    Part("offers", Offer, "employer__campaign"),
    Part("books", Book, "character__campaign", "character"),
    Part("investments", Investment, "character__campaign", "character"),
    Part("tutors", Tutor, "campaign"),
    Part("orders", Order, "character__campaign"),
    Part("orders_before", OrderBefore, "turn__campaign"),
    Part("expeditions", Expedition, "campaign"),
    Part("loot", Loot, "expedition__campaign"),
    Part("absences", Absence, "character__campaign"),
    Part("care", Care, "character__campaign"),
    Part("notices", Notice, "character__campaign"),
    Part("held_dice", HeldThrow, "character__campaign"),
    Part("journal", JournalEntry, "campaign"),
    Part("pace", Pace, "campaign"),
    Part("listings", Listing, "campaign"),
    Part("encounters", Encounter, "campaign"),
    Part("bands", Band, "encounter__campaign"),
    Part("combatants", Combatant, "encounter__campaign"),
    Part("acts", Act, "encounter__campaign"),
    Part("lines", Line, "act__encounter__campaign"),
    Part("foes", Foe, "expedition__campaign"),
    Part("delvings", Delving, "expedition__campaign"),
    Part("pages", Page, "campaign"),
    Part("page_versions", Version, "page__campaign"),
    Part("pictures", Picture, "page__campaign"),
    Part("former_names", FormerName, "campaign"),
)
RELEASED_HOUSE_SKILLS = Part("house_skills", HouseSkill, "campaign")  # read, and no longer written
CHARACTER_PARTS = tuple(part for part in CAMPAIGN_PARTS if part.character)

LEFT_OUT = {
    (User, Membership, Invitation, ApiToken, Installation): "An import grants nobody access.",
    (Webhook, Announcement): "The address is a secret, and a copy must not post in the same channel.",
    (Press,): "Answers are kept for a day, for the browser that asked.",
    (RuleRow, HouseRules, HouseSkill, ImportedRule): "They travel as the file's `rules` and `house_rules`.",
    (Wording, Mention): "They are worked out from the pages.",
    (LibraryListing,): "The library is the site's. A campaign's listings are copies.",
}


def batch_of(model: type[models.Model]) -> int:
    """How many rows to hold at once. A picture or a page may be as big as a thousand other rows."""
    return 20 if model in (Portrait, Picture, Page, Version, Wording) else 2000


def rule_fields(model: type[RuleRow]) -> list[Field]:
    return [field for field in model._meta.concrete_fields if not field.primary_key]
