from campaigns.access import Seat
from characters.services.recorder import open_recorder
from rules.basics.dice import Dice
from rules.basics.errors import RuleError
from rules.downtime.care import begin_care
from training.models import Care


def start_care(*, seat: Seat, patient_id: int, healer_id: int, dice: Dice) -> Care:
    seat.require_referee()
    with open_recorder(seat) as recorder:
        patient, healer = recorder.character(patient_id), recorder.character(healer_id)
        if Care.objects.filter(character=patient, ended=False).exists():
            raise RuleError(f"{patient} is being treated already, and a treatment has one check.")
        care, check, fee = begin_care(patient.name, recorder.sheet(patient), recorder.sheet(healer), dice)
        recorder.log(healer, check)
        recorder.log(patient, fee)
        return Care.objects.create(
            character=patient,
            healer="a healer" if healer.hidden else healer.name,
            revision=recorder.campaign.revision,
            **care._asdict(),
        )


def stop_care(*, seat: Seat, patient_id: int) -> None:
    with open_recorder(seat) as recorder:
        Care.objects.filter(character=recorder.character(patient_id), ended=False).update(ended=True)
