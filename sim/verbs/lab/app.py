"""`sim app`: the lab's own controls as a finished page, served by Voilà."""

import logging
import os
import secrets
import socket
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

import nbformat

from sim.core import language
from sim.core.errors import InputError
from sim.core.language import later, say
from sim.core.language.foreign import system_cause
from sim.verbs.lab import FOLDER_VARIABLE, servers
from sim.verbs.lab.memory import Memory
from sim.verbs.lab.transfers import LARGEST_MESSAGE

_THIS_MACHINE, _USUAL_PORT = "127.0.0.1", 8866
_NOTEBOOK, _TEMPLATE = "page/sim.ipynb", "voila/templates/sim"
_BROWSER_LANGUAGE = "Accept-Language"


def page() -> Any:
    """Called in the kernel, at each visit. A first visit speaks the browser's language."""
    from sim.verbs.lab.explorer import Explorer

    os.chdir(os.environ[FOLDER_VARIABLE])
    french = os.environ.get("HTTP_ACCEPT_LANGUAGE", "").startswith("fr")
    with language.speaking("fr" if french else "en"):
        return Explorer(Memory(Path.cwd()), served=True).widget


def _files() -> dict[str, object]:
    cell = nbformat.v4.new_code_cell("from sim.verbs.lab.app import page\npage()")
    about = {"kernelspec": {"name": "python3", "display_name": "sim", "language": "python"}}
    return {
        _NOTEBOOK: nbformat.v4.new_notebook(cells=[cell], metadata=about),
        f"{_TEMPLATE}/conf.json": {"base_template": "lab"},
        f"{_TEMPLATE}/index.html.j2": Path(__file__).with_name("app.html.j2").read_text("utf-8"),
    }


def _listening(asked: int | None) -> socket.socket:
    for port in (_USUAL_PORT, 0) if asked is None else (asked,):
        try:
            return socket.create_server((_THIS_MACHINE, port))
        except OSError as error:
            cause = system_cause(error)
    raise InputError(
        later("port {port} cannot be used ({cause}); choose another.", port=str(port), cause=cause),
        "port",
    )


def serve(folder: Path, port: int | None, browser: bool) -> None:
    """Until Ctrl-C. The port is held from the first moment, so no other app can take it."""
    with _listening(port) as held:
        held.setblocking(False)
        _serve(folder, held, browser)


def _serve(folder: Path, held: socket.socket, browser: bool) -> None:
    from tornado.httpserver import HTTPServer
    from tornado.ioloop import IOLoop
    from traitlets.config import Config
    from voila.app import Voila

    class Server(Voila):  # type: ignore[misc]
        def listen(self) -> None:
            HTTPServer(self.app).add_socket(held)
            try:
                with suppress(KeyboardInterrupt):
                    IOLoop.current().start()
            finally:
                self.stop()

    port, token = held.getsockname()[1], secrets.token_hex(24)
    address = f"http://{_THIS_MACHINE}:{port}/?token={token}"
    servers.make_folder(folder)
    servers.remember_language(folder)

    def opened() -> None:
        said = say("Your files and answers are in {folder}. Ctrl-C closes the app.", folder=folder)
        print(said, say("Open {address}", address=address), sep="\n", file=sys.stderr, flush=True)
        if browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()

    # The folder holds data, so no module is imported from it.
    with servers.own_setup(folder, _files(), "--InteractiveShellApp.ignore_cwd=True") as own:
        os.environ["IPYTHONDIR"] = str(own / "ipython")
        server = {
            "ip": _THIS_MACHINE,
            "port": port,
            "token": token,
            "log_level": logging.ERROR,
            "notebook_path": str(own / _NOTEBOOK),
            "connection_dir_root": str(own),
            "config_file_paths": [],  # a voila.py of the current folder would be run
            "tornado_settings": {
                "allow_remote_access": False,
                "websocket_max_message_size": LARGEST_MESSAGE,
            },
        }
        look = {"template": "sim", "http_header_envs": [_BROWSER_LANGUAGE], "file_allowlist": []}
        # A page that was closed without a word leaves its kernel, which may still be rolling.
        kernels = {"cull_idle_timeout": 600, "cull_busy": True, "transport_encryption": "auto"}
        voila = Server(
            config=Config(Voila=server, VoilaConfiguration=look, MappingKernelManager=kernels)
        )
        voila.initialize([])
        # This sets the cookie without which a page that closes cannot end its kernel.
        voila.voila_configuration.prelaunch_hook = lambda visit, **_: visit.xsrf_token and None
        logging.getLogger("tornado").setLevel(logging.ERROR)
        IOLoop.current().add_callback(opened)
        voila.start()
