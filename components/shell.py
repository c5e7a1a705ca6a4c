"""What surrounds every page: the theme, the menu, the pickers, the workspace, the link and errors."""

import streamlit as st

from components import (
    downloads,
    language,
    navigation,
    notices,
    pickers,
    search,
    stories,
    theme,
    visitor,
    widgets,
    workspace,
    workspace_menu,
)
from cropcore import CropcoreError, RecordsNeededError
from cropcore.text.catalogue import say

st.set_page_config(page_icon=theme.page_icon(), layout="wide", initial_sidebar_state="auto")
language.follow_link()
page = navigation.menu()
st.set_page_config(page_title=f"{page.title} · cropcore")
theme.apply()
workspace.resume()
with st.container(key="top_bar", horizontal=True, gap="xsmall", vertical_alignment="center"):
    search_place = st.container(key="search_place")
    language.switch()
picker_place, workspace_place, device_place = (st.sidebar.container() for _ in range(3))

try:
    with workspace_place:
        workspace_menu.draw()
    visitor.follow_link()
    with search_place:
        search.box(page.url_path)
    pickers.draw_near()
    with picker_place:
        pickers.draw()
    stories.guide()
    with device_place:
        notices.device_line()
    notices.problems()
    notices.months_set_aside()
    page.run()
except visitor.PageEnded:
    pass
except RecordsNeededError:
    downloads.offer_records(say("shell.offer_for_page"), key="download_for_page")
except CropcoreError as error:
    st.error(widgets.escape(error), icon=":material/error:")
workspace_menu.failure()
