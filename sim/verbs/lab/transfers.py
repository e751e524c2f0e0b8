"""Files between the browser and the app."""

from collections.abc import Callable, Collection
from typing import Any

import anywidget
import traitlets

from sim.core.files.text import MAX_BYTES
from sim.verbs.lab.widgets import in_this_language

# The largest message that the server must accept: a file, and what is said about it.
LARGEST_MESSAGE = MAX_BYTES + 10**6


class Upload(anywidget.AnyWidget):
    """Unlike ipywidgets' own, it sends only the size of a file that would cut the connection."""

    _esm = """
    export default { render({ model, el }) {
      const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
      const input = make("input", { type: "file", hidden: true, accept: model.get("accept") });
      const button = make("button", { className: "sim-link", textContent: model.get("label") });
      button.onclick = () => input.click();
      input.onchange = async () => {
        const [file] = input.files;
        if (!file) return;
        const sent = file.size > model.get("most") ? new Blob() : file;
        const content = await sent.arrayBuffer();
        model.send({ name: file.name, size: file.size }, undefined, [content]);
        input.value = "";
      };
      el.append(button, input);
    } };
    """
    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    most = traitlets.Int(MAX_BYTES).tag(sync=True)

    def __init__(
        self, label: str, endings: Collection[str], received: Callable[[str, int, bytes], None]
    ) -> None:
        super().__init__(label=label, accept=",".join(endings))

        def on_message(_: object, about: Any, buffers: Any) -> None:
            received(str(about["name"]), int(about["size"]), b"".join(buffers))

        self.on_msg(in_this_language(on_message))


class Downloads(anywidget.AnyWidget):
    """Shows nothing, and hands files to the browser."""

    _esm = """
    export default { initialize({ model }) {
      model.on("msg:custom", ({ name }, buffers) => {
        const href = URL.createObjectURL(new Blob(buffers, { type: "application/octet-stream" }));
        Object.assign(document.createElement("a"), { href, download: name }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60000);
      });
    }, render() {} };
    """

    def give(self, name: str, content: bytes) -> None:
        self.send({"name": name}, [content])
