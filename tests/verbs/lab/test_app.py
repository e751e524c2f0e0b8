"""`sim app` itself, in a real browser."""

import re
import signal
import socket
import subprocess
import sys
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

import sim
from sim.cli.main import answer
from sim.core.files.text import MAX_BYTES
from sim.verbs.lab import app
from tests.browser import DESKTOP, PHONE, overflows

LONG = 300_000  # milliseconds: the first answer may wait for the compiler


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "mon club"
    command = [sys.executable, "-m", "sim", "app", str(folder), "--no-browser", "--lang", "fr"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        # A test runner in the background ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            said = server.stderr.readline() + server.stderr.readline()
            yield folder, re.search(r"http://127\.0\.0\.1:\d+/\?token=\w{48}", said)[0]
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.communicate(timeout=60)
            finally:
                server.kill()
    assert server.returncode == 0


def test_a_designer_asks_uploads_pins_saves_and_finds_it_all_again(served, visit, tmp_path):
    folder, address = served
    page = visit(address, DESKTOP)
    page.set_default_timeout(LONG)
    answered = page.locator(".sim-answer")
    expect(answered).to_contain_text("dans la jungle, au niveau 15", timeout=LONG)
    assert not re.search(r"\b(import|sim\.|the|and|of)\b", page.inner_text("body"))
    fetched = page.evaluate("performance.getEntriesByType('resource').map(own => own.name)")
    assert {urlsplit(own).hostname for own in fetched} == {"127.0.0.1"}

    with page.expect_download() as template:
        page.get_by_role("button", name="Obtenir un modèle").click()
    assert template.value.suggested_filename == "environnement.xlsx"
    template.value.save_as(tmp_path / "marais.xlsx")
    (tmp_path / "énorme.xlsx").write_bytes(bytes(2 * MAX_BYTES))
    upload = page.locator(".sim-file input[type=file]")
    upload.set_input_files(tmp_path / "énorme.xlsx")
    expect(page.locator(".sim-file [role=alert]")).to_contain_text("20 Mo", timeout=LONG)
    upload.set_input_files(tmp_path / "marais.xlsx")
    expect(answered).to_contain_text("marais.xlsx", timeout=LONG)

    page.get_by_role("button", name="Épingler pour comparer").click()
    expect(page.locator(".sim-card")).to_contain_text("marais.xlsx", timeout=LONG)
    with page.expect_download() as saved:
        page.get_by_role("button", name="Page", exact=True).click()
    assert saved.value.path().read_bytes() == next(folder.glob("réponses/*.html")).read_bytes()

    phone = visit(address, PHONE)
    expect(phone.locator(".sim-answer")).to_contain_text("marais.xlsx", timeout=LONG)
    expect(phone.locator(".sim-card")).to_have_count(1)
    assert not overflows(phone)


def test_the_page_is_not_served_without_its_token(served):
    address = served[1].partition("?")[0]
    opener = build_opener(ProxyHandler({}))
    assert "/login" in opener.open(address).url
    with pytest.raises(HTTPError, match="403"):
        opener.open(f"{address}api/kernels/0-0-0-0-0")


def test_the_port_is_held_while_the_server_starts(tmp_path, monkeypatch):
    def start(folder, held, browser):
        with app._listening(None) as rival:
            ports.extend(own.getsockname()[1] for own in (held, rival))

    ports = []
    monkeypatch.setattr(app, "_serve", start)
    sim.app(tmp_path)
    assert len(set(ports)) == 2


def test_a_port_that_is_taken_or_wrong_is_refused(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        with pytest.raises(sim.InputError, match=f"port {port} cannot be used"):
            answer(["app", str(tmp_path), "--port", port])
    with pytest.raises(sim.InputError, match="port"):
        answer(["app", str(tmp_path), "--port", "70000"])
