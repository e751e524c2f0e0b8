"""The link between the app's page and its kernel."""

from collections.abc import Callable

import anywidget
import traitlets

from sim.verbs.lab.widgets import in_this_language


class Connection(anywidget.AnyWidget):
    """Tells the kernel when the page is on show, and the designer when the kernel is lost.

    Until then the browser is copying every widget, and misses what another thread sends. A widget
    that is half made at that moment stays broken, and one that changes keeps its old value.
    """

    _esm = """
    export default { render({ model, el }) {
      const alert = Object.assign(document.createElement("p"), { role: "alert", hidden: true });
      model.widget_manager.kernel.connectionStatusChanged.connect((_, status) => {
        Object.assign(alert, { textContent: model.get("lost"), hidden: status === "connected" });
      });
      el.append(alert);
      model.send("shown");
    } };
    """
    lost = traitlets.Unicode().tag(sync=True)

    def __init__(self, shown: Callable[[], None]) -> None:
        super().__init__()
        self.add_class("sim-connection")
        self.on_msg(in_this_language(lambda *_: shown()))
