"""The gate when its sensors lie or fall silent. The truth is the simulator's."""

from dataclasses import replace

import numpy as np
import pytest
from support.rigs import scene_with, true_grip

from grasp_cert.core.contacts import FINGER
from grasp_cert.sim.cheap_sensors import LinkSensors
from grasp_cert.sim.sensors import Sensors
from grasp_cert.sim.simulator import Simulator
from grasp_cert.studies.lockstep import Lockstep


class Faulty(Sensors):
    """`fault` turns each true observation into the one that arrives."""

    fault = staticmethod(lambda seen: seen)

    def observe(self, sim, true, time):
        return self.fault(super().observe(sim, true, time))


def emptied(seen):
    return replace(seen, contacts=replace(seen.contacts, table=seen.contacts.table[:0]))


def index_dead(seen):
    contacts = replace(seen.contacts, table=seen.contacts.table.copy())
    contacts.forces[contacts.table[:, FINGER] == 1] = 0
    return replace(seen, contacts=contacts)


def start(joints=True, **gate):
    return Lockstep(scene_with("pinch", **gate), 0.01, Faulty(joints))


def loaded(joints):
    """The gate has tightened past its goal, so going back to that would drop the object."""
    loop = start(joints, grip_force=2)
    loop.grasp()
    for pull in np.linspace(0, 4, 1000):
        loop.sim.disturbance[1] = pull
        loop.tick()
    loop.run(0.5)
    return loop


@pytest.mark.parametrize("joints", [True, False])
@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (emptied, "contacts vanished"),
        (lambda seen: seen if round(500 * seen.time) % 4 else emptied(seen), "second publisher"),
        (index_dead, "no force is read from index"),
    ],
    ids=["empty clouds", "a second publisher", "a dead sensor"],
)
def test_a_fault_never_opens_a_loaded_hand(fault, cause, joints):
    loop = loaded(joints)
    loop.sensors.fault = fault
    loop.run(0.02)
    command = loop.sim.command
    loop.run(1.0)
    state = loop.controller.state
    assert (state.action, state.outcome) == ("stale", "held")
    assert cause in state.reason
    assert (loop.sim.command == command).all()
    loop.sensors.fault = lambda seen: seen
    loop.run(1.0)
    assert loop.certificate.verdict == "certified"
    assert abs(loop.sim.object_pose()[0][1]) < 0.001


def test_a_dead_sensor_is_named_and_closing_stops_well_within_the_limit():
    loop = start()
    loop.sensors.fault = index_dead
    loop.controller.grasp()
    assert loop.run(5.0, loop.is_done)
    loop.run(0.5)
    assert 1 < true_grip(loop) < 8
    assert "no force is read from index" in loop.controller.state.reason
    assert "no force is read from index" in loop.certificate.reason


def test_a_hung_driver_freezes_a_closing_hand():
    loop = start()
    loop.controller.grasp()
    assert loop.run(2.0, lambda: loop.certificate.grip_force > 1)
    last = loop.sensed
    loop.sensors.fault = lambda seen: last
    loop.run(2.0)
    assert (loop.certificate.verdict, loop.controller.state.action) == ("unknown", "stale")
    assert true_grip(loop) < 5


@pytest.mark.parametrize("joints", [True, False])
@pytest.mark.parametrize("noisy", [True, False])
def test_an_object_that_is_taken_away_is_lost_and_the_hand_stays_put(joints, noisy):
    sim = Simulator(scene_with("pinch"), frame="world")
    loop = Lockstep(sim, 0.02, LinkSensors(sim, 0, joints) if noisy else Sensors(joints))
    loop.run(0.7)
    loop.grasp()
    sim.disturbance[1] = 15
    assert loop.run(0.5, lambda: loop.controller.state.outcome == "lost")
    sim.disturbance[1] = 0
    command = sim.command
    loop.run(0.5)
    assert (loop.certificate.verdict, loop.controller.state.outcome) == ("no_contact", "lost")
    assert (sim.command == command).all()


def test_slack_tendons_show_that_an_object_has_vanished_without_warning():
    loop = start()
    loop.grasp()
    loop.sim.data.qpos[-7:-4] = [0, -0.1, 0]
    assert loop.run(0.4, lambda: loop.controller.state.outcome == "lost")
