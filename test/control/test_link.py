"""The gate and the actuators, joined by a link that the test can cut."""

import numpy as np
import pytest

from grasp_cert import Certifier, Contacts, GraspCertError, load_scene
from grasp_cert.control.link.actuator_link import ActuatorLink, GateLink, Label
from grasp_cert.control.link.stop_latch import StopLatch
from grasp_cert.control.pipeline import Pipeline

FREE = Certifier().update(Contacts.from_arrays([], [], []))
TICK = 0.01


class Pair:
    def __init__(self, at=(0.1, 0.1)):
        self.now = 100.0
        self.gate = Pipeline(load_scene("pinch")).gate()
        self.link = GateLink(self.gate, self.now)
        self.actuators = ActuatorLink()
        self.in_force = np.array(at)
        self.largest_step = 0.0
        self.said = self.said_for_it = None

    def run(self, duration, commands=True, reports=True):
        for _ in range(round(duration / TICK)):
            self.now += TICK
            if reports:
                in_force = self.gate.hand.by_name(self.in_force)
                self.link.hear_actuators(Label.parse(str(self.actuators.label)), in_force, self.now)
            self.gate.observe(FREE, self.now)
            command = self.link.step(self.now)
            if command and commands and self.actuators.accepts(command.label):
                step = np.abs(command.positions - self.in_force).max()
                self.largest_step = max(self.largest_step, step)
                self.in_force = command.positions
                self.actuators.acknowledge(command.label, self.now)
            self.said = self.link.state_to_tell(self.now) or self.said
            self.said_for_it = self.actuators.state_to_tell(self.now) or self.said_for_it


def test_a_new_gate_takes_the_hand_where_it_finds_it():
    pair = Pair(at=(0.08, 0.09))
    pair.run(1.0)
    assert pair.in_force == pytest.approx([0.08, 0.09])
    assert (pair.said.action, pair.said_for_it) == ("idle", None)


@pytest.mark.parametrize(
    ("cut", "reason"), [("commands", "not reaching"), ("reports", "fallen silent")]
)
def test_a_cut_link_is_named_and_no_steps_pile_up_behind_it(cut, reason):
    pair = Pair()
    pair.run(0.3)
    pair.link.grasp()
    pair.run(0.1)
    pair.run(1.0, **{cut: False})
    assert (pair.said.action, pair.said.outcome) == ("stale", "pending")
    assert reason in pair.said.reason
    assert (pair.said_for_it is not None) == (cut == "commands")
    pair.run(3.0)
    assert pair.largest_step < 0.004
    assert pair.in_force == pytest.approx([0.0576, 0.0576])
    assert pair.said.outcome == "missed"


def test_a_request_ends_in_time_even_if_the_link_never_returns():
    pair = Pair()
    pair.run(0.3)
    pair.link.grasp()
    pair.run(21.0, reports=False)
    assert pair.said.outcome == "pending"
    pair.run(0.5, reports=False)
    assert pair.said.outcome == "missed"


def test_a_grasp_begun_before_the_hand_was_found_starts_again_from_the_hand():
    pair = Pair()
    pair.link.grasp()
    pair.run(1.0, reports=False)
    assert pair.said.action == "waiting"
    pair.run(4.0, reports=False)
    assert list(pair.in_force) == [0.1, 0.1], "a gate that knows of no run is ignored"
    pair.run(3.0)
    assert pair.largest_step < 0.001
    assert pair.in_force == pytest.approx([0.0576, 0.0576])


def test_a_reset_drops_the_request_and_commands_from_before_it():
    pair = Pair()
    pair.run(0.3)
    pair.link.grasp()
    pair.run(0.3)
    earlier = pair.actuators.label
    pair.actuators.begin_run()
    pair.in_force = np.array([0.1, 0.1])
    assert not pair.actuators.accepts(earlier)
    assert pair.actuators.accepts(Label.parse("my_own_frame"))
    pair.run(1.0)
    assert (list(pair.in_force), pair.said.action) == ([0.1, 0.1], "idle")


def test_a_disarmed_hand_refuses_to_close_until_it_is_armed():
    pair = Pair()
    pair.actuators.set_armed(False)
    pair.run(0.3)
    assert pair.said.action == "disarmed"
    for request in (pair.link.grasp, lambda: pair.link.set_goal({"thumb": 1})):
        with pytest.raises(GraspCertError, match="not armed"):
            request()
    pair.actuators.set_armed(True)
    pair.run(0.3)
    pair.link.set_goal({"thumb": 1})
    pair.run(2.0)
    assert pair.in_force == pytest.approx([0.0576, 0.1])


def test_only_a_live_resume_ends_a_stop_and_it_is_not_echoed():
    log = []
    latch = StopLatch(
        obey=lambda stopped: log.append(f"obey {stopped}"),
        announce=lambda stopped: log.append(f"announce {stopped}"),
        withdraw=lambda: log.append("withdraw"),
    )
    for recorded in (False, True, True, False):
        latch.hear_recorded(recorded)
    assert (latch.stopped, log) == (True, ["announce True", "obey True"])
    latch.hear_live(False)
    assert (latch.stopped, log[2:]) == (False, ["withdraw", "obey False"])
