"""Act on the verdict: publish `may_lift`, which is true only while the grasp is certified.

Run it beside `grasp-cert demo`. An arm's controller would slow or stop while it is false.
A grasp on a table carries no weight yet, so declare that on `expected_load` before the first lift.
"""

import contextlib

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import Bool

SILENCE = 0.2  # s; a verdict that is no longer renewed permits nothing


class LiftPermit(Node):
    def __init__(self) -> None:
        super().__init__("lift_permit")
        self._may_lift: bool | None = None
        self._permits = self.create_publisher(Bool, "may_lift", 1)
        self._watchdog = self.create_timer(SILENCE, lambda: self._say(False, "no certificate"))
        self.create_subscription(DiagnosticArray, "grasp_certificate", self._on_certificate, 1)

    def _on_certificate(self, message: DiagnosticArray) -> None:
        self._watchdog.reset()
        status = message.status[0]
        values = {pair.key: pair.value for pair in status.values}
        self._say(status.message == "certified", values["reason"])

    def _say(self, may_lift: bool, reason: str) -> None:
        self._permits.publish(Bool(data=may_lift))
        if may_lift != self._may_lift:
            print(f"{'lift' if may_lift else 'wait'}: {reason}", flush=True)
        self._may_lift = may_lift


rclpy.init()
with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
    rclpy.spin(LiftPermit())
