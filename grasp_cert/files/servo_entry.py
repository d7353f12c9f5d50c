"""One servo's calibration: from wound tendon to horn angle to pulse width."""

import math
from itertools import pairwise
from typing import Literal

from pydantic import Field, model_validator

from grasp_cert.core.board import ANALOG_PINS, LONGEST_PULSE, SHORTEST_PULSE
from grasp_cert.files.schema import Number, Pin, Section

NEUTRAL = 1500  # µs
UNCALIBRATED_TRAVEL = 100  # µs, about 10°
LAST_BUS_ID = 252
MIDDLE = 2048  # steps of a bus servo, at the neutral pulse
STEPS_PER_DEGREE = 4096 / 360


class Baseline(Section):
    """The effort that a servo needs while the empty hand closes, as a share of stall."""

    curve: list[tuple[Number, Number]] = Field(min_length=2)  # (m of tendon wound, effort)
    fist: Number = Field(gt=0, le=1)  # m wound when its finger meets the rest of the hand

    @model_validator(mode="after")
    def _consistent(self) -> "Baseline":
        if any(later[0] <= earlier[0] for earlier, later in pairwise(self.curve)):
            raise ValueError("curve must rise in wound length")
        if not all(0 <= effort <= 1 for _, effort in self.curve):
            raise ValueError("curve's efforts must be from 0 to 1")
        if self.fist <= self.curve[0][0]:
            raise ValueError("fist must lie past the curve's first point")
        return self


class Servo(Section):
    """Without both pulses, the servo is kept to a narrow range beside neutral."""

    channel: int = Field(ge=0, le=LAST_BUS_ID)  # on a bus, its ID
    direction: Literal[1, -1] = 1  # 1 if a longer pulse closes the finger
    linkage: Literal["tendon", "jaw"] = "tendon"  # a jaw sits on the horn, and has no slack
    open_pulse: int | None = Field(None, ge=SHORTEST_PULSE, le=LONGEST_PULSE)
    closed_pulse: int | None = Field(None, ge=SHORTEST_PULSE, le=LONGEST_PULSE)
    horn_radius: Number = Field(0.0135, ge=0.001, le=0.1)  # m
    pulse_per_degree: Number = Field(1900 / 180, ge=1, le=50)  # µs
    torque: Number = Field(0.18, ge=0.01, le=5)  # N m at stall; a bus servo is limited to this
    stall_current: Number = Field(0.7, ge=0.05, le=10)  # A
    stall_measured: bool = False  # whether calibration has measured that current
    tension_scale: Number | None = Field(None, ge=0.1, le=10)  # true over rated, by a known weight
    effort_per_speed: Number = Field(0.0, ge=-5, le=5)  # s/rad, beyond a bus servo's data sheet
    homing_offset: int | None = None  # steps, as a bus servo had it at calibration
    shunt_pin: Pin | None = Field(None, ge=0, lt=ANALOG_PINS)
    baseline: Baseline | None = None

    @model_validator(mode="after")
    def _consistent(self) -> "Servo":
        if (self.open_pulse is None) != (self.closed_pulse is None):
            raise ValueError("give both open_pulse and closed_pulse, or neither")
        opened, closed = self.ends
        if (closed - opened) * self.direction <= 0:
            relation = "longer" if self.direction > 0 else "shorter"
            raise ValueError(
                f"with direction {self.direction}, closed_pulse must be {relation} than open_pulse"
            )
        return self

    @property
    def calibrated(self) -> bool:
        return self.open_pulse is not None

    @property
    def ends(self) -> tuple[int, int]:
        """The open and the closed pulse."""
        if self.open_pulse is None or self.closed_pulse is None:
            return NEUTRAL, NEUTRAL + self.direction * UNCALIBRATED_TRAVEL
        return self.open_pulse, self.closed_pulse

    @property
    def travel(self) -> tuple[int, int]:
        """The shortest and the longest pulse."""
        return min(self.ends), max(self.ends)

    @property
    def stall_tension(self) -> float:
        return (self.tension_scale or 1.0) * self.torque / self.horn_radius

    @property
    def pulse_per_metre(self) -> float:
        return self.direction * self.pulse_per_degree * math.degrees(1 / self.horn_radius)

    def pulse(self, wound: float) -> int:
        """The width that winds in this much tendon (m) from open."""
        return round(self.ends[0] + wound * self.pulse_per_metre)

    def wound(self, pulse: float) -> float:
        return (pulse - self.ends[0]) / self.pulse_per_metre

    def steps_at(self, pulse: float) -> int:
        """The position of a bus servo that stands for this width."""
        return round(MIDDLE + (pulse - NEUTRAL) / self.pulse_per_degree * STEPS_PER_DEGREE)

    def width_at(self, steps: float) -> float:
        return NEUTRAL + (steps - MIDDLE) / STEPS_PER_DEGREE * self.pulse_per_degree
