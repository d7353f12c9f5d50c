"""A true-or-false parameter of another node, followed and set from here."""

import time
from collections.abc import Callable
from typing import Any

from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.parameter import Parameter

from grasp_cert.core.latest import Latest
from grasp_cert.ros.loop import LoopNode

ASK_PERIOD = 0.5  # s


class RemoteSwitch:
    def __init__(self, node: LoopNode, owner: str, name: str, at_first: bool) -> None:
        """It counts as `at_first` for as long as an answer may take."""
        self._name = name
        self._value = Latest[bool](3 * ASK_PERIOD)
        self._value.put(at_first, time.monotonic())
        self._getter = node.create_client(GetParameters, f"{owner}/get_parameters")
        self._setter = node.create_client(SetParameters, f"{owner}/set_parameters")
        self._asked: Any = None
        node.every(ASK_PERIOD, self._ask)

    def get(self, now: float) -> bool | None:
        """None while its owner does not answer."""
        return self._value.get(now)

    def set(self, on: bool, then: Callable[[], None]) -> None:
        """`then` is called once the owner has answered."""

        def on_answer(answer: Any) -> None:
            if answer.result().results[0].successful:
                self._value.put(on, time.monotonic())
            then()

        parameter = Parameter(self._name, value=on).to_parameter_msg()
        request = SetParameters.Request(parameters=[parameter])
        self._setter.call_async(request).add_done_callback(on_answer)

    def _ask(self) -> None:
        if self._asked:
            self._getter.remove_pending_request(self._asked)
        if self._getter.service_is_ready():
            self._asked = self._getter.call_async(GetParameters.Request(names=[self._name]))
            self._asked.add_done_callback(self._on_answer)

    def _on_answer(self, answer: Any) -> None:
        for value in answer.result().values:
            self._value.put(value.bool_value, time.monotonic())
