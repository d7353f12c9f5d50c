"""The verdict, the plots and the controls beside the stage."""

import html
from collections import deque
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np
import viser

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.gate_state import GateState

HISTORY = 150  # samples
COLOURS = {
    Verdict.UNKNOWN: "#6b7280",
    Verdict.NO_CONTACT: "#6b7280",
    Verdict.OVER_LIMIT: "#b91c1c",
    Verdict.CHANGE_GRASP: "#b91c1c",
    Verdict.TIGHTEN: "#b45309",
    Verdict.CERTIFIED: "#15803d",
}
SIMULATED_NOTE = "Simulated: this says nothing about a real object."
# Title: the value and its limit.
PLOTS: dict[str, Callable[[Certificate], tuple[float, float]]] = {
    "Load factor": lambda c: (min(c.load_factor, 2.0), 1.0),
    "Margin m_c, N": lambda c: (c.margin, 0.0),
    "Stored energy, mJ": lambda c: (1000 * c.stored_energy, 1000 * c.energy_budget),
    "Quality Q": lambda c: (c.quality, 0.0),
}
LOADS = [(f"Pull {axis}, N", 40.0, 0.1) for axis in "xyz"] + [
    (f"Twist {axis}, N m", 0.5, 0.002) for axis in "xyz"
]


class Controls(Protocol):
    """What the page can ask for. These are called from the web server's threads."""

    def set_stopped(self, stopped: bool) -> None: ...
    def call(self, service: str) -> None: ...
    def set_load(self, wrench: Floats) -> None: ...
    def set_finger(self, name: str, flexion: float) -> None: ...
    def set_gate(self, on: bool) -> None: ...
    def set_script(self, playing: bool) -> None: ...


class Panel:
    def __init__(
        self,
        server: viser.ViserServer,
        fingers: Sequence[str],
        controls: Controls,
        gate: bool,
        script: bool,
    ) -> None:
        self._gui = server.gui
        self._controls = controls
        # The share button would open a public tunnel to these controls.
        server.gui.configure_theme(
            control_layout="fixed", control_width="large", show_logo=False, show_share_button=False
        )
        server.gui.set_panel_label("grasp_cert")
        self._gui.add_button("STOP", color="red", icon=viser.Icon.HAND_STOP).on_click(
            lambda _: controls.set_stopped(True)
        )
        self._status = self._gui.add_html("")
        self._gui.add_button_group("Hand", ("Grasp", "Release", "Reset", "Resume")).on_click(
            self._on_button
        )
        self._gui.add_checkbox("Gate", gate).on_update(
            lambda event: controls.set_gate(event.target.value)
        )
        self._script = self._gui.add_checkbox("Play the demo", script, visible=script)
        self._script.on_update(lambda event: controls.set_script(event.target.value))
        self._add_sliders(fingers)
        self._history: deque[list[float]] = deque(maxlen=HISTORY)
        self._plots = [self._add_plot(title) for title in PLOTS]

    def show(self, certificate: Certificate, gate: GateState, now: float) -> None:
        self._status.content = status_html(certificate, gate)
        self._history.append(
            [now, *(value for read in PLOTS.values() for value in read(certificate))]
        )
        times, *columns = np.transpose(self._history)
        for plot, values, limits in zip(self._plots, columns[::2], columns[1::2], strict=True):
            known = np.isfinite(values + limits)
            if known.any():
                plot.data = (times[known] - now, values[known], limits[known])

    def _add_sliders(self, fingers: Sequence[str]) -> None:
        with self._gui.add_folder("Pull and twist the object", expand_by_default=False):
            self._loads = [
                self._gui.add_slider(label, -most, most, step, 0.0) for label, most, step in LOADS
            ]
        for slider in self._loads:
            slider.on_update(self._on_load)
        with self._gui.add_folder("Fingers", expand_by_default=False):
            for name in fingers:
                self._gui.add_slider(name, 0.0, 1.0, 0.01, 0.0).on_update(self._on_finger)

    def _add_plot(self, title: str) -> Any:
        series: Any = (
            {"label": "s"},
            {"label": "now", "stroke": "#2563eb", "width": 2},
            {"label": "limit", "stroke": "#b91c1c", "dash": (5, 5)},
        )
        options: Any = {
            "scales": {"x": {"time": False}},
            "legend": {"show": False},
            "axes": ({"size": 22}, {"space": 18}),
        }
        return self._gui.add_uplot((np.zeros(1),) * 3, series, title=title, height=105, **options)

    def _on_button(self, event: Any) -> None:
        if event.target.value == "Resume":
            self._controls.set_stopped(False)
            return
        self._take_over()
        if event.target.value == "Reset":
            for slider in self._loads:
                slider.value = 0.0
        self._controls.call(event.target.value.lower())

    def _on_load(self, _: Any) -> None:
        self._take_over()
        self._controls.set_load(np.array([slider.value for slider in self._loads], float))

    def _on_finger(self, event: Any) -> None:
        self._take_over()
        self._controls.set_finger(event.target.label, float(event.target.value))

    def _take_over(self) -> None:
        """The script would fight a person for the hand."""
        if self._script.value:
            self._script.value = False


def status_html(certificate: Certificate, gate: GateState) -> str:
    lines = [
        certificate.reason,
        SIMULATED_NOTE if certificate.basis == "simulated" else "",
        certificate.assumptions,
        f"Gate: {gate.action}, {gate.reason}",
    ]
    if certificate.verdict is not Verdict.UNKNOWN:
        lines.insert(
            1,
            f"Grip {certificate.grip_force:.1f} N of {certificate.crush_force:g} N; load {certificate.load:.1f} N",
        )
    text = "".join(f"<div>{html.escape(line)}</div>" for line in lines if line)
    verdict = f'<b id="verdict" style="font-size:1.6em;color:{COLOURS[certificate.verdict]}">{certificate.verdict}</b>'
    return f'<div id="status" style="padding:0 0.9em;font-size:0.85em;height:10.5em;overflow:auto">{verdict}{text}</div>'
