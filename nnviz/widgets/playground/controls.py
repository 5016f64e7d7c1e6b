"""The playground's controls, and the translation between them and `Settings`."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np

from ...core.initializers import INITIALIZERS
from ...style import number
from ..live import slider
from ..rate_slider import RATES
from . import settings as choices
from .session import MOST_MOMENTS, Part
from .settings import OWN, PRESETS, Settings

CUSTOM = "custom"
DIAL = np.arange(-160, 161) / 20  # the values to which a weight can be dragged
STYLE = """<style>
.nnviz-panel { border-radius: 6px; padding: 3px 8px; margin: 2px; background: #8090a01f; }
.nnviz-controls .jupyter-button { border-radius: 4px; padding: 0 7px; background: #8090a033; }
.nnviz-controls .jupyter-button:is(.mod-active, .mod-primary) { background: #1f62b0; color: white; }
.nnviz-controls .jupyter-button:focus-visible { outline: 2px solid #c94a0c !important; outline-offset: -2px; }
.nnviz-controls pre { line-height: 1.3; white-space: pre-wrap; user-select: all; padding: 4px 8px;
  max-height: 420px; overflow: auto; }
.nnviz-note .widget-html-content { line-height: 17px !important; min-height: 34px; align-content: center; }
</style>"""


def make(kind: Any, label: str, width: str = "auto", **traits: Any) -> Any:
    control = kind(description=label, layout={"width": width, "max_width": "100%"}, **traits)
    if hasattr(control.style, "description_width"):
        control.style.description_width = "initial"
    return control


def row(*controls: Any, title: str = "") -> Any:
    heading = [widgets.HTML(f"<b>{title}</b>", layout={"width": "62px"})] if title else []
    return widgets.HBox(
        [*heading, *controls], layout={"flex_flow": "row wrap", "align_items": "center", "grid_gap": "0 8px"}
    )


class Controls:
    def __init__(self, given: Settings, own_data: bool) -> None:
        def menu(label: str, options: Any, width: int, **traits: Any) -> Any:
            return make(widgets.Dropdown, label, f"{width}px", options=options, **traits)

        def numbers(values: Any, also: Any) -> list[Any]:
            """The usual values, and any other that was asked for."""
            return [(f"{v:g}", v) for v in sorted({*np.round(values, 10).tolist(), also} - {None})]

        def track(label: str, values: Any, also: float) -> Any:
            control = slider(label, dict(numbers(values, also)).values())
            control.layout.width = "300px"
            return control

        decays = [0, 0.0001, 0.0003, 0.001, 0.003, 0.01, 0.03, 0.1]
        self.fields = f = {
            "data": menu("set", [OWN, *choices.DATA] if own_data else [*choices.DATA], 120),
            "noise": track("noise", np.arange(41) / 100, given.noise),
            "held_out": track("share held out", np.arange(19) / 20, given.held_out),
            "activation": menu("activation", choices.HIDDEN_ACTIVATIONS, 150),
            "learning_rate": track("learning rate η", [*RATES[:10] / 10, *RATES], given.learning_rate),
            "rule": menu("rule", list(choices.RULES), 155),
            "batch_size": menu(
                "batch size", [*numbers([1, 5, 10, 30, 100], given.batch_size), ("all", 0)], 130
            ),
            "weight_decay": menu("weight decay", numbers(decays, given.weight_decay), 170),
            "init": menu("initializer", list(INITIALIZERS), 195),
        }
        self.features = {name: make(widgets.ToggleButton, choices.pretty(name)) for name in choices.FEATURES}
        sizes = [("–", 0), *((str(n), n) for n in range(1, choices.MOST_UNITS + 1))]
        self.layers = [
            menu("", sizes, 42, tooltip=f"Units in hidden layer {k + 1}") for k in range(choices.MOST_LAYERS)
        ]
        self.preset = menu("preset", [*PRESETS, CUSTOM], 160)
        self.note = widgets.HTML(layout={"flex": "1 0 240px"}).add_class("nnviz-note")

        self.play = make(widgets.Button, "Play", "80px", icon="play", button_style="primary")
        self.step = make(widgets.Button, "Step", icon="step-forward")
        self.replay = make(widgets.Button, "Replay this start", icon="undo")
        self.new_start = make(widgets.Button, "New start", icon="random")
        self.timeline = slider("epoch", range(MOST_MOMENTS))
        self.timeline.layout.flex = "1 0 200px"
        self.show_code = make(widgets.ToggleButton, "Show the code", icon="code")
        self.listing = widgets.HTML()

        self.part = menu("by hand", [], 270)
        self.dial = track("drag it", DIAL, 0)
        self.number = make(widgets.FloatText, "or type it", "160px", step=0.1)

        inputs = widgets.HBox(
            [widgets.Label("inputs"), *self.features.values()], layout={"flex_flow": "wrap"}
        )
        hidden = widgets.HBox([widgets.Label("hidden"), *self.layers])
        panel = [
            row(f["data"], f["noise"], f["held_out"], title="Data"),
            row(inputs, hidden, f["activation"], title="Network"),
            row(f["init"], f["rule"], f["batch_size"], f["weight_decay"], self.show_code, title="Training"),
            row(self.part, self.dial, self.number, title="Change"),
        ]
        buttons = self.play, self.step, self.replay, self.new_start
        self.box = widgets.VBox(
            [
                row(self.preset, self.note),
                widgets.VBox(panel).add_class("nnviz-panel"),
                row(*buttons, f["learning_rate"], self.timeline),
                self.listing,
                widgets.HTML(STYLE, layout={"display": "none"}),
            ],
            layout={"max_width": "940px"},
        ).add_class("nnviz-controls")

    def offer(self, parts: dict[Part, str]) -> None:
        """List the weights and biases, with none of them picked."""
        editable = [(name, part) for part, name in parts.items() if part.layer]
        self.part.options = [("pick here or in the picture", None), *editable]
        self.part.index = 0

    def write_weight(self, value: float | None) -> None:
        """Show the picked weight or bias, or with None that there is nothing to change."""
        self.number.value, self.dial.text = round(value or 0, 6), number(value or 0)
        self.dial.index = int(np.abs(DIAL - (value or 0)).argmin())
        self.dial.disabled = self.number.disabled = value is None

    def _hidden(self) -> tuple[int, ...]:
        return tuple(layer.value for layer in self.layers if layer.value)

    def read(self, last: Settings) -> Settings:
        """The settings as they stand. The seed is `last`'s, and so are the features if all are turned off."""
        values = {name: control.value for name, control in self.fields.items()}
        values["batch_size"] = values["batch_size"] or None
        features = tuple(name for name, button in self.features.items() if button.value)
        return replace(last, features=features or last.features, hidden=self._hidden(), **values)

    def write(self, settings: Settings) -> None:
        for name, control in self.fields.items():
            control.value = getattr(settings, name) or 0
        for name, button in self.features.items():
            button.value = name in settings.features
        if self._hidden() != settings.hidden:  # otherwise a gap between the layers may stay
            for layer, size in zip(self.layers, [*settings.hidden, *[0] * len(self.layers)]):
                layer.value = size
        self.fields["noise"].disabled = settings.data == OWN
        self.fields["batch_size"].disabled = settings.rule == "delta-bar-delta"
