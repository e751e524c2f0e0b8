"""Progress and Ctrl-C, on a pseudo-terminal."""

import errno
import os
import re
import select
import signal
import subprocess
import sys

import pytest

import sim
from sim.cli import main

pty = pytest.importorskip("pty")

HUNG = 120  # seconds; only so that a failure ends


def interrupt_on(pattern, *words, **environment):
    """Press Ctrl-C once the terminal shows `pattern`. Gives the exit code, stdout and screen."""
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [sys.executable, "-m", "sim", *words],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "COLUMNS": "100"} | environment,
        # A test runner in the background ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    shown = b""

    def read_until(wanted):
        nonlocal shown
        while not re.search(wanted, shown):
            assert select.select([screen], [], [], HUNG)[0], shown
            shown += os.read(screen, 4096)
            assert len(shown) < 100_000, shown[-500:]

    try:
        read_until(pattern)
        process.send_signal(signal.SIGINT)
        read_until(rb"sim: interrupted")
        return process.wait(HUNG), process.stdout.read(), shown
    finally:
        process.kill()
        process.communicate()
        os.close(screen)
        os.close(terminal)


def assert_ended_cleanly(code, screen):
    assert code == 130
    assert b"Traceback" not in screen
    assert screen.rfind(b"\x1b[?25h") > screen.rfind(b"\x1b[?25l"), "the cursor stays hidden"


def test_ctrl_c_while_a_bar_shows_the_time_left():
    sim.run("survival", trials=1)
    bar = rb"Rolling.*%.*\d:\d\d:\d\d.*left"
    code, stdout, screen = interrupt_on(
        bar, "run", "survival", "--trials", "1e12", "--threads", "1"
    )
    assert_ended_cleanly(code, screen)
    assert re.search(rb"(?s)failed +2[45]\.\d+%.*Partial result: stopped after", stdout)
    assert b"compiling" not in screen.lower()


def test_ctrl_c_while_a_notice_says_that_kernels_compile(tmp_path):
    code, stdout, screen = interrupt_on(
        rb"compiling the rules", "run", "march", SIM_CACHE_DIR=str(tmp_path)
    )
    assert_ended_cleanly(code, screen)
    assert stdout == b""
    assert not list(tmp_path.rglob("*.program")), "it waited for the compiler"


def test_a_pipe_that_windows_closed_ends_quietly(monkeypatch, capsys):
    def closed(*given, **options):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("sys.argv", ["sim", "--version"])
    monkeypatch.setattr("os._exit", sys.exit)
    monkeypatch.setattr(main, "print", closed, raising=False)
    with pytest.raises(SystemExit, match="0"):
        main.main()
