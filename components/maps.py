"""The district map. The browser fetches the shapes once, and a rerun sends only colours and tooltips."""

import html
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pydeck as pdk
import streamlit as st

from components import map_names, theme
from cropcore.catalog import districts, shapes
from cropcore.text import languages
from cropcore.text.catalogue import say

NO_DATA = "#8A949C"
NO_DATA_OPACITY = 0.38
STATE_BORDER, DISTRICT_BORDER = [92, 108, 108, 255], [40, 56, 56, 110]
# style.css scales the map from this width to its column's.
WIDTH_PX = 600
TILE_PX = 512
ROUND_STEPS = (1, 2, 3, 4, 5, 6, 8, 10)
TOOLTIP_STYLE = {
    "background": "#1B2A2A",
    "color": "#FFFFFF",
    "borderRadius": "8px",
    "fontSize": "15px",
    "lineHeight": "1.35",
    "padding": "8px 12px",
    "margin": "-12px 0 0",
    "translate": "-50% -100%",
}


@dataclass(frozen=True)
class Scale:
    """Classes of colour, with one break between each two. `label` writes a break for the legend."""

    title: str
    breaks: tuple[float, ...]
    colours: tuple[str, ...]
    label: Callable[[float], str]

    def classes(self, values: pd.Series) -> np.ndarray:
        return np.searchsorted(self.breaks, values, side="right")

    @classmethod
    def sequential(
        cls, title: str, values: pd.Series, label: Callable[[float], str], colours: tuple[str, ...] = theme.GREENS
    ) -> Scale:
        """Equal, round steps over all but the outlying values."""
        low, high = values.quantile([0.04, 0.96]) if values.notna().any() else (0, 1)
        step = _round_step(max(high - low, abs(high) / 20, 1e-3) / (len(colours) - 1))
        first = max(round((low + high) / 2 / step - (len(colours) - 2) / 2), 1 if low >= 0 else -math.inf)
        return cls(title, tuple(step * (first + index) for index in range(len(colours) - 1)), colours, label)

    @classmethod
    def diverging(
        cls, title: str, values: pd.Series, label: Callable[[float], str], least: float = 1, most: float = math.inf
    ) -> Scale:
        """Losses and gains about zero. The class of no change reaches from `least` to `most` either side of it."""
        reach = values.abs().quantile(0.9) if values.notna().any() else 0
        step = _round_step(min(max(reach / 5, least), most))
        return cls(title, tuple(step * times for times in (-4, -2, -1, 1, 2, 4)), theme.DIVERGING, label)


def choropleth(
    values: pd.Series,
    scale: Scale,
    tooltips: pd.Series,
    *,
    key: str,
    state: str | None = None,
    selected: int | None = None,
    on_click: Callable[[int], None] | None = None,
    height: int = 560,
) -> None:
    """A state or all India, with its legend. `values` and `tooltips` (lines of text) are indexed by district code."""
    clicks = st.session_state.setdefault(f"{key}_clicks", 0)
    # Streamlit dims a map while a shape is selected in it. A new layer id after each click clears that selection.
    layers = [_fill(f"districts-{state}-{clicks}", values, scale, state), *_borders(state, selected)]
    deck = _Deck(
        layers,
        views=[pdk.View("MapView", controller=False)],
        initial_view_state=(view := _fitted_view(state, height)),
        map_provider=None,
        tooltip={"html": _tooltip(tooltips), "style": TOOLTIP_STYLE},
    )

    def clicked() -> None:
        for picked in st.session_state[key].selection.objects.values():
            st.session_state[f"{key}_clicks"] += 1
            if on_click and (code := picked[0]["properties"]["code"]) in values.index:
                on_click(code)
                # The map may be in a fragment, and the pickers outside it must follow.
                st.rerun()

    alt = say("shell.map_alt", place=state or say("shell.india"), title=scale.title)
    with st.container(key=f"choropleth_{key}", gap="xsmall"):
        st.pydeck_chart(deck, height=height, key=key, on_select=clicked if on_click else "ignore", alt=alt)
        names = map_names.overlay(state, view.longitude, view.latitude, TILE_PX * 2**view.zoom, height) if state else ""
        st.html(names + _legend(scale))


class _Deck(pdk.Deck):
    def to_json(self) -> str:
        """Without the indentation, which would be most of the message."""
        return re.sub(r"\n *", "", super().to_json())


def _address(layer: shapes.Layer, state: str | None) -> str:
    base = st.get_option("server.baseUrlPath").strip("/")
    asked = {"state": state} if state else {}
    asked |= {} if languages.current() == languages.ENGLISH else {"language": languages.current()}
    return f"{'/' + base if base else ''}/shapes/{layer}.json" + (f"?{urlencode(asked)}" if asked else "")


def _fill(layer_id: str, values: pd.Series, scale: Scale, state: str | None) -> pdk.Layer:
    """The colours travel as one digit for each district code."""
    known = values.dropna()
    digits = np.zeros(districts.table().index.max() + 1, dtype=int)
    digits[known.index] = 1 + scale.classes(known)
    palette = [[*theme.rgb(NO_DATA), round(255 * NO_DATA_OPACITY)], *([*theme.rgb(c), 255] for c in scale.colours)]
    colour = f'({palette})[("{"".join(map(str, digits))}")[properties.code]]'
    return pdk.Layer(
        "GeoJsonLayer",
        _address("districts", state),
        id=layer_id,
        stroked=False,
        pickable=True,
        get_fill_color=colour,
        update_triggers={"getFillColor": [colour]},
    )


def _borders(state: str | None, selected: int | None) -> list[pdk.Layer]:
    """Borders are layers of their own, which recolouring leaves alone."""

    def outline(name: str, data: object, colour: list[int], width_px: float) -> pdk.Layer:
        style = {"get_line_color": colour, "line_width_min_pixels": width_px, "line_joint_rounded": True}
        return pdk.Layer("GeoJsonLayer", data, id=f"{name}-{state}", filled=False, **style)

    layers = [outline("states", _address("states", state), STATE_BORDER, 1.3 if state else 0.8)]
    if state:
        layers.insert(0, outline("borders", _address("districts", state), DISTRICT_BORDER, 0.8))
    if chosen := [shape for shape in shapes.features("districts", state) if shape["properties"]["code"] == selected]:
        layers += [outline("halo", chosen, [255, 255, 255], 6), outline("selected", chosen, [16, 24, 24], 2.5)]
    return layers


def _fitted_view(state: str | None, height_px: int) -> pdk.ViewState:
    west, south, east, north = shapes.bounds(state)
    bottom, top = map(map_names.mercator, (south, north))
    px_per_radian = 0.96 * min(height_px / (top - bottom), WIDTH_PX / math.radians(east - west))
    return pdk.ViewState(
        longitude=(west + east) / 2,
        latitude=math.degrees(math.atan(math.sinh((bottom + top) / 2))),
        zoom=math.log2(px_per_radian * math.tau / TILE_PX),
    )


def _tooltip(tooltips: pd.Series) -> str:
    """A tooltip can name only a shape's own properties, so the texts go as CSS variables that its code chooses from."""
    texts = "".join(f"--d{code}:'{_css_text(languages.named(text))}';" for code, text in tooltips.items())
    missing = _css_text(say("shell.no_forecast"))
    return f"""<b>{{district}}</b><div class="cc-tip" style="{texts}--tip:var(--d{{code}},'{missing}')"></div>"""


def _css_text(text: str) -> str:
    return re.sub(r"""[\n\r\f\\'"<>&{}]""", lambda match: f"\\{ord(match[0]):x} ", text)


def _legend(scale: Scale) -> str:
    labels = [html.escape(scale.label(value)) for value in scale.breaks] + [""]
    steps = "".join(
        f'<div style="border-color:{colour}"><span>{label}</span></div>'
        for colour, label in zip(scale.colours, labels, strict=True)
    )
    return (
        f'<div class="cc-legend"><div class="cc-legend-title">{html.escape(scale.title)}</div>'
        f'<div class="cc-steps">{steps}</div>'
        f'<div class="cc-blank" style="border-color:{theme.translucent(NO_DATA, NO_DATA_OPACITY)}">'
        f"{html.escape(say('shell.no_data'))}</div></div>"
    )


def _round_step(least: float) -> float:
    power = 10 ** math.floor(math.log10(least))
    return power * next(step for step in ROUND_STEPS if step * power >= least * (1 - 1e-9))
