"""One servo's calibration: from wound tendon to horn angle to pulse width."""

import math
from typing import Literal

from pydantic import Field, model_validator

from grasp_cert.core.board import LONGEST_PULSE, SHORTEST_PULSE
from grasp_cert.files.schema import Number, Section

NEUTRAL = 1500  # µs
UNCALIBRATED_TRAVEL = 100  # µs, about 10°


class Servo(Section):
    """Without both pulses, the servo is kept to a narrow range beside neutral."""

    channel: int = Field(ge=0, le=15)
    direction: Literal[1, -1] = 1  # 1 if a longer pulse closes the finger
    open_pulse: int | None = Field(None, ge=SHORTEST_PULSE, le=LONGEST_PULSE)
    closed_pulse: int | None = Field(None, ge=SHORTEST_PULSE, le=LONGEST_PULSE)
    horn_radius: Number = Field(0.0135, ge=0.001, le=0.1)  # m
    pulse_per_degree: Number = Field(1900 / 180, ge=1, le=50)  # µs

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
    def pulse_per_metre(self) -> float:
        return self.direction * self.pulse_per_degree * math.degrees(1 / self.horn_radius)

    def pulse(self, wound: float) -> int:
        """The width that winds in this much tendon (m) from open."""
        return round(self.ends[0] + wound * self.pulse_per_metre)

    def wound(self, pulse: float) -> float:
        return (pulse - self.ends[0]) / self.pulse_per_metre
