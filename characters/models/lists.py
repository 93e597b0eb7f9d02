"""The rule lists. Facts and orders name their rows by key, so a key never changes."""

from django.db import models

from campaigns.models import Campaign, ruleset_choices
from rules.book.listcheck import ROLES
from rules.book.rulesets import RULESETS

ATTRIBUTE_CHOICES = [(ruleset.name, list(ruleset.attributes.items())) for ruleset in RULESETS.values()]
ROLE_CHOICES = [(role, role.title()) for role in ROLES]


def attribute_choices() -> list[tuple[str, list[tuple[str, str]]]]:
    return ATTRIBUTE_CHOICES


class RuleRow(models.Model):
    key = models.SlugField(max_length=80)
    name = models.CharField(max_length=80)
    retired = models.BooleanField(default=False, help_text="Kept on old sheets, but no longer offered.")

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.name


class Skill(RuleRow):
    ruleset = models.CharField(max_length=20, choices=ruleset_choices, default="empress")
    attribute = models.CharField(max_length=20, choices=attribute_choices, help_text="Training rolls against it.")
    hobby = models.BooleanField(default=False)
    modifier = models.CharField(
        max_length=20, choices=attribute_choices, blank=True, help_text="Its modifier adds to the level."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ruleset", "key"], name="skill_key")]


class CharacterClass(RuleRow):
    ruleset = models.CharField(max_length=20, choices=ruleset_choices, default="empress")
    role = models.CharField(max_length=20, choices=ROLE_CHOICES, help_text="Which rules count its levels.")
    attribute = models.CharField(max_length=20, choices=attribute_choices, help_text="Training rolls against it.")
    first_die = models.PositiveSmallIntegerField(default=6, help_text="The hit die at level 1.")
    die = models.PositiveSmallIntegerField(default=6)
    least_first_hit_points = models.PositiveSmallIntegerField(default=1)
    late_hit_points = models.PositiveSmallIntegerField(null=True, blank=True, help_text="Fixed, at high levels.")
    late_modifier = models.BooleanField(default=False, help_text="The modifier adds to the fixed hit points.")
    combat_limit = models.PositiveSmallIntegerField(default=20, help_text="Combat training ends at this level.")
    first_points = models.PositiveSmallIntegerField(default=0, help_text="Skill points at level 1.")
    later_points = models.PositiveSmallIntegerField(default=0)
    chart = models.SlugField(max_length=80, blank=True, help_text="The key of a table of spells per day.")
    spell_list = models.SlugField(max_length=80, blank=True)
    knows_all_spells = models.BooleanField(default=False)
    by_tradition = models.BooleanField(default=False, help_text="Each level belongs to a tradition.")
    favoured_attribute = models.CharField(
        max_length=20, choices=attribute_choices, blank=True, help_text="Its modifier is 1 higher."
    )
    free_items = models.PositiveSmallIntegerField(default=0, help_text="Carried without encumbrance.")
    casting_load = models.PositiveSmallIntegerField(
        null=True, blank=True, help_text="The most encumbrance points that still allow casting."
    )

    class Meta:
        verbose_name = "class"
        verbose_name_plural = "classes"
        constraints = [models.UniqueConstraint(fields=["ruleset", "key"], name="class_key")]


class Tradition(RuleRow):
    drawbacks = models.TextField(blank=True, help_text="Fatigue, mishap, madness, a focus and the like.")
    attribute = models.CharField(max_length=20, choices=list(RULESETS["empress"].attributes.items()))
    chart = models.SlugField(max_length=80, help_text="The key of a table of spells per day.")
    spell_list = models.SlugField(max_length=80)
    knows_all_spells = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="tradition_key")]


class Spell(RuleRow):
    spell_list = models.SlugField(max_length=80)
    level = models.PositiveSmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="spell_key")]


class Armour(RuleRow):
    coverage = models.PositiveSmallIntegerField()
    protection = models.PositiveSmallIntegerField()
    encumbrance = models.PositiveSmallIntegerField(default=0)

    class Meta:
        verbose_name_plural = "armour"
        constraints = [models.UniqueConstraint(fields=["key"], name="armour_key")]


class Table(RuleRow):
    confidence = models.CharField(max_length=200, blank=True, help_text="How well the figures are confirmed.")
    rows = models.TextField(help_text="Comma-separated, with the column names on the first line.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key"], name="table_key")]


class HouseRules(models.Model):
    """What differs from the book in one campaign, in the shape of a rules file."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="house_rules")
    # JSON as text, since PostgreSQL's own type would put a game's attributes and saves in another order.
    layer = models.TextField(default="{}")
    version = models.IntegerField(default=0)

    class Meta:
        verbose_name_plural = "house rules"

    def __str__(self) -> str:
        return "the house rules"


# The two released forms of house rules. Only an old backup or a script writes them: they count as part of the
# layer, and move into it when it is next stored.


class HouseSkill(models.Model):
    """A campaign's own skill or, without a name, its change to the site's skill with the same key."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="house_skills")
    key = models.SlugField(max_length=80)
    name = models.CharField(max_length=80, blank=True)
    attribute = models.CharField(max_length=20, choices=attribute_choices, blank=True)
    hobby = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="house_skill_key")]

    def __str__(self) -> str:
        return self.name or self.key


class ImportedRule(models.Model):
    """A rule row that came with an import and differs from the site's. It holds in its campaign alone."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="imported_rules")
    list_name = models.CharField(max_length=20)
    row = models.JSONField()

    def __str__(self) -> str:
        return str(self.row["name"])
