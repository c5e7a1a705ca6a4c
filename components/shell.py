"""What surrounds every page: the theme, the menu, the pickers, the link and errors."""

import streamlit as st

from components import downloads, navigation, notices, pickers, theme, visitor, widgets
from cropcore import CropcoreError, RecordsNeededError
from cropcore.text.catalogue import say

st.set_page_config(page_icon=theme.page_icon(), layout="wide", initial_sidebar_state="auto")
page = navigation.menu()
st.set_page_config(page_title=f"{page.title} · cropcore")
theme.apply()

try:
    visitor.follow_link()
    with st.sidebar:
        pickers.draw()
        notices.device_line()
    notices.problems()
    page.run()
except visitor.PageEnded:
    pass
except RecordsNeededError:
    downloads.offer_records(say("shell.offer_for_page"), key="download_for_page")
except CropcoreError as error:
    st.error(widgets.escape(error), icon=":material/error:")
