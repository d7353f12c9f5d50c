"""The two ways in which a certifier and a gate meet a hand: in a `Controller`, or as the nodes do."""

from collections import deque
from functools import cache

from grasp_cert import Controller
from grasp_cert.control.link.actuator_link import ActuatorLink, GateLink
from grasp_cert.control.pipeline import Pipeline
from support.glitches.worlds import description

REPORT_PERIOD = 0.02  # s, as on `tendon_state`
DOWNTIME = 0.2  # s for which a node that restarts is gone; a real one takes seconds
IDLE_STEP = 0.01  # s, as in `gripper_node`


class Delayed:
    def __init__(self, delay):
        self.delay = delay
        self._queue = deque()

    def put(self, item, time):
        if item is not None:
            self._queue.append((time, item))

    def due(self, time):
        while self._queue and self._queue[0][0] + self.delay <= time + 1e-9:
            yield self._queue.popleft()[1]


@cache
def controller_for(name):
    return Controller(description(name))


@cache
def halves_for(name):
    pipeline = Pipeline(description(name))
    return pipeline.certifier(), pipeline.gate


class Wiring:
    """`client` takes the requests."""

    @property
    def state(self):
        return self.client.state

    @property
    def certificate(self):
        return self.client.certificate


class OwnLoop(Wiring):
    """Observations reach the controller late. Any restart is that of the whole."""

    def __init__(self, controller, world, delay):
        self.client = controller
        self._world = world
        self._readings = Delayed(delay)
        controller.reset()

    def restart(self, _part):
        """A new program reads the hand afresh, so what was on its way to the last one is gone."""
        self.client.reset()
        self._readings = Delayed(self._readings.delay)

    def tick(self, time, seen, _stamp):
        world = self._world
        self._readings.put(seen, time)
        for reading in self._readings.due(time):
            world.command(world.sim.hand.updated(world.commands, self.client.step(reading)))


class LikeTheNodes(Wiring):
    """The certifier, the gate and the actuators each on their own, with the delay on one path."""

    def __init__(self, halves, world, sensor_delay, command_delay):
        self._certifier, self._new_gate = halves
        self._world = world
        self._readings, self._commands = Delayed(sensor_delay), Delayed(command_delay)
        self.actuators = ActuatorLink(is_direct=not command_delay)
        self._time = self._reported_at = self._stepped_at = 0.0
        self.restart("both")
        self._certifier_back_at = self._gate_back_at = 0.0

    def restart(self, part):
        if part != "gate":
            self._certifier.restart()
            self._certifier_back_at = self._time + DOWNTIME
        if part != "certificate":
            self.client = self._new_gate()
            self._link = GateLink(self.client, self._time)
            self._gate_back_at = self._time + DOWNTIME

    def tick(self, time, seen, stamp):
        world, link = self._world, self._link
        self._time = time
        is_up = time > self._gate_back_at
        if is_up and time - self._reported_at > REPORT_PERIOD - 1e-9:
            self._reported_at = time
            link.hear_actuators(
                self.actuators.label, world.sim.hand.by_name(world.commands), time, stamp
            )
        self._readings.put(seen, time)
        for reading in self._readings.due(time):
            if time > self._certifier_back_at:
                certificate = self._certifier.observe(reading, self.state if is_up else None)
                if is_up:
                    link.hear_certificate(certificate, reading.time, time)
                    self._step(time)
        if is_up and time - self._stepped_at > IDLE_STEP - 1e-9:
            self._step(time)
        for command in self._commands.due(time):
            if self.actuators.accepts(command.label):
                world.command(command.positions)
                self.actuators.acknowledge(command.label, time)

    def _step(self, time):
        self._stepped_at = time
        self._commands.put(self._link.step(time, actuators_exist=True), time)
