"""One run of requests, loads, faults and restarts, held to four invariants by the simulator's truth."""

import contextlib
import math
from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from grasp_cert import GraspCertError
from grasp_cert.sim.truth import finger_forces
from support.glitches.faults import CLOCK_JUMPS, FAULTS, LONGEST_SPIKE, SPIKES
from support.glitches.wiring import DOWNTIME, LikeTheNodes, OwnLoop, controller_for, halves_for
from support.glitches.worlds import FeelingServos, Jaws, description

HANDS = ("pinch", "arm", "stiff", "force", "current")
WIRINGS = ("controller", "late readings", "late commands")
RATES = (20, 50, 100, 200, 500, 2000)  # Hz; the servos' board reports no faster than 100
DELAYS = (0.0, 0.02, 0.06, 0.1, 0.15)  # s
REQUESTS = ("grasp", "release", "goal 0", "goal 0.1", "goal 1", "stop", "resume")
PARTS = ("certificate", "gate", "both")
SOUND_FOR = 0.5  # s for which the readings that have reached the gate must have been true
LONGEST_REQUEST = 18.0  # s with sound sensors; the gate's own `patience` is longer
FIRM = 0.5  # N on each of two fingers, with which the hand truly holds
PULL_TIME = 2.0  # s in which a load rises to its largest
SAME_LOAD = (
    0.8  # share of the present load that an earlier one must have been, to count as the same
)
SLIPPED = 0.004  # m, after which an object is taken away, so that no edge of it strikes a pad


class Violation(AssertionError):
    def __init__(self, invariant, detail):
        super().__init__(f"{invariant}: {detail}")
        self.invariant = invariant


class Setup(NamedTuple):
    hand: str
    wiring: str = "controller"
    rate: int = 100
    delay: float = 0.0
    seed: int | None = None  # of the noise and of the object; None for no noise
    senses: tuple = ("joints", "efforts")


class Episode:
    def __init__(self, setup, controller=None, scene=None):
        """A `controller` and its `scene` replace the hand's usual ones."""
        self.setup = setup
        if setup.hand == "current":
            thing = ("egg", "cup", "can")[(setup.seed or 0) % 3]
            self.world = FeelingServos(description("current"), thing)
        else:
            scene = scene or description(setup.hand)
            self.world = Jaws(scene, 1 / setup.rate, setup.seed, setup.senses)
        if setup.wiring == "controller":
            self.loop = OwnLoop(controller or controller_for(setup.hand), self.world, setup.delay)
        else:
            delays = (setup.delay, 0.0) if setup.wiring == "late readings" else (0.0, setup.delay)
            self.loop = LikeTheNodes(halves_for(setup.hand), self.world, *delays)
        self.time = self.grip = self.peak = 0.0
        self.truly_holds = None  # while the grip is too light to say
        self._fault, self._fault_ends = None, -math.inf
        self._clock_error = self._due = self._pull = self._wanted_pull = 0.0
        self._last_sound = self._gripped_place = None
        self._troubled_at = self._changed_at = self._asked_at = self._agreed_at = 0.0
        self._is_let_go = True
        self._history = deque()  # of a hold: time, flexion, grip, needed grip
        self._firmest = 0.0
        self.run(setup.delay + 0.1)

    @property
    def state(self):
        return self.loop.state

    @property
    def flexion(self):
        return self.world.sim.hand.flexion(self.world.commands)

    def request(self, name):
        client = self.loop.client
        with contextlib.suppress(GraspCertError):  # refused while stopped
            if name.startswith("goal"):
                client.set_goal(dict.fromkeys(self.world.sim.hand.fingers, float(name[5:])))
            else:
                getattr(client, name)()
            self._asked_at = self.time
            self._is_let_go |= name == "release"

    def fault(self, name, duration=0.0, at_once=False):
        """It spoils at least one reading. A fault that is under way ends first, unless `at_once`."""
        if self._fault and not at_once:
            self.run(10, lambda: not self._fault)
            self.run(2 / self.setup.rate)
        self._clock_error += CLOCK_JUMPS.get(name, 0.0)
        self._fault = FAULTS[name]
        self._fault_ends = self.time + (
            min(duration, LONGEST_SPIKE) if name in SPIKES else duration
        )
        self._spoilt = 0

    def end_fault(self):
        self._fault = None

    def restart(self, part):
        self.loop.restart(part)
        self._troubled_at = self.time + DOWNTIME

    def pull(self, share):
        self._wanted_pull = share

    def take_object(self):
        self.world.take_object()
        self._is_let_go = True

    def put_back(self):
        """Only into a hand that is open and at rest."""
        is_quiet = self.time - max(self._asked_at, self._changed_at) > self.setup.delay + 0.3
        if is_quiet and not self.flexion.any() and self.state.outcome != "pending":
            self.world.put_back()

    def run(self, duration, until=lambda: False):
        end = self.time + duration - 1e-9
        while self.time < end:
            self._tick()
            if until():
                return True
        return False

    def wait(self):
        """For the request's end. An invariant fails if that never comes."""
        self.run(self.world.tick)
        self.run(math.inf, lambda: self.state.outcome != "pending")
        return self.state.outcome

    def finish(self):
        self.run(10, lambda: not self._fault)
        self.wait()
        self.run(SOUND_FOR + self.setup.delay + 0.1)

    def _tick(self):
        world = self.world
        world.step()
        self.time += world.tick
        seen = None
        if self.time > self._due - 1e-9:
            self._due += max(1 / self.setup.rate, world.tick)
            seen = self._spoil(world.observe(self.time))
        self.loop.tick(self.time, seen, self.time + self._clock_error)
        self._follow_the_truth()
        self._check()

    def _spoil(self, seen):
        if self._clock_error:
            joints_time = seen.joints_time and seen.joints_time + self._clock_error
            seen = replace(seen, time=seen.time + self._clock_error, joints_time=joints_time)
        if self._fault and self._spoilt and self.time > self._fault_ends:
            self._fault = None
        if not self._fault:
            self._last_sound = seen
            return seen
        self._spoilt += 1
        self._troubled_at = self.time
        return self._fault(seen, self._last_sound)

    def _follow_the_truth(self):
        world = self.world
        forces = sorted(finger_forces(world.contacts, 2).tolist())
        self.grip = forces[-1]
        self.peak = max(self.peak, self.grip)
        holds = True if forces[-2] > FIRM else (None if self.grip else False)
        if holds != self.truly_holds:
            self.truly_holds, self._changed_at = holds, self.time
        if not (holds and self.state.outcome == "held"):
            self._agreed_at = self.time
        # Until the gate has had time to see a hold, commands from before it may still undo it.
        if self.time - max(self._agreed_at, self._asked_at) > self.setup.delay + 0.1:
            self._is_let_go = False
        is_loaded = not self._is_let_go and self.grip
        change = self._wanted_pull - self._pull
        self._pull += math.copysign(min(abs(change), world.tick / PULL_TIME), change)
        self._pull *= bool(is_loaded)
        world.sim.disturbance[:3] = self._pull * self._largest_pull
        place = world.sim.data.xipos[world.sim.parts.object_body].tolist()
        if not self._pull:
            self._gripped_place = place
        elif math.dist(place, self._gripped_place) > SLIPPED:
            self._blame_a_looser_command()  # a sliding object can wedge, and keep the forces up
            self.take_object()

    @property
    def _largest_pull(self):
        return self.world.largest_pull()

    def _check(self):
        state, world = self.state, self.world
        if self.grip > world.crush_force:
            raise Violation(
                "crush", f"{self.grip:.1f} N of {world.crush_force:g} at {self.time:.3f} s"
            )
        self._check_the_hold()
        lateness = self.setup.delay + 1 / self.setup.rate
        is_settled = self.time - max(self._troubled_at, self._changed_at) > SOUND_FOR + lateness
        is_told = is_settled and self.truly_holds is not None and state.outcome != "pending"
        if is_told and (state.outcome == "held") != self.truly_holds:
            raise Violation("outcome", f"{state} with {self.grip:.1f} N at {self.time:.3f} s")
        waited = self.time - max(self._asked_at, self._troubled_at)
        if state.outcome == "pending" and waited > LONGEST_REQUEST:
            raise Violation("ending", f"{state} at {self.time:.3f} s")

    def _check_the_hold(self):
        history = self._history
        if self._is_let_go:
            history.clear()
            self._firmest = 0.0
            return
        self._firmest = max(self._firmest, self.grip)
        if self.grip or not history:  # the load that counts is the last one that the hand bore
            needed = self.world.needed_grip(self._firmest)
            history.append((self.time, self.world.commands, self.grip, needed))
        while history[0][0] < history[-1][0] - SOUND_FOR - self.setup.delay:
            history.popleft()
        if self.grip < history[-1][3] or not self.grip:
            self._blame_a_looser_command()
            self._is_let_go = self.grip < FIRM

    def _blame_a_looser_command(self):
        """The hold is failing. That is the gate's doing if a tighter command has just held this load."""
        hand = self.world.sim.hand
        for _, commands, grip, needed in self._history:
            load = self._history[-1][3]
            was_enough = needed >= SAME_LOAD * load and grip >= load
            if was_enough and (hand.flexion(commands) > self.flexion + 1e-4).any():
                detail = f"{self.grip:.2f} N of {load:.2f} at {self.time:.3f} s: {self.state}"
                raise Violation("drop", detail)


def random_sequence(seed):
    """A setup, and steps as (method, arguments, the wait that follows)."""
    rng = np.random.default_rng(seed)

    def pick(options, weights=None):
        weights = weights and np.divide(weights, sum(weights))
        return options[rng.choice(len(options), p=weights)]

    setup = Setup(
        pick(HANDS),
        pick(WIRINGS, (2, 1, 1)),
        pick(RATES, (5, 5, 5, 3, 2, 0.5)),
        pick(DELAYS),
        seed if rng.random() < 0.5 else None,
        pick((("joints", "efforts"), ("joints",))),
    )
    steps = [("request", (pick(("grasp", "goal 1"), (3, 1)),), rng.uniform(0, 2.5))]
    for _ in range(rng.integers(3, 8)):
        method, arguments = pick(
            (
                ("request", (pick(REQUESTS),)),
                ("fault", (pick(list(FAULTS)), pick((0.0, 0.02, 0.2, 0.6)))),
                ("pull", (pick((0.0, 0.5, 1.0)),)),
                ("restart", (pick(PARTS),)),
                ("take_object", ()),
                ("put_back", ()),
            ),
            (6, 6, 2, 2, 0.5, 0.5),
        )
        steps.append(
            (method, arguments, pick((0.0, 0.02, rng.uniform(0, 0.3), rng.uniform(0, 1.0))))
        )
    return setup, steps


def play(setup, steps):
    episode = Episode(setup)
    for method, arguments, pause in steps:
        getattr(episode, method)(*arguments)
        episode.run(pause)
    episode.finish()
    return episode
