"""A fight as one seat may know it."""

from django.utils.crypto import salted_hmac

from bestiary.queries.fights import Fight
from campaigns.access import Seat
from characters.access import may_play
from characters.models import Character
from rules.basics.errors import Conflict, RuleError
from rules.fights.effects import Effect
from rules.fights.rounds import OUT_OF_SIGHT
from rules.fights.state import Combatant


class Viewpoint:
    def __init__(self, seat: Seat, fight: Fight) -> None:
        self.seat, self.fight, self.state = seat, fight, fight.state
        self.knows_all = seat.is_referee

    @property
    def in_order(self) -> list[Combatant]:
        return [each for each in self.state.in_order if self.knows_all or each.seen]

    @property
    def at_hand(self) -> list[Combatant]:
        return [each for each in self.in_order if not each.place.gone]

    @property
    def fallen(self) -> list[Combatant]:
        """The party's first."""
        return sorted((each for each in self.in_order if each.fallen), key=lambda each: not each.place.allied)

    def targets_of(self, doer: Combatant) -> list[Combatant]:
        return [each for each in self.state.targets_of(doer) if self.knows_all or each.seen]

    @property
    def acting(self) -> Combatant | None:
        if self.knows_all or not self.state.running:
            return self.state.acting
        shown = self.state.combatants.get(self.state.clock.shown_acting)
        return shown if shown and shown.seen else None

    def plays(self, combatant: Combatant) -> bool:
        character = self.fight.characters.get(combatant.character)
        return self.knows_all or bool(character and self.fight.encounter.players_act and may_play(self.seat, character))

    def of_character(self, character: Character) -> Combatant:
        for each in self.in_order:
            if each.character == character.pk:
                return each
        raise RuleError(f"{character} is not in this fight.")

    def handle(self, combatant: Combatant) -> str:
        """What names it in a form. Players get no numbers, as a gap in those would betray someone hidden."""
        if self.knows_all:
            return str(combatant.number)
        return salted_hmac("combatant", f"{self.fight.encounter.pk} {combatant.number}").hexdigest()[:12]

    def named(self, handle: str) -> Combatant:
        for each in self.in_order:
            if self.handle(each) == handle:
                return each
        raise Conflict(OUT_OF_SIGHT)

    def remembered(self, doer: Combatant, key: str) -> Effect:
        """What a spell or item last did in the doer's hands or, failing that, in a companion's."""
        companions = (each for each in self.in_order if each.place.allied and doer.place.allied)
        for each in (doer, *companions):
            if each.character and (values := self.fight.characters[each.character].effects.get(key)):
                return Effect(**values)
        return Effect()
