"""The gripper action, in both of control_msgs' forms. What a goal means is in `GripperGoal`."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from rclpy.action import ActionServer, CancelResponse

from grasp_cert.control.link.actuator_link import GateLink
from grasp_cert.control.link.gripper_action import Ending, GripperGoal, Progress
from grasp_cert.core.errors import GraspCertError
from grasp_cert.files.scene import Opening, Scene, stated_opening
from grasp_cert.ros.loop import LoopNode

PERIOD = 0.05  # s between feedback messages


class Form(NamedTuple):
    """How one action type holds a goal, and a result or feedback."""

    read: Callable[[Any], tuple[float, float]]
    fill: Callable[[Any, Any, Progress], None]


def _read_plain(goal: Any) -> tuple[float, float]:
    return goal.command.position, goal.command.max_effort


def _fill_plain(message: Any, _: Any, progress: Progress) -> None:
    message.position = progress.position
    message.effort = progress.effort


def _read_parallel(goal: Any) -> tuple[float, float]:
    command = goal.command
    if len(command.position) != 1:
        raise GraspCertError(f"a goal must have one position, not {len(command.position)}")
    return command.position[0], next(iter(command.effort), 0.0)


def _fill_parallel(message: Any, goal: Any, progress: Progress) -> None:
    message.state.name = goal.command.name[:1]
    message.state.position = [progress.position]
    message.state.effort = [progress.effort]


# One name cannot carry two types.
FORMS = {
    "gripper_cmd": ("GripperCommand", Form(_read_plain, _fill_plain)),
    "parallel/gripper_cmd": ("ParallelGripperCommand", Form(_read_parallel, _fill_parallel)),
}


class _Active(NamedTuple):
    handle: Any
    server: ActionServer
    form: Form
    goal: GripperGoal


class _Server(ActionServer):
    """A goal can be executing for long, while the callback that gives its result runs only at its end."""

    def notify_execute(self, goal_handle: Any, execute_callback: Any) -> None:
        if execute_callback:
            super().notify_execute(goal_handle, execute_callback)


class GripperServer:
    """One goal at a time; a new one aborts the last. No callback waits, so `stop` is always heard."""

    def __init__(self, node: LoopNode, link: GateLink, scene: Scene) -> None:
        try:
            import control_msgs.action as actions
        except ImportError:
            node.get_logger().info(
                "there is no gripper_cmd action, because control_msgs is not installed"
            )
            return
        self._node = node
        self._link = link
        self._opening = stated_opening(scene) or _measured_opening(scene)
        node.get_logger().info(
            f"for gripper_cmd, {self._opening.open:.3g} is open "
            f"and {self._opening.closed:.3g} is closed"
        )
        self._active: _Active | None = None
        self._servers = [
            self._serve(name, getattr(actions, kind), form)
            for name, (kind, form) in FORMS.items()
            if hasattr(actions, kind)
        ]
        node.every(PERIOD, self._follow)

    def _serve(self, name: str, kind: Any, form: Form) -> ActionServer:
        def begin(handle: Any) -> None:
            with self._node.lock:
                self._begin(handle, server, form)

        with self._node.lock:
            server = _Server(
                self._node,
                kind,
                name,
                lambda _: kind.Result(),
                handle_accepted_callback=begin,
                cancel_callback=self._cancel,
            )
        return server

    def _begin(self, handle: Any, server: _Server, form: Form) -> None:
        handle.execute()
        try:
            goal = GripperGoal(self._link, self._opening, *form.read(handle.request))
        except GraspCertError as error:
            self._node.get_logger().warning(f"gripper_cmd refused: {error}")
            _finish(server, handle, server.action_type.Result(), Ending.ABORTED)
            return
        self._follow()  # which ends the last one
        self._active = _Active(handle, server, form, goal)

    def _cancel(self, handle: Any) -> CancelResponse:
        with self._node.lock:
            if self._active and self._active.handle is handle:
                self._active.goal.cancel()
                return CancelResponse.ACCEPT
        return CancelResponse.REJECT

    def _follow(self) -> None:
        if not self._active:
            return
        handle, server, form, goal = self._active
        kind = server.action_type
        progress = goal.progress(time.monotonic())
        is_over = progress.ending or handle.is_cancel_requested
        message = kind.Result() if is_over else kind.Feedback()
        form.fill(message, handle.request, progress)
        if hasattr(message, "stalled"):  # the parallel form's feedback has only the state
            message.stalled = progress.stalled
            message.reached_goal = progress.reached_goal
        if not is_over:
            handle.publish_feedback(message)
            return
        if progress.reason and not handle.is_cancel_requested:
            self._node.get_logger().warning(f"gripper_cmd aborted: {progress.reason}")
        self._active = None
        _finish(server, handle, message, progress.ending)


def _finish(server: _Server, handle: Any, result: Any, ending: Ending | None) -> None:
    """rclpy takes a result only from an execute callback."""

    def execute(_: Any) -> Any:
        if handle.is_cancel_requested:
            handle.canceled()
        elif ending is Ending.SUCCEEDED:
            handle.succeed()
        else:
            handle.abort()
        return result

    server.notify_execute(handle, execute)


def _measured_opening(scene: Scene) -> Opening:
    """The model's gap. With no model, the first actuator that moves is taken for the joint."""
    if not scene.model:
        first = next(each for each in scene.hand().actuators if each.open != each.closed)
        return Opening(open=first.open, closed=first.closed)
    from grasp_cert.model.empty_hand import EmptyHand  # MuJoCo, which a stated opening spares

    return Opening(open=EmptyHand(scene).opening())
