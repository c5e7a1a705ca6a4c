"""One visitor's selection, scenario and typed values, which are kept in the link, and their forecaster."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from components import language, navigation, streamlit_internals, workspace
from components.selection import PARAMS as SELECTION_PARAMS
from components.selection import Selection
from cropcore import Additions, Choices, Forecast, Forecaster, InputError, RecordsNeededError, Scenario, constants
from cropcore.catalog.dates import month_iso, parse_month, years_later
from cropcore.catalog.names import MAX_NAME_CHARS

PARAMS = (*SELECTION_PARAMS, *constants.SCENARIO_FIELDS, "as_of", language.PARAM)
# How the names of typed values begin: prices, shared plans, and the terms of insurance cover, a switch or a watch;
# and the story of the tour that is open.
TYPED = ("price_", "plan_", "cover_", "switch_", "watch_", "tour_")


class PageEnded(Exception):
    """Ends a page early, with nothing more to say."""


@dataclass
class _Visit:
    selection: Selection | None = None
    is_crop_chosen: bool = False
    scenario: Scenario = field(default_factory=Scenario)
    as_of: str | None = None
    typed: dict[str, str] = field(default_factory=dict)
    own: tuple[Forecaster, Additions, Forecaster] | None = None  # the last was made from the first two
    problems: list[InputError] = field(default_factory=list)


def selection() -> Selection:
    return _visit().selection or Selection.default(choices())


def select(**params: object) -> None:
    """Changes the selection by a link's parameters, such as `select(district=120)`. Call it from a callback."""
    _visit().is_crop_chosen |= "crop" in params or "season" in params
    _move_to(*selection().changed({name: str(value) for name, value in params.items()}, choices()))


def pick(name: str, value: object) -> None:
    """As `select`, but until the visitor has chosen a crop, a district comes with its main one."""
    if name != "district" or _visit().is_crop_chosen:
        select(**{name: value})
        return
    chosen, problems = selection().changed({name: str(value)}, choices())
    if chosen.district and chosen.district != selection().district:
        chosen, problems = chosen.with_main_crop(choices()), [each for each in problems if each.field == "district"]
    _move_to(chosen, problems)


def tell(problem: InputError) -> None:
    """Has it shown above the page."""
    _visit().problems.append(problem)


def scenario() -> Scenario:
    return _visit().scenario


def as_of() -> str | None:
    """A month such as '2026-08', after which no weather counts as known."""
    return _visit().as_of


def set_scenario(scenario: Scenario) -> None:
    _visit().scenario = scenario
    _write_link()


def set_as_of(month: str | None) -> None:
    _visit().as_of = month
    _write_link()


def clear_scenario() -> None:
    _visit().scenario, _visit().as_of = Scenario(), None
    _write_link()


def typed(name: str) -> str:
    """Empty if nothing was typed. It may have come from a link, and so be any text."""
    return _visit().typed.get(name, "")


def set_typed(name: str, value: str | float | None) -> None:
    _visit().typed[name] = f"{value:.15g}" if isinstance(value, int | float) else value or ""
    _write_link()


def is_at_server() -> bool:
    """Whether this visitor may change what all visitors share."""
    return workspace.access().is_at_server


def forecaster() -> Forecaster:
    """With the open workspace's additions, which no other visitor sees."""
    visit, shared, current = _visit(), Forecaster.shared(), workspace.current()
    if current.is_command_lines:
        return shared
    added = current.additions
    if visit.own is None or visit.own[0] is not shared or visit.own[1] is not added:
        visit.own = shared, added, shared.with_additions(added)
    return visit.own[2]


def choices() -> Choices:
    try:
        return forecaster().choices
    except RecordsNeededError:
        # The pickers must still work, so that the visitor can download the records or undo the addition.
        return Forecaster.shared().without_additions.choices


def predict(chosen: Selection | None = None, **changes: Any) -> Forecast:
    """The forecast of a selection, by default the visitor's, under their scenario. `changes` override any option."""
    options: dict[str, Any] = (chosen or selection()).options | {"scenario": scenario(), "as_of": as_of()}
    options |= changes
    if (asked := options["scenario"]) and asked.observed:
        # Months typed for another crop or year are kept for when the visitor goes back to it.
        unchanged: dict[str, Any] = options | {"scenario": None}
        options["scenario"] = asked.reported_in(forecaster().query(**unchanged).months)
    return forecaster().predict(**options)


def months_set_aside() -> list[int]:
    """Those typed for another season than the selected one, which `predict` leaves out."""
    dated = {report.number for report in scenario().observed if report.number is not None}
    return sorted(dated - forecaster().query(**selection().options).months) if dated else []


def reset() -> None:
    """Back to the opening selection, with nothing else in the link. The workspace is kept."""
    st.session_state.pop("fuzzy_words", None)
    _open({})


def open_page(page: str, link: Mapping[str, str]) -> None:
    """Goes to a page as if by a link with these parameters, in the visitor's own unit."""
    _open({"unit": selection().unit.label, **link})
    st.switch_page(navigation.path(page), query_params={**link, **_params()})


def go_to(page: str) -> None:
    """With everything that is selected."""
    st.switch_page(navigation.path(page), query_params=_params())


def follow_link() -> None:
    """The link is read on arrival and on Back or Forward. At other times it may lag behind, so it is only written."""
    if _visit().selection is None or (streamlit_internals.is_back_or_forward() and "state" in st.query_params):
        _open(st.query_params.to_dict())
    else:
        select()


def take_problems() -> list[InputError]:
    """What could not be as asked since the last call."""
    problems, _visit().problems = _visit().problems, []
    return problems


def _move_to(chosen: Selection, problems: list[InputError]) -> None:
    visit, years = _visit(), chosen.year - selection().year
    visit.selection, visit.problems = chosen, visit.problems + problems
    if visit.as_of and years:
        visit.as_of = month_iso(years_later(parse_month(visit.as_of), years))
    _write_link()


def _open(link: Mapping[str, str]) -> None:
    visit = _visit()
    visit.selection, visit.problems = Selection.from_params(link, choices())
    # The opening view writes its own crop into the link, and nobody chose that.
    opening = Selection.default(choices())
    is_opening = (visit.selection.district, visit.selection.crop) == (opening.district, opening.crop)
    visit.is_crop_chosen = "crop" in link and not is_opening
    visit.scenario, visit.as_of = Scenario(), None
    visit.typed = {name: text for name, text in link.items() if name.startswith(TYPED)}
    try:
        month = link.get("as_of", "")[:MAX_NAME_CHARS]
        visit.scenario, visit.as_of = Scenario.from_params(link), month_iso(parse_month(month)) if month else None
    except InputError as error:
        problem = str(error)[: 3 * MAX_NAME_CHARS]
        visit.problems.append(InputError("shell.what_if_left_out", field=error.field, problem=problem))
    _write_link()


def _params() -> dict[str, str]:
    optional = {name: text for name, text in {"as_of": as_of(), **_visit().typed}.items() if text}
    return selection().to_params() | scenario().to_params() | optional | language.params()


def _write_link() -> None:
    """In one step and only when it differs, since each write is an entry in the browser's history."""
    link = st.query_params.to_dict()
    wanted = _params() | {name: text for name, text in link.items() if not (name in PARAMS or name.startswith(TYPED))}
    if wanted != link:
        st.query_params.from_dict(wanted)


def _visit() -> _Visit:
    if "visit" not in st.session_state:
        st.session_state.visit = _Visit()
    return st.session_state.visit
