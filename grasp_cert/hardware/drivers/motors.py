"""What a bus servo's duty says of its torque, by the makers' data sheets.

    torque = stall torque · (duty · volts / rated volts - speed / free speed)

The current that these servos report is no use for that. It is the supply's, which at stall goes as
the square of the duty.
"""

import math
from typing import NamedTuple

from grasp_cert.core.errors import GraspCertError

RPM = math.tau / 60  # rad/s
STEP = math.tau / 4096  # rad


class Reading(NamedTuple):
    """One servo at one moment. Duty and speed are positive toward more steps."""

    position: int  # steps
    duty: float  # from -1 to 1
    speed: float  # rad/s

    @property
    def advance(self) -> float:
        """The speed in the direction in which it drives."""
        return math.copysign(1.0, self.duty) * self.speed if self.duty else 0.0


class Motor(NamedTuple):
    name: str
    stall_torque: float  # N m
    volts: float  # at which the other figures hold
    rpm: float  # with no load
    friction: float = 0.0  # share of the stall torque that keeps it turning
    breakaway: float = 0.0  # the share that starts it

    def torque(self, reading: Reading, volts: float) -> float:
        """The torque (N m) with which the motor drives. It is negative while the motor brakes."""
        share = abs(reading.duty) * volts / self.volts - reading.advance / (self.rpm * RPM)
        return self.stall_torque * share

    def duty_limit(self, torque: float, speed: float, volts: float) -> float:
        """The duty that gives this torque at this speed. A fixed one would limit the speed too."""
        share = torque / self.stall_torque + self.friction + abs(speed) / (self.rpm * RPM)
        return min(share * self.volts / volts, 1.0)

    def check(self, torque: float, servo: int) -> None:
        least = (self.breakaway - self.friction) * self.stall_torque
        if not least < torque <= self.stall_torque:
            span = f"from {least:.2f} to" if least else "up to"
            raise GraspCertError(
                f"servo {servo} cannot give a torque of {torque:g} N m; "
                f"an {self.name} gives {span} {self.stall_torque:g}"
            )


DYNAMIXELS = {  # by model number
    1190: Motor("XL330-M077", 0.215, 5.0, 383),
    1200: Motor("XL330-M288", 0.52, 5.0, 103),
    1210: Motor("XC330-T181", 0.76, 11.1, 104),
    1220: Motor("XC330-T288", 0.92, 11.1, 65),
    1230: Motor("XC330-M181", 0.60, 5.0, 129),
    1240: Motor("XC330-M288", 0.93, 5.0, 81),
}
HIGH_VOLTAGE = 9.0  # V, which only the 12 V kind of STS3215 bears


def sts3215(volts: float) -> Motor:
    """Both kinds have one model number. Their friction is from Robonine's public logs."""
    rating = (2.94, 12.0, 45) if volts > HIGH_VOLTAGE else (1.91, 7.4, 52)
    return Motor("STS3215", *rating, friction=0.035, breakaway=0.09)
