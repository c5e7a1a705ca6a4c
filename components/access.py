"""Who a visitor is: a secret in a cookie, and whether they sit at the server. The address never holds either."""

import os
import re
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "cropcore_visitor"
COOKIE_DAYS = 400  # the longest that browsers allow
LOOPBACK = ("localhost", "127.0.0.1", "::1")
PROXY_HEADERS = re.compile(r"(?i)forwarded|via|x-forwarded-.*|x-real-ip")


@dataclass(frozen=True)
class Access:
    """Without a `token`, the visitor has the machine's own workspaces."""

    token: str | None
    is_at_server: bool = False
    is_remembered: bool = True

    @classmethod
    def of_connection(cls, earlier: Access | None) -> Access:
        """A run that outlasts its connection has no headers, and keeps the `earlier` answer."""
        if earlier and not st.context.headers:
            return earlier
        is_at_server = _is_at_server()
        if is_at_server and st.get_option("server.address") in LOOPBACK:
            return cls(None, True)
        if token := _token(st.context.cookies.get(COOKIE)):
            return cls(token, is_at_server)
        return earlier if earlier and not earlier.is_remembered else cls(_new_token(), is_at_server, False)


class VisitorCookie:
    """Sets or renews the cookie with each page load, and so before the WebSocket whose cookies Streamlit shows."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", _cookie(HTTPConnection(scope)))
                headers["Cache-Control"] = "private, no-cache"
            await send(message)

        await self.app(scope, receive, with_cookie if scope["type"] == "http" and _is_page_load(scope) else send)


def _is_page_load(scope: Scope) -> bool:
    """Another site's form arrives without the cookie, and must not be answered with a new one."""
    return scope["method"] == "GET" and "text/html" in HTTPConnection(scope).headers.get("accept", "")


def _cookie(request: HTTPConnection) -> str:
    token, carrier = _token(request.cookies.get(COOKIE)) or _new_token(), Response()
    is_https = "https" in (request.scope["scheme"], request.headers.get("x-forwarded-proto"))
    carrier.set_cookie(COOKIE, token, COOKIE_DAYS * 24 * 3600, secure=is_https, httponly=True, samesite="lax")
    return carrier.headers["set-cookie"]


def _is_at_server() -> bool:
    """A proxy on this machine connects from loopback too, but names another host or adds its headers."""
    headers = st.context.headers
    if os.environ.get("CROPCORE_SHARED") or any(map(PROXY_HEADERS.fullmatch, headers)):
        return False
    addresses = (f"//{headers.get('Host', '')}", headers.get("Origin", ""))
    # Streamlit gives no address for loopback.
    return st.context.ip_address is None and all(urlsplit(each).hostname in LOOPBACK for each in addresses)


def _token(cookie: str | None) -> str | None:
    return cookie if cookie and re.fullmatch(r"[0-9a-f]{64}", cookie) else None


def _new_token() -> str:
    return secrets.token_hex(32)
