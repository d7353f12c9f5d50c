"""The live view: its own process, at a low rate, on the public topics."""

import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PoseStamped, WrenchStamped
from sensor_msgs.msg import JointState, PointCloud2
from std_msgs.msg import String
from std_srvs.srv import Trigger

from grasp_cert.control.link.actuator_link import Label
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import NOT_ARRIVING
from grasp_cert.core.contacts import OBJECT_FRAME, Contacts
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import STATE_SHOWN_FOR, UNHEARD_OF, Action, GateState
from grasp_cert.core.latest import Latest
from grasp_cert.files.scene import load_scene
from grasp_cert.ros.loop import LATCHED, Feed, LoopNode
from grasp_cert.ros.node_settings import ViewNodeSettings
from grasp_cert.ros.parameters import declare
from grasp_cert.ros.remote_switch import RemoteSwitch
from grasp_cert.ros.stop_topic import join_stop
from grasp_cert.view.controls import Controls
from grasp_cert.view.frames import Frames
from grasp_cert.view.glyphs import contact_lines
from grasp_cert.view.snapshot import Snapshot, carried_twist
from grasp_cert.view.terminal import CLEAR_LINE
from grasp_cert.wire.cloud import decode_cloud
from grasp_cert.wire.decode import (
    decode_certificate,
    decode_gate_state,
    named_positions,
    pose_values,
    wrench_values,
)
from grasp_cert.wire.to_bytes import joint_bytes, wrench_bytes

PERIOD = 1 / 15  # s between frames
STALE = 0.7  # s
NO_TURN = np.array([0.0, 0, 0, 1, 0, 0, 0])
NO_CONTACTS = Contacts.from_arrays([], [], [])


def _pose(message: PoseStamped) -> Floats:
    return np.array(pose_values(message))


# Each topic's type, and how it is read. A message that is refused then costs only its own part.
WATCHED: dict[str, tuple[type, Callable[[Any], Any]]] = {
    "grasp_certificate": (DiagnosticArray, decode_certificate),
    "contact_wrenches": (PointCloud2, decode_cloud),
    "joint_states": (JointState, named_positions),
    "object_pose": (PoseStamped, _pose),
    "object_joints": (JointState, named_positions),
    "stand_pose": (PoseStamped, _pose),
    "disturbance_state": (WrenchStamped, lambda message: np.array(wrench_values(message))),
    "demo_step": (String, lambda message: message.data),
}


class _Tendons(NamedTuple):
    commands: Floats
    run: str


class ViewNode(LoopNode):
    def __init__(self) -> None:
        super().__init__("view_node")
        from grasp_cert.view.server import HOST, PageServer

        own = declare(self, ViewNodeSettings())
        self._scene = scene = load_scene(own.scene)
        if not scene.model:
            raise GraspCertError("the live view needs a scene with a `model`")
        self._object = own.object
        self._hand = scene.hand()
        self._mu = scene.certificate_settings().mu
        self._topics = WATCHED | {"tendon_state": (JointState, self._read_tendons)}
        self._latest = {topic: Latest[Any](STALE) for topic in self._topics}
        self._gate = Latest[GateState](STATE_SHOWN_FOR)
        self._watched: list[Feed] = []
        self._no_stage = ""  # why the scene cannot be drawn
        self._seen = Snapshot()
        self._frames = Frames(own.hand)
        self._controls = Controls(self)
        self.listen(DiagnosticArray, "gripper_state", self._on_state, LATCHED)
        self._latch = join_stop(self)
        self._loads = self.create_publisher(WrenchStamped, "disturbance", 1)
        self._goals = self.create_publisher(JointState, "hand_goal", 10)
        self._triggers = {
            name: self.create_client(Trigger, name) for name in ("grasp", "release", "reset")
        }
        self._switches = {
            "gate": RemoteSwitch(self, "gripper_node", "gate", own.gate),
            "script": RemoteSwitch(self, "console_node", "script", own.script),
        }
        self._offers_script = own.script
        self._server = PageServer(own.port, self._on_request)
        self.every(PERIOD, self._draw)
        clear = CLEAR_LINE * sys.stdout.isatty()
        print(f"{clear}Live view: http://{HOST}:{self._server.viser.get_port()}", flush=True)

    def finish(self) -> None:
        self._server.send({"ended": True})
        self._server.stop()

    def set_stopped(self, stopped: bool) -> None:
        self._latch.set(stopped)

    def call(self, service: str) -> None:
        def tell_refusal(answer: Any) -> None:
            if not answer.result().success:
                notice = f"{service.title()} was refused: {answer.result().message}."
                self._controls.tell(notice, time.monotonic())

        if not self._triggers[service].service_is_ready():
            raise GraspCertError(f"No node offers {service}.")
        self._triggers[service].call_async(Trigger.Request()).add_done_callback(tell_refusal)

    def set_load(self, wrench: Floats) -> None:
        self._loads.publish(wrench_bytes(self.header("world"), wrench))

    def set_finger(self, name: str, flexion: float) -> None:
        self._goals.publish(joint_bytes(self.header(), [name], np.array([flexion])))

    def set_switch(self, name: str, on: bool) -> None:
        self._switches[name].set(on, then=self._repeat_load)

    def _repeat_load(self) -> None:
        """A demo that has just been paused takes its pull off, and a person's with it."""
        if (wrench := self._controls.asked_load.get(time.monotonic())) is not None:
            self.set_load(wrench)

    def _on_request(self, message: str | bytes) -> None:
        with self.lock:
            seen = self._seen._replace(is_stopped=self._latch.stopped)
            self._controls.handle(message, seen, time.monotonic())

    def _keep(self, topic: str, message: Any) -> None:
        _, read = self._topics[topic]
        self._latest[topic].put(read(message), time.monotonic())

    def _read_tendons(self, message: JointState) -> _Tendons:
        commands = self._hand.updated(self._hand.open, named_positions(message))
        return _Tendons(commands, Label.parse(message.header.frame_id).run)

    def _on_state(self, message: DiagnosticArray) -> None:
        self._gate.put(decode_gate_state(message), time.monotonic())

    def _begin_watching(self) -> None:
        """This waits for the first browser. The stage takes over half of this node's memory, and
        each subscriber costs the nodes that publish.
        """
        from grasp_cert.sim.things import thing_named
        from grasp_cert.view.stage import Stage

        def build() -> Stage:
            return Stage(self._server.viser, self._scene, thing_named(self._object))

        try:
            self._stage = self._server.change(build)
        except GraspCertError as error:  # the verdict and STOP must work without the picture
            self._no_stage = f"The scene cannot be drawn: {error}"
            self.complain(self._no_stage)
        self._watched = [
            self.feed(
                kind, topic, partial(self._keep, topic), wake=False, raw=kind is DiagnosticArray
            )
            for topic, (kind, _) in self._topics.items()
        ]

    def _draw(self) -> None:
        if not (self._server.tabs or self._watched):
            return
        try:
            if not self._watched:
                self._begin_watching()
            for feed in self._watched:
                feed.drain()
            self._show(time.monotonic())
        except GraspCertError as error:
            self.complain(f"cannot draw: {error}")

    def _show(self, now: float) -> None:
        fresh = {topic: latest.get(now) for topic, latest in self._latest.items()}
        contacts = NO_CONTACTS if fresh["contact_wrenches"] is None else fresh["contact_wrenches"]
        self._seen = seen = self._snapshot(fresh, contacts, now)
        notice = self._controls.notice(seen, now) or self._no_stage
        self._server.send(self._frames.make(seen, notice, now))
        if self._server.tabs and not self._no_stage:
            self._server.change(partial(self._draw_stage, fresh, contacts))

    def _snapshot(self, fresh: dict[str, Any], contacts: Contacts, now: float) -> Snapshot:
        gate, tendons = self._gate.get(now) or UNHEARD_OF, fresh["tendon_state"]
        return Snapshot(
            certificate=fresh["grasp_certificate"] or NOT_ARRIVING,
            gate=gate,
            is_stopped=self._latch.stopped or gate.action is Action.STOPPED,
            gate_is_on=self._switches["gate"].get(now),
            is_playing=self._switches["script"].get(now) if self._offers_script else None,
            demo_step=fresh["demo_step"],
            applied=fresh["disturbance_state"],
            twist=carried_twist(contacts),
            flexions=tendons and self._flexions(tendons.commands),
            run=tendons and tendons.run,
        )

    def _flexions(self, commands: Floats) -> dict[str, float]:
        flexions = self._hand.flexion(commands)[self._hand.first_actuators]
        return dict(zip(self._hand.fingers, flexions.tolist(), strict=True))

    def _draw_stage(self, fresh: dict[str, Any], contacts: Contacts) -> None:
        if fresh["joint_states"]:
            self._stage.pose_joints(fresh["joint_states"])
        elif fresh["tendon_state"]:
            self._stage.pose_by_commands(fresh["tendon_state"].commands, PERIOD)
        if fresh["object_joints"]:
            self._stage.pose_joints(fresh["object_joints"])
        placed = fresh["object_pose"]
        self._stage.draw(placed, fresh["stand_pose"])
        self._stage.draw_load(self._seen.applied, placed)
        frame = placed if contacts.frame_name == OBJECT_FRAME and placed is not None else NO_TURN
        self._stage.draw_contacts(*contact_lines(contacts, self._mu), frame)


create = ViewNode
