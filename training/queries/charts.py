"""Coordinates for the charts that templates draw as SVG."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from rules.basics.calendar import WEEK
from rules.basics.money import Coinage
from rules.basics.odds import percent
from rules.downtime.activities import Stay, Undertaking
from rules.downtime.forecast import Forecast
from training.models import JournalEntry
from training.queries.forecasts import Prospect
from training.queries.history import Luck

LEFT, WIDTH, TOP, HEIGHT = 38, 312, 8, 124
MOST_STAYS, LEAST_CHANCE = 21, 0.02
SPANS = (12, 24, 48, 96, 264)


class ForecastChart(NamedTuple):
    prospects: Sequence[Prospect]
    chosen: int
    weeks: int
    lines: list[tuple[str, bool]]  # points, and whether it is the order as booked
    ticks: list[tuple[float, int]]
    flags: list[float]
    table: list[tuple[str, list[str]]]

    @property
    def assumed(self) -> list[str]:
        return self.prospects[self.chosen].forecast.assumed


def forecast_chart(prospects: Sequence[Prospect], deadlines: Sequence[JournalEntry], money: Coinage) -> ForecastChart:
    forecasts = [each.forecast for each in prospects]
    chosen = next(index for index, each in enumerate(prospects) if each.chosen)
    booked = forecasts[chosen]
    today, needed = booked.today, booked.weeks_until(0.9 * booked.ever) or 0
    weeks = next((span for span in SPANS if span >= needed), SPANS[-1])

    def across(week: float) -> float:
        return round(LEFT + WIDTH * week / weeks, 1)

    lines = []
    for each in prospects:
        chances = enumerate([0.0, *each.forecast.by_week(weeks)])
        known = (point for point in chances if today + point[0] * WEEK <= each.forecast.horizon)
        lines.append((" ".join(f"{across(w)},{TOP + HEIGHT * (1 - done):.1f}" for w, done in known), each.chosen))
    certain = all(each.ever >= 0.995 for each in forecasts)
    table = [
        (
            "Next roll" if prospects[chosen].attempt.judged else "Success",
            [percent(each.attempt.chance) for each in prospects],
        ),
        ("In 4 weeks", [percent(each.done_by(today + 4 * WEEK)) for each in forecasts]),
        *((f"⚑ {entry.title}", [_chance_by(each, entry.day) for each in forecasts]) for entry in deadlines),
        ("Mean weeks" if certain else "Mean weeks, if done", [_weeks(each.mean_weeks) for each in forecasts]),
        ("90% by week", [_weeks(each.weeks_until(0.9)).removesuffix(".0") for each in forecasts]),
    ]
    if not certain:
        table.append(("Done at all", [_chance_ever(each) for each in forecasts]))
    if any(each.mean_fees for each in forecasts):
        coin = money.coin.worth
        table.append(("Mean fees", [money.show(round(each.mean_fees / coin) * coin) for each in forecasts]))
    flags = [across((entry.day - today) / WEEK) for entry in deadlines if entry.day - today <= weeks * WEEK]
    ticks = [(across(week), week) for week in range(0, weeks + 1, weeks // 6)]
    return ForecastChart(prospects, chosen, weeks, lines, ticks, flags, table)


class StayBar(NamedTuple):
    stay: Stay
    width: float  # in percent
    each_success: int  # copper, to the nearest main coin
    cheapest: bool
    chosen: bool


def stay_chart(attempt: Undertaking, days: int) -> list[StayBar]:
    """The stays to pick from, thinned out where there are many. `days` are those chosen."""
    stays, coin = attempt.stays, attempt.money.coin.worth
    every = ceil(len(stays) / MOST_STAYS) or 1
    return [
        StayBar(
            stay,
            round(100 * stay.chance, 1),
            round(stay.cost_of_a_success / coin) * coin,
            stay == attempt.cheapest_stay,
            stay.days == days,
        )
        for number, stay in enumerate(stays, 1)
        if stay.days == days
        or stay == attempt.cheapest_stay
        or (stay.chance >= LEAST_CHANCE and (len(stays) - number) % every == 0)
    ]


class LuckBar(NamedTuple):
    """In percent of the chart's width, whose middle is what the odds expect."""

    luck: Luck
    left: float
    width: float
    band_left: float
    band_width: float


def luck_chart(lucks: Sequence[Luck]) -> list[LuckBar]:
    scale = 48 / max([1.0, *(max(abs(each.surplus), each.spread) for each in lucks)])
    bars = []
    for each in lucks:
        reach, band = each.surplus * scale, each.spread * scale
        sizes = 50 + min(0, reach), abs(reach), 50 - band, 2 * band
        bars.append(LuckBar(each, *(round(size, 1) for size in sizes)))
    return bars


def _weeks(weeks: float | None) -> str:
    return "–" if weeks is None else f"{weeks:,.1f}"


def _chance_by(forecast: Forecast, clock: int) -> str:
    return ("" if clock <= forecast.horizon else "at least ") + percent(forecast.done_by(clock))


def _chance_ever(forecast: Forecast) -> str:
    return ("at least " if forecast.undecided > 0.005 else "") + percent(forecast.ever)
