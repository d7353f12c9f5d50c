"""Emulated bus servos' control tables, from ROBOTIS's e-Manual and Feetech's memory table."""

import math

STEP = math.tau / 4096  # rad


class Table:
    """Positions are in steps as the servo reports them, which includes its homing offset."""

    rated_volts: float
    eeprom_size: int

    def __init__(self) -> None:
        self.memory = bytearray(256)
        self.is_silent = False
        self.position = 2048
        self.factory_settings()
        self.power_on()

    def get(self, address: int, size: int) -> int:
        return int.from_bytes(self.memory[address : address + size], "little")

    def put(self, address: int, size: int, value: int) -> None:
        self.memory[address : address + size] = (int(value) % 256**size).to_bytes(size, "little")

    def factory_settings(self) -> None:
        raise NotImplementedError

    def power_on(self) -> None:
        raise NotImplementedError

    def limit_positions(self, least: int, most: int) -> None:
        """As other software's calibration does."""
        raise NotImplementedError

    def write(self, address: int, data: bytes) -> int:
        """Returns the error number of the answer."""
        raise NotImplementedError

    def sense(self, position: int, speed: float, duty: float) -> None:
        """Speed is in rad/s, and duty from -1 to 1."""
        raise NotImplementedError

    def overload(self) -> None:
        raise NotImplementedError

    @property
    def goal(self) -> int | None:
        """None while the torque is off."""
        raise NotImplementedError

    @property
    def duty_limit(self) -> float:
        raise NotImplementedError

    @property
    def error(self) -> int:
        """The bits that every answer carries."""
        raise NotImplementedError


class Xl330(Table):
    rated_volts, eeprom_size = 5.0, 64
    LIMIT_ERROR, ACCESS_ERROR = 6, 7

    def factory_settings(self) -> None:
        self.put(0, 2, 1200)  # model
        self.put(11, 1, 3)  # position control
        self.put(36, 2, 885)  # PWM Limit
        self.put(38, 2, 1750)  # Current Limit
        self.limit_positions(0, 4095)

    def power_on(self) -> None:
        self.memory[64:] = bytes(192)
        self.put(100, 2, self.get(36, 2))
        self.put(144, 2, 50)
        self.sense(self.position, 0.0, 0.0)

    def limit_positions(self, least: int, most: int) -> None:
        self.put(48, 4, most)
        self.put(52, 4, least)

    def write(self, address: int, data: bytes) -> int:
        value = int.from_bytes(data, "little", signed=True)
        if (address < 64 and self.memory[64]) or (address == 64 and value and self.memory[70]):
            return self.ACCESS_ERROR
        if address == 100 and abs(value) > self.get(36, 2):
            return self.LIMIT_ERROR
        if address == 116 and not self.get(52, 4) <= value <= self.get(48, 4):
            return self.LIMIT_ERROR
        if address == 64 and value and not self.memory[64]:
            self.put(116, 4, self.position)
        if address == 11:  # a change of mode resets the goals
            self.put(100, 2, self.get(36, 2))
        self.memory[address : address + len(data)] = data
        return 0

    def sense(self, position: int, speed: float, duty: float) -> None:
        self.position = position
        self.put(124, 2, round(885 * duty))
        self.put(126, 2, round(1470 * abs(duty) * (duty - speed / 13.2)))  # the supply's, in mA
        self.put(128, 4, round(speed / math.tau * 60 / 0.229))
        self.put(132, 4, position)

    def overload(self) -> None:
        self.memory[70], self.memory[64] = 32, 0

    @property
    def goal(self) -> int | None:
        return self.get(116, 4) if self.memory[64] else None

    @property
    def duty_limit(self) -> float:
        return self.get(100, 2) / 885

    @property
    def error(self) -> int:
        return 0x80 * bool(self.memory[70])


class Sts3215(Table):
    rated_volts, eeprom_size = 7.4, 40

    def factory_settings(self) -> None:
        self.put(3, 2, 777)  # model
        self.put(16, 2, 1000)  # greatest torque
        self.put(34, 1, 20)  # % of torque that is left after an overload
        self.put(85, 1, 254)  # greatest acceleration
        self.limit_positions(0, 4095)

    def power_on(self) -> None:
        self.memory[40:80] = bytes(40)
        self.put(48, 2, self.get(16, 2))
        self.put(62, 1, 74)
        self.sense(self.position, 0.0, 0.0)

    def limit_positions(self, least: int, most: int) -> None:
        self.put(9, 2, least)
        self.put(11, 2, most)

    def write(self, address: int, data: bytes) -> int:
        self.memory[address : address + len(data)] = data
        self.memory[41] = min(self.memory[41], self.memory[85])
        if address <= 42 < address + len(data):  # a goal switches it on, and ends an overload
            self.memory[40] = 1
            self.memory[65] &= ~32
        return 0

    def sense(self, position: int, speed: float, duty: float) -> None:
        self.position = position
        self.put(56, 2, abs(position) | (position < 0) << 15)
        self.put(58, 2, 50 * round(abs(speed) / STEP / 50) | (speed < 0) << 15)
        self.put(60, 2, round(1000 * abs(duty)) | (duty > 0) << 10)
        self.put(69, 2, round(593 * duty**2))

    def overload(self) -> None:
        self.memory[65] |= 32

    @property
    def goal(self) -> int | None:
        within = min(max(self.get(42, 2), self.get(9, 2)), self.get(11, 2))
        return within if self.memory[40] else None

    @property
    def duty_limit(self) -> float:
        return min(self.get(48, 2) / 1000, self.memory[34] / 100 if self.error & 32 else 1.0)

    @property
    def error(self) -> int:
        return self.memory[65]
