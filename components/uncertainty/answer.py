"""The top of the Uncertainty page: how often the chosen band held, in the chosen year if that is a past one."""

from components import visitor, widgets
from components.selection import BANDS, Selection
from components.widgets import Tile
from cropcore import MODELS, Held, constants
from cropcore.text.catalogue import say

AT_HARVEST, BEFORE_SOWING = (constants.LEADS.index(lead) for lead in ("at harvest", "before sowing"))


def held_in(place: Selection) -> Held:
    forecaster = visitor.forecaster()
    return forecaster.past.held(forecaster.query(**place.options))


def show(chosen: Selection, scored: Selection, held: Held) -> None:
    """`held` is of the `scored` place, which is India if the chosen state has too few cases."""
    level, band, of_year = chosen.level, chosen.band, held.in_year(chosen.year)
    shown, by_year_pct = of_year or held, held.by("year", level, band).held_pct
    facts = {"level": level, "held": shown.pct(level, band), "count": len(shown), "place": scored.place}
    details = [say("shell.too_few_cases", state=chosen.state)] * (scored.state != chosen.state)
    if of_year:
        sentence = say("uncertainty_page.answer_in_year", year=chosen.year, **facts)
        details.append(say("uncertainty_page.over_all_seasons", held=held.pct(level, band), count=len(held)))
    else:
        sentence = say("uncertainty_page.answer", **facts)
    details.append(say("uncertainty_page.worst_season_detail", year=by_year_pct.idxmin(), held=by_year_pct.min()))
    topic = " · ".join([scored.place, chosen.crop.phrase, MODELS[chosen.model].label, str(BANDS[band])])
    widgets.heading(topic, sentence, " ".join(details + _looking_ahead(chosen)))
    note = say("uncertainty_page.held_at_level", level=level)
    widgets.tiles(
        *(
            Tile(str(label), f"{shown.pct(level, name):.1f}%", "", note, "main" if name == band else "plain")
            for name, label in BANDS.items()
        )
    )


def _looking_ahead(chosen: Selection) -> list[str]:
    """For a year after the records, how bands held that looked as far ahead. Only the fixed 90% ones were scored."""
    forecaster = visitor.forecaster()
    gap, leads = chosen.year - forecaster.manifest.last_record_year, forecaster.accuracy(**chosen.options)
    rows = leads.by("lead", chosen.model).set_index("lead")
    if (rows := rows[rows.gap == gap]).empty:
        return []
    is_constant = chosen.band == "constant"
    held_pct = rows.constant_coverage_pct if is_constant else rows.coverage_pct
    key = "uncertainty_page.ahead_constant" if is_constant else "uncertainty_page.ahead_scaled"
    return [say(key, year=chosen.year, count=gap, harvest=held_pct[AT_HARVEST], sowing=held_pct[BEFORE_SOWING])]
