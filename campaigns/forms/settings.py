from typing import Any

from django import forms

from campaigns.fields import DiceField, MoneyField, VersionField, set_choices
from campaigns.models import Campaign
from rules.book.options import Advancement
from rules.book.rulebook import options_of, ways_to_advance
from rules.book.ruleset import Ruleset
from rules.character.facts import MAX_LEVEL

WAYS_TO_ADVANCE: dict[Advancement, str] = {
    "training": "Training, one ability at a time",
    "levels": "Training, a whole level at a time",
    "experience": "Experience points",
    "experience_and_training": "Experience points, and then paid training",
}
# The kinds of attempt, each of which has its days and its fee.
ATTEMPTS = {
    "skill": "A skill",
    "spell": "Learning a spell",
    "combat": "Combat",
    "casting": "Casting",
    "level": "A whole level",
    "new_class": "A new class",
}
DUNGEON = ("turn_minutes", "torch_turns", "oil_turns", "wandering_turns", "wandering_in_6", "rest_turns")


def _tick(label: str, help_text: str = "") -> forms.BooleanField:
    return forms.BooleanField(label=label, help_text=help_text, required=False)


def _days(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, help_text=help_text, min_value=1, max_value=365)


class RulesForm(forms.Form):
    """The campaign's name, and a field for each of the `Options` that means something in its game."""

    version = VersionField()
    name = forms.CharField(max_length=100)
    starting_level = forms.IntegerField(min_value=0, max_value=MAX_LEVEL, help_text="For new characters.")
    descending_armour = _tick("Show descending AC and THAC0", "It changes how figures are written, and no odds.")

    advancement = forms.ChoiceField(label="Characters advance by", help_text="A change affects future gains only.")
    hit_dice = forms.ChoiceField(
        label="Hit dice under training",
        choices=[("follow", "Come with each trained level"), ("by_hand", "Are awarded by the referee")],
    )
    saves = forms.ChoiceField(
        label="Saves under training",
        choices=[("follow", "Improve with level"), ("field", "Improve by field experience")],
        help_text="Field experience: better by 1 once both made and failed in real danger.",
    )
    steps_per_level = forms.IntegerField(
        label="Skill successes for a level",
        required=False,
        min_value=1,
        max_value=100,
    )

    xp_level_days = _days("Days for each level", "Times the level being reached.")
    xp_level_roll = _tick("The training must be rolled for", "As a whole level is. Otherwise it always succeeds.")

    learn_spells = _tick("Spells can be learnt by training")
    spell_needs_source = _tick(
        "Learning a spell needs a source", "A scroll of it, or a tutor, tome or library that teaches it."
    )
    restart_interrupted = _tick("An interrupted attempt starts over, fee included", "Otherwise it keeps its days.")
    approve_requests = _tick("Players' requests go straight into the planner", "Otherwise they wait for a referee.")
    skills_open_to_all = _tick("Anyone may train skills", "Otherwise it takes a Specialist level.")

    d20_skills = _tick("Roll skills on a d20", "Three points make one d6 level, so switching loses nothing.")
    naturalism = forms.ChoiceField(
        choices=[("own", "Is a skill of its own"), ("off", "Is not used"), ("merged", "Is merged with Arcana")]
    )
    merged_name = forms.CharField(label="Name of the merged skill", max_length=80)
    book_topics = forms.IntegerField(label="Book skills at a time", min_value=0, max_value=100)

    daily_healing = forms.IntegerField(
        label="Hit points healed a day", min_value=0, max_value=100, help_text="On days not spent adventuring."
    )
    rest_healing = DiceField(label="And for a day of booked rest", required=False, help_text="Dice, like 1d3.")
    field_training_days = _days("Field training from", "Days of adventure that earn a free roll.")

    one_level_at_once = _tick("Nobody gains more than one level at once", "An award of XP stops 1 short of a second.")
    shop = forms.ChoiceField(
        label="For players, the shop is",
        choices=[
            ("open", "Open, at city or country prices"),
            ("city", "Open, at city prices"),
            ("rural", "Open, at country prices"),
            ("closed", "Closed"),
        ],
    )
    price_percent = forms.IntegerField(
        label="Prices, in percent of the list", min_value=1, max_value=10_000, help_text="The list is a house rule."
    )
    open_fund = _tick("Players may take from the party's fund, stash and beasts", "They can always give to them.")

    turn_minutes = _days("Minutes in a turn")
    torch_turns = _days("A torch burns for", "Turns.")
    oil_turns = _days("A flask of oil burns for", "Turns.")
    wandering_turns = forms.IntegerField(
        label="Wandering check every", min_value=0, max_value=100, help_text="Turns. 0 is never."
    )
    wandering_in_6 = forms.IntegerField(label="Its chance in 6", min_value=0, max_value=6)
    rest_turns = forms.IntegerField(label="Rest one turn in", min_value=0, max_value=100, help_text="0 is never.")

    SECTIONS = {
        "The campaign": ("name", "starting_level", "descending_armour"),
        "Advancement": ("advancement", "hit_dice", "saves", "steps_per_level", "one_level_at_once"),
        "Paid training after experience": ("xp_level_days", "xp_level_fee", "xp_level_roll"),
        "Training": (
            "learn_spells",
            "spell_needs_source",
            "skills_open_to_all",
            "restart_interrupted",
            "approve_requests",
        ),
        "Days for one attempt": tuple(f"{kind}_days" for kind in ATTEMPTS),
        "Fee for one attempt, before any tutor's": tuple(f"{kind}_fee" for kind in ATTEMPTS),
        "Skills": ("d20_skills", "naturalism", "merged_name", "book_topics"),
        "Between adventures": ("living_cost", "daily_healing", "rest_healing", "field_training_days"),
        "Money": ("shop", "price_percent", "open_fund"),
        "Dungeon turns": DUNGEON,
    }

    def __init__(self, data: Any, campaign: Campaign, ruleset: Ruleset) -> None:
        options, money = campaign.options, ruleset.coinage
        own = {"name": campaign.name, "version": campaign.version, "steps_per_level": options.steps_per_level or None}
        super().__init__(data, initial=vars(options) | own)
        for kind, label in ATTEMPTS.items():
            self.fields[f"{kind}_days"] = _days(label)
            self.fields[f"{kind}_fee"] = MoneyField(money, label=label, required=False, help_text="")
        self.fields["xp_level_fee"] = MoneyField(
            money, label="Fee for each level", required=False, help_text=f"Times the level being reached. {money.hint}"
        )
        self.fields["living_cost"] = MoneyField(
            money, label="Living costs a day", required=False, help_text=f"For each character. {money.hint}"
        )
        usual_steps = ruleset.numbers.steps_per_specialist_level
        self.fields["steps_per_level"].help_text = f"Of a Specialist. Blank is {usual_steps}, and more is slower."
        set_choices(self, "advancement", [(way, WAYS_TO_ADVANCE[way]) for way in ways_to_advance(ruleset)])
        for name in vars(options).keys() - options_of(ruleset):
            del self.fields[name]
        for name in ("xp_level_days", "shop", "price_percent", *DUNGEON):  # a page from an earlier release lacks these
            self.fields[name].required = not self.is_bound or name in self.data

    def sections(self) -> dict[str, list[forms.BoundField]]:
        shown = {title: [self[name] for name in names if name in self.fields] for title, names in self.SECTIONS.items()}
        return {title: fields for title, fields in shown.items() if fields}

    def options(self) -> dict[str, Any]:
        """Those that were sent. A number that was left blank is 0."""
        given = self.cleaned_data | {"rest_healing": str(self.cleaned_data["rest_healing"] or "")}
        sent = (name for name in given if name in self.data or isinstance(given[name], bool))
        return {name: 0 if given[name] is None else given[name] for name in sent if name not in ("name", "version")}
