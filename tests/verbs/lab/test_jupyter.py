import json
import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from jupyterlab_server.translation_utils import get_language_packs

import sim
from sim.cli.main import answer
from sim.core.files.text import MAX_BYTES
from sim.reporting.notebooks import execution
from sim.verbs.lab import jupyter


def test_the_lab_adds_what_is_missing_and_keeps_every_edit(tmp_path):
    folder = tmp_path / "mon labo"
    everything = {f"{name}.ipynb" for name in [*execution.discover(), "explore"]}
    assert set(jupyter.copy_notebooks(folder).copied) == everything
    nbformat.validate(nbformat.read(folder / "explore.ipynb", as_version=4))
    (folder / "explore.ipynb").write_text("my edits")
    (folder / "ombre.ipynb").unlink()
    assert jupyter.copy_notebooks(folder) == (["ombre.ipynb"], [])
    assert (folder / "explore.ipynb").read_text() == "my edits"
    with pytest.raises(sim.InputError, match="cannot be used as a folder"):
        jupyter.copy_notebooks(folder / "explore.ipynb")


def test_jupyter_starts_in_the_folder_with_a_kernel_that_has_sim(tmp_path, monkeypatch):
    started = {}

    def launch(words):
        started.update(words=words, kernel=KernelSpecManager().get_kernel_spec("python3"))
        [settings] = [word.partition("=")[2] for word in words if "app_settings_dir" in word]
        started.update(json.loads(Path(settings, "overrides.json").read_bytes()))
        server = ServerApp()
        server.parse_command_line([word for word in words if word.startswith("--ServerApp.")])
        server.load_config_file()
        started.update(server.tornado_settings)

    monkeypatch.setattr(LabApp, "launch_instance", launch)
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    said = answer(["lab", str(tmp_path), "--lang", "fr", "--json", "--", "--no-browser"])
    assert "explore.ipynb" in json.loads(said)["copied"]
    words, kernel = started["words"], started["kernel"]
    assert words[0] == f"--ServerApp.root_dir={tmp_path}"
    assert words[-1] == "--no-browser"
    assert started["websocket_max_message_size"] > MAX_BYTES
    assert started["@jupyterlab/translation-extension:plugin"] == {"locale": "fr_FR"}
    assert "fr_FR" in get_language_packs()[0]
    assert not [word for word in words if "token" in word or ".ip=" in word or "allow" in word]
    code = "import sim; from sim.core import language; print(sim.__file__, language.current())"
    found = subprocess.check_output(
        [kernel.argv[0], "-c", code], cwd=tmp_path, env=os.environ | kernel.env, text=True
    )
    assert (kernel.argv[0], found.strip()) == (sys.executable, f"{sim.__file__} fr")


@pytest.mark.parametrize(
    ("user", "said"), [(0, "sim lab -- --allow-root"), (1000, "did not start")]
)
def test_a_jupyter_that_refuses_to_start_ends_with_what_to_do(tmp_path, monkeypatch, user, said):
    monkeypatch.setattr(LabApp, "launch_instance", lambda words: sys.exit(1))
    monkeypatch.setattr(os, "geteuid", lambda: user, raising=False)
    monkeypatch.setenv("JUPYTER_PATH", "")
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", "")
    with pytest.raises(sim.InputError, match=said):
        answer(["lab", str(tmp_path)])
