import io
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
import xlsxwriter

from cropcore.catalog import districts
from cropcore.evidence.climate import Climate
from cropcore.sources import web


@pytest.fixture
def server(monkeypatch):
    with local_server(monkeypatch) as local:
        yield local


@contextmanager
def local_server(monkeypatch):
    """A local server. `answer(path)` returns the status, the body and optionally headers; `asked` lists the paths.
    A posted form is shown as the path's query."""
    monkeypatch.setattr(web, "BACKOFF_S", 0)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv("CROPCORE_MIRROR", raising=False)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            local.asked.append(self.path)
            status, body, *headers = local.answer(self.path)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **(headers[0] if headers else {})}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def do_POST(self):
            self.path += "?" + self.rfile.read(int(self.headers["Content-Length"])).decode()
            self.do_GET()

        def log_message(self, *arguments):
            pass

    local = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    local.asked, local.address = [], f"http://127.0.0.1:{local.server_port}"
    local.handle_error = lambda *arguments: None
    local.stop = lambda: (local.shutdown(), local.server_close())
    threading.Thread(target=local.serve_forever, args=(0.01,), daemon=True).start()
    yield local
    local.stop()


@pytest.fixture(scope="session")
def plain_climate():
    """Everywhere 200 mm of rain and a mean of 25 °C, but 10 °C in January. Observed to December 2025."""
    normals = np.tile(np.float32([30, 20, 200, 10, 2]), (len(districts.table()), 12, 1))
    normals[:, 0, :2] = 15, 5
    return Climate(normals, np.zeros((len(normals), 26 * 12, 4), dtype=np.float32))


@pytest.fixture(scope="session")
def workbook():
    def write(**sheets):
        content = io.BytesIO()
        with xlsxwriter.Workbook(content) as book:
            for name, rows in sheets.items():
                sheet = book.add_worksheet(name)
                for number, row in enumerate(rows):
                    sheet.write_row(number, 0, row)
        return content.getvalue()

    return write
