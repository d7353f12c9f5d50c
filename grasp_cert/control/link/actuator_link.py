"""The link between the gate and the actuators: both of its ends, and the label that they exchange.

Commands and reports may be lost, late or meant for a hand that has since been reset. So each carries
a label. Its run names one unbroken life of the actuators, and its receipt names one command.
"""

import math
import uuid
from collections.abc import Mapping
from typing import NamedTuple

from grasp_cert.control import tuning
from grasp_cert.control.gate import FROZEN, Gate
from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate import Certificate, Verdict
from grasp_cert.core.errors import GraspCertError
from grasp_cert.core.gate_state import Action, GateState

RUN_PREFIX = "run_"
DIRECT = "_direct"  # ends the run of actuators in which a command acts as soon as it is received
DISARMED = "disarmed"  # stands for the run while commands move nothing
NO_RUN = ""  # of a gate that has found no actuators

COMMAND_REPEAT = 0.02  # s after which an unchanged command is sent again
STATE_GAP = 0.02  # s between the gate's state messages at the least
STATE_REPEAT = 0.5  # s; the actuators may have said meanwhile that the gate is silent
SEARCH_TIME = 2.0  # s to look for actuators before taking the hand to be open
GATE_SILENCE = 0.07  # s without a command, after which the actuators speak for the gate
SILENCE_REPEAT = 0.25  # s between their reports of that

WAITING = GateState(
    Action.WAITING, "for the sim or the bridge to say on tendon_state where the hand is"
)
NOT_ARMED = GateState(
    Action.DISARMED, "the servos are not armed; call resume, and see /diagnostics"
)
CUT_OFF = GateState(
    Action.STALE, "holding: the sim or the bridge has fallen silent on tendon_state"
)
UNHEARD = GateState(Action.STALE, "holding: commands are not reaching the sim or the bridge")
GATE_GONE = GateState(Action.STALE, "holding: the gate has fallen silent on tendon_command")


class Label(NamedTuple):
    """As text it is RUN/RECEIPT. A gate's receipt is its own clock, in whole milliseconds."""

    run: str
    receipt: str = ""

    @classmethod
    def parse(cls, text: str) -> "Label":
        run, _, receipt = text.partition("/")
        return cls(run, receipt)

    def __str__(self) -> str:
        return f"{self.run}/{self.receipt}"


class Command(NamedTuple):
    label: Label
    positions: Floats  # for each actuator


class GateLink:
    """The gate's end. It steps the gate only while commands are known to arrive.

    Steps that never arrive add no force, so the gate would pile them up into one leap.
    """

    def __init__(self, gate: Gate, now: float) -> None:
        self.gate = gate
        self._state = WAITING
        self._run: str | None = None  # None until the hand's position is known
        self._search_until = now + SEARCH_TIME
        self._sent = gate.hand.open
        self._sent_at = self._heard_at = self._troubled_at = self._told_at = -math.inf
        self._born_at = self._certified_at = now
        self._receipt, self._received_at = "", -math.inf  # the last new one, and when it came
        self._round_trip = 0.0  # s from a command to its receipt
        self._report_stamp = math.nan  # s on the actuators' clock
        self._told: GateState | None = None

    @property
    def is_searching(self) -> bool:
        return self._run is None

    def grasp(self, reach: float = 1.0, most_force: float = math.inf) -> None:
        self._refuse_if_disarmed()
        self.gate.grasp(reach, most_force)

    def set_goal(self, flexions: Mapping[str, float]) -> None:
        self._refuse_if_disarmed()
        self.gate.set_goal(flexions)

    def hear_certificate(self, certificate: Certificate, stamp: float, now: float) -> None:
        """Take a certificate with its reading's stamp, and measure the loop's delay.

        That is the commands' round trip, plus how much older the reading is than the actuators'
        report. Stamps that lie far apart are from different clocks, and tell nothing.
        """
        older = self._report_stamp + (now - self._heard_at) - stamp
        delay = self._round_trip + (older if 0 < older < tuning.LONGEST_DELAY else 0.0)
        if certificate.verdict is not Verdict.UNKNOWN or certificate.momentary:
            self.gate.sent.note_delay(delay, now - self._certified_at)
        self._certified_at = now
        self.gate.observe(certificate, now)

    def hear_actuators(
        self, label: Label, in_force: Mapping[str, float], now: float, stamp: float = math.nan
    ) -> None:
        """Take a report of the commands in force. A new run restarts the gate from them."""
        self._heard_at, self._report_stamp = now, stamp
        if label.run != self._run:
            hand = self.gate.hand
            self.gate.start_from(hand.updated(hand.open, in_force), repeat_request=not self._run)
            self._run, self._sent = label.run, hand.commands(self.gate.flexion)
            self.gate.sent.sees_whole_loop = label.run.endswith(DIRECT)
        sent_at = int(label.receipt) / 1000 if label.receipt.isdecimal() else math.nan
        if self._born_at <= sent_at <= now:
            self._round_trip = now - sent_at
            if label.receipt != self._receipt:
                self._receipt, self._received_at = label.receipt, now

    def step(self, now: float, actuators_exist: bool = False) -> Command | None:
        """The command to send now, if there is one.

        While `actuators_exist`, the search for them goes on until they have been heard.
        """
        if self._run is None and now >= self._search_until and not actuators_exist:
            self._run = NO_RUN
        if self._run is None or self._run == DISARMED:
            self._wait(WAITING if self._run is None else NOT_ARMED, now)
            return None
        commands = self._sent
        if trouble := self._trouble(now):
            self._wait(GateState(Action.STOPPED, FROZEN) if self.gate.stopped else trouble, now)
        else:
            commands = self.gate.step(now)
            self._state = self.gate.state
        if now - self._sent_at < COMMAND_REPEAT and commands.tobytes() == self._sent.tobytes():
            return None
        self._sent = commands
        self._sent_at = now
        return Command(Label(self._run, str(int(1000 * now))), commands)

    def state_to_tell(self, now: float) -> GateState | None:
        """The state of the last step, if it is news or is due to be repeated."""
        if now - self._told_at < (STATE_REPEAT if self._state == self._told else STATE_GAP):
            return None
        self._told = self._state
        self._told_at = now
        return self._state

    def _refuse_if_disarmed(self) -> None:
        if self._run == DISARMED:
            raise GraspCertError(NOT_ARMED.reason)

    def _wait(self, state: GateState, now: float) -> None:
        self.gate.take_stock(now)
        self._state = state._replace(outcome=self.gate.state.outcome)

    def _trouble(self, now: float) -> GateState | None:
        settings = self.gate.settings
        if not self._run:
            return None
        if now - self._heard_at > settings.timeout:
            self._troubled_at = now
            return CUT_OFF
        gives_receipts = self._run.startswith(RUN_PREFIX)
        if gives_receipts and now - self._received_at > settings.timeout + 2 * COMMAND_REPEAT:
            self._troubled_at = now
        # What was held up has yet to show in a certificate.
        return (
            UNHEARD if now - self._troubled_at < settings.latency + self.gate.sent.delay else None
        )


class ActuatorLink:
    """The actuators' end, which the sim and the bridge share.

    It ignores commands that name an earlier run: they were meant for a hand that is no longer
    where the gate thinks. So it does those of a gate that has heard of no run yet, whose steps
    may have piled up unseen. Commands that come from no gate are always obeyed.
    """

    def __init__(self, is_direct: bool = False) -> None:
        """A simulator `is_direct`. Behind a bridge's receipt lies a delay that nobody measures."""
        self._suffix = DIRECT if is_direct else ""
        self.begin_run()

    def begin_run(self) -> None:
        self.label = Label(RUN_PREFIX + uuid.uuid4().hex[:8] + self._suffix)
        self._gate_due = math.inf

    def set_armed(self, armed: bool) -> None:
        """Each arming begins a new run."""
        if armed and self.label.run == DISARMED:
            self.begin_run()
        elif not armed:
            self.label = self.label._replace(run=DISARMED)

    def accepts(self, label: Label) -> bool:
        is_from_a_gate = label.run.startswith(RUN_PREFIX) or (
            label.run == NO_RUN and label.receipt.isdecimal()
        )
        return label.run == self.label.run or not is_from_a_gate

    def acknowledge(self, label: Label, now: float) -> None:
        """Echo the receipt of a command that is now in force."""
        if label.receipt:
            self.label = Label(self.label.run, label.receipt)
            self._gate_due = now + GATE_SILENCE

    def gate_is_overdue(self, now: float) -> bool:
        return self.label.run != DISARMED and now > self._gate_due

    def state_to_tell(self, now: float) -> GateState | None:
        """What to say in the place of a gate whose commands have stopped, if it is time to."""
        if not self.gate_is_overdue(now):
            return None
        self._gate_due = now + SILENCE_REPEAT
        return GATE_GONE
