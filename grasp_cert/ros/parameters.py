"""Settings as ROS parameters, with descriptions, units and ranges."""

import difflib
from collections.abc import Callable
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)

from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.settings import SettingsT, Spec
from grasp_cert.ros.loop import LoopNode
from grasp_cert.ros.node_settings import COMPOSED


def declare(
    node: LoopNode, defaults: SettingsT, on_change: Callable[[SettingsT], None] | None = None
) -> SettingsT:
    """Declare each setting and return its starting value. Without `on_change` they are read-only."""
    names = {name for name, _, _ in defaults.specs()}
    current = defaults.updated(
        {name: value for name, value in _overrides(node).items() if name in names}
    )
    for name, default, spec in current.specs():
        descriptor = _descriptor(default, spec, read_only=on_change is None)
        node.declare_parameter(name, getattr(current, name), descriptor, ignore_override=True)

    def on_set(parameters: list[Any]) -> SetParametersResult:
        nonlocal current
        changes = {entry.name: entry.value for entry in parameters if entry.name in names}
        if changes and on_change:
            try:
                with node.lock:
                    on_change(current.updated(changes))
                    current = current.updated(changes)
            except GraspCertError as error:
                return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    node.add_on_set_parameters_callback(on_set)
    return current


def warn_of_unused(nodes: list[LoopNode]) -> None:
    """ROS ignores a misspelt parameter in silence, which would leave a limit at its default.

    The nodes are those of one process. A value that they were all given is used if any has it.
    """
    given_to = {node: _overrides(node).keys() for node in nodes}
    for name in set().union(*given_to.values()):
        takers = [node for node in nodes if name in given_to[node]]
        known = [each for node in takers for each in node.get_parameters_by_prefix("")]
        if name not in known:
            close = difflib.get_close_matches(name, known, n=1)
            hint = f"did you mean {close[0]}?" if close else f"it has: {', '.join(known)}"
            takers[0].get_logger().warning(f"this node has no parameter {name}; {hint}")


def _overrides(node: LoopNode) -> dict[str, Any]:
    """The starting values. Where two nodes share a process, NODE.NAME is for one of them."""
    for_any, for_this = {}, {}
    # rclpy has no public way to read a value before declaring it, and its own refusals name no unit.
    for name, parameter in node._parameter_overrides.items():
        owner, _, setting = name.partition(".")
        if owner not in COMPOSED:
            for_any[name] = parameter.value
        elif owner == node.get_name():
            for_this[setting] = parameter.value
    return for_any | for_this


def _descriptor(default: Any, spec: Spec, read_only: bool) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=f"{spec.description} [{spec.unit}]" if spec.unit else spec.description,
        additional_constraints=spec.allowed(),
        read_only=read_only,
        dynamic_typing=isinstance(default, float),  # so that 10 will do for 10.0
    )
    if spec.bounds and isinstance(default, int):
        low, high = map(int, spec.bounds)
        descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    elif spec.bounds:
        descriptor.floating_point_range = [
            FloatingPointRange(from_value=float(spec.bounds[0]), to_value=float(spec.bounds[1]))
        ]
    return descriptor
