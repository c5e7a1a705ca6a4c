"""The rules on screen: those that fired, and an editor whose changes are saved in the workspace."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from components import downloads, visitor, widgets, workspace
from cropcore import InputError, Reasoning, RuleBase
from cropcore.catalog.crops import Crop
from cropcore.text.catalogue import say
from cropcore.text.languages import named

LISTED_RULES = 7
LISTED_IDLE = 5


@dataclass
class Draft:
    """A visitor's copy of one rule base. The table widget holds its edits as changes to `opened`.
    `saved` is the workspace's text for it, and `saved_base` those rules."""

    crop: Crop
    learned: RuleBase
    opened: RuleBase
    current: RuleBase
    saved_base: RuleBase
    saved: str | None = None
    edition: int = 0
    problem: str = ""

    @property
    def is_edited(self) -> bool:
        return self.current != self.learned

    @property
    def entry(self) -> str:
        return f"{self.crop.key} {self.learned.output.unit}"

    def key(self, widget: str) -> str:
        return f"fuzzy_{widget}_{self.crop.key}_{len(self.learned.inputs)}_{self.edition}_{workspace.edition()}"

    def restart_from(self, base: RuleBase) -> None:
        self.opened = self.current = base
        self.edition += 1

    def take_saved(self) -> None:
        """Follows the workspace, which another tab may have changed. Rules that no longer fit stay stored there."""
        if (text := workspace.current().entries.rules.get(self.entry)) == self.saved:
            return
        self.saved, self.saved_base = text, self.learned
        try:
            if text:
                self.saved_base = visitor.forecaster().fuzzy.from_file(text.encode(), self.learned, self.crop)
        except InputError as error:
            self.problem = say("fuzzy_page.saved_rules_unfit", problem=error)
        self.restart_from(self.saved_base)

    def save(self) -> None:
        text = visitor.forecaster().fuzzy.to_file(self.current, self.crop) if self.is_edited else None
        if self.current != self.saved_base and workspace.save(rules={self.entry: text}):
            self.saved, self.saved_base = text, self.current


def fired(reasoning: Reasoning) -> None:
    for firing in reasoning.firings[:LISTED_RULES]:
        working = f"{firing.match:.2f} × {firing.rule.confidence:.2f} = {firing.strength:.2f}".replace(" ", "\u00a0")
        st.progress(firing.strength, f"**{firing.rule}.** :gray[{working}]")
    if weaker := len(reasoning.firings[LISTED_RULES:]):
        st.caption(say("fuzzy_page.weaker_rules_that_also_fired", weaker=weaker))
    if not reasoning.firings:
        st.info(say("fuzzy_page.no_rule_fires"), icon=":material/info:")
    firing_rules = {firing.rule for firing in reasoning.firings}
    idle = [rule for rule in reasoning.base.rules if rule not in firing_rules]
    if idle and len(reasoning.firings) <= LISTED_RULES // 2:
        st.caption(say("fuzzy_page.idle_rules") + "\n" + "".join(f"\n- {rule}." for rule in idle[:LISTED_IDLE]))


def editor(learned: RuleBase, crop: Crop) -> Draft:
    fuzzy, drafts = visitor.forecaster().fuzzy, st.session_state.setdefault("fuzzy_drafts", {})
    draft = Draft(crop, learned, learned, learned, learned)
    draft = drafts.setdefault((workspace.edition(), draft.entry), draft)
    draft.take_saved()
    if draft.key("table") not in st.session_state:
        # Streamlit forgets a widget that was not drawn, as on another page.
        draft.opened = draft.current
    st.caption(say("fuzzy_page.editor_caption"))
    table = st.data_editor(
        fuzzy.to_table(draft.opened),
        column_config=_columns(learned),
        num_rows="dynamic",
        hide_index=True,
        key=draft.key("table"),
    )
    try:
        draft.current = fuzzy.from_table(table, draft.opened)
    except InputError as error:
        draft.problem = str(error)
    draft.save()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.file_uploader(
            say("fuzzy_page.load_rules"),
            "json",
            max_upload_size=1,
            key=draft.key("file"),
            on_change=_load,
            args=[draft],
            width=320,
        )
        name, text = f"{crop.name}-{crop.season}-rules.json", fuzzy.to_file(draft.current, crop)
        downloads.button(say("fuzzy_page.download_rules"), text.encode, name, "application/json", "fuzzy_download")
        st.button(
            say("fuzzy_page.restore_learned_rules"), icon=":material/undo:", on_click=draft.restart_from, args=[learned]
        )
    if draft.problem:
        st.error(widgets.escape(draft.problem), icon=":material/error:")
        draft.problem = ""
    return draft


def _load(draft: Draft) -> None:
    if file := st.session_state[draft.key("file")]:
        try:
            draft.restart_from(visitor.forecaster().fuzzy.from_file(file.getvalue(), draft.learned, draft.crop))
        except InputError as error:
            draft.problem = str(error)


def _columns(base: RuleBase) -> dict:
    any_word = visitor.forecaster().fuzzy.any_word
    choice, number = (
        partial(st.column_config.SelectboxColumn, format_func=lambda word: named(str(word))),
        st.column_config.NumberColumn,
    )
    return {
        **{
            v.name: choice(named(v.name.capitalize()), options=[any_word, *v.words], default=any_word)
            for v in base.inputs
        },
        "yield": choice(say("fuzzy_page.then_yield_is"), options=list(base.output.words), required=True),
        "confidence": number(
            say("fuzzy_page.confidence"), min_value=0.0, max_value=1.0, step=0.01, default=0.5, required=True
        ),
    }
