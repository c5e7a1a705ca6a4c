"""The dashboard's entry point: streamlit run app.py"""

import streamlit as st

from components import server

app = st.App(server.SHELL, routes=server.ROUTES, middleware=server.MIDDLEWARE, lifespan=server.lifespan)
