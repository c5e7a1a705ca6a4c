"""The Insurance page's pictures of a whole state, and their check against the claims really paid."""

import pandas as pd
import streamlit as st

from components import documents, sheets, visitor, widgets
from cropcore import Forecaster, StateCover, constants
from cropcore.text import insurance, languages, state_cover
from cropcore.text.catalogue import say
from cropcore.text.document import Document, Table


def coloured(cover: StateCover, document: Document) -> None:
    assert document.map is not None
    rows = cover.districts.set_index("district_code")
    tips = [
        say("insurance_page.tip", claim_inr=row.expected_claim_inr, pct=row.expected_claim_pct)
        for row in rows.itertuples()
    ]
    sheets.district_map(document.map, pd.Series(tips, rows.index), "insurance_map")


def ranking(cover: StateCover) -> None:
    sheets.ranking(say("insurance_page.ranking"), cover.districts, "expected_claim_inr")
    st.caption(say("insurance_page.click_a_district"))


def paid_claims(state: str | None, model: str, indemnity_pct: int) -> None:
    forecaster = visitor.forecaster()
    if state not in constants.PAID_CLAIMS_STATES:
        st.caption(say("insurance_page.paid_elsewhere", states=constants.PAID_CLAIMS_STATES))
    elif forecaster.past.has_paid_claims():
        with st.spinner(say("insurance.comparing")):
            verdict, table = _compared(forecaster, model, indemnity_pct, state)
        st.markdown(widgets.escape(verdict))
        documents.table(table)
    else:
        st.markdown(say("insurance_page.offer_paid"))
        is_allowed = visitor.is_at_server()
        if (
            st.button(say("insurance_page.download_paid"), icon=":material/download:", disabled=not is_allowed)
            and is_allowed
        ):
            forecaster.data.pull([constants.PAID_CLAIMS])
            st.rerun()
        if not is_allowed:
            st.caption(say("shell.only_at_server"))


@languages.remembered(8)
def _compared(forecaster: Forecaster, model: str, indemnity_pct: int, state: str) -> tuple[str, Table]:
    compared = forecaster.past.paid_claims(model, indemnity_pct, state)
    return insurance.paid_verdict(compared), state_cover.paid(compared)
