"""Boards to test against: the compiled firmware, and a PCA9685 modelled from its data sheet."""

import errno
import os
import time

import pytest

from grasp_cert.certificate.certifier import Certifier
from grasp_cert.control.pipeline import Pipeline
from grasp_cert.core.resources import share
from grasp_cert.files.hand_file import load_config
from grasp_cert.hardware.bridge import Bridge
from grasp_cert.hardware.drivers.arduino import Arduino
from grasp_cert.hardware.drivers.choice import pulse_board
from grasp_cert.hardware.drivers.emulator import Cable, EmulatedBoard, missing_tools
from grasp_cert.hardware.drivers.pca9685 import Pca9685
from grasp_cert.hardware.drivers.pulsed import PulsedServos
from grasp_cert.sensing.sources.fingertip_feed import FingertipFeed
from grasp_cert.sim.emulated_hand import EmulatedHand
from grasp_cert.sim.world import World

TICK = 0.002


def needs_emulator():
    if missing := missing_tools():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(missing)


def needs_bus_sdks():
    pytest.importorskip("dynamixel_sdk", reason="needs dynamixel-sdk")
    pytest.importorskip("scservo_sdk", reason="needs ftservo-python-sdk")


def emulated_config(**changes):
    config = load_config(share() / "config" / "emulated_hand.yaml")
    return type(config).model_validate(config.model_dump() | changes)


class ArduinoBench:
    """The driver wired straight to the firmware, on the board's own clock."""

    def __init__(self, hold_time=1.0, board=None):
        needs_emulator()
        self.board = board or EmulatedBoard()
        self.pulser = Arduino(lambda: self.board, hold_time)
        self.pulses = []

    @property
    def time(self):
        return self.board.time

    def wait(self, duration):
        self.pulses += self.board.run_until(self.time + duration)

    def widths(self):
        """Each channel's pulse in the last frame."""
        return {
            pulse.channel: pulse.width
            for pulse in self.pulses[-16:]
            if pulse.start > self.time - 0.025
        }

    def reset(self):
        self.board.reset()


class SerialBench(ArduinoBench):
    """The driver as a hand file opens it, through pyserial and a pty."""

    def __init__(self, path):
        super().__init__()
        self.cable = Cable(path)
        self.pulser = pulse_board(emulated_config(), str(path))

    def wait(self, duration):
        self.cable.carry(self.board)
        super().wait(duration)
        self.cable.carry(self.board)
        time.sleep(0.001)  # the kernel moves a pty's bytes in its own time


class Pca9685Bench:
    """The driver wired to the chip's registers."""

    def __init__(self, oscillator=26.5e6, believed=None):
        self.oscillator, self.time, self.connected = oscillator, 0.0, True
        self.pulser = Pca9685(lambda: self, 0x40, believed or oscillator)
        self.reset()

    def wait(self, duration):
        self.time += duration

    def reset(self):
        self.registers = bytearray(256)
        self.registers[0x00], self.registers[0xFE] = 0x11, 0x1E
        self.registers[0x09:0x46:4] = b"\x10" * 16

    def widths(self):
        found = {}
        for channel in range(16):
            on, off = (
                int.from_bytes(self.registers[at + 4 * channel :][:2], "little") for at in (6, 8)
            )
            if not self.registers[0] & 0x10 and not off & 0x1000:
                found[channel] = (
                    (off - on) % 4096 * (self.registers[0xFE] + 1) / self.oscillator * 1e6
                )
        return found

    def read_byte_data(self, address, register):
        if address != 0x40 or not self.connected:
            raise OSError(errno.EREMOTEIO, "Remote I/O error")
        return self.registers[register]

    def write_byte_data(self, address, register, value):
        mode = self.read_byte_data(address, 0)
        if register == 0xFD:
            self.registers[0x09:0x46:4] = bytes([value]) * 16
        elif register != 0xFE or mode & 0x10:
            self.registers[register] = value

    def write_i2c_block_data(self, address, register, values):
        for index, value in enumerate(values):
            self.write_byte_data(address, register + index * bool(self.registers[0] & 0x20), value)

    def close(self):
        pass


def run(bench, duration, each_tick):
    """Call `each_tick(now)` while the board runs, and return what it returned."""
    results = []
    for _ in range(round(duration / TICK)):
        bench.wait(TICK)
        results.append(each_tick(bench.time))
    return results


def bridge_on(board, config):
    hand = config.load_scene().hand()
    return Bridge(hand, PulsedServos(board, config, hand), config.limits)


def armed_bridge(bench, config):
    bridge = bridge_on(bench.pulser, config)
    run(bench, 0.1, bridge.step)
    bridge.resume()
    run(bench, 1.0, bridge.step)
    assert bridge.ready
    return bridge


class SensedHand:
    """The whole hardware path in lockstep: gate, bridge, firmware, physics, sensors, certificate."""

    def __init__(self, config, thing="scene"):
        needs_emulator()
        scene = config.load_scene()
        self.config, self.hand = config, scene.hand()
        self.emulated = EmulatedHand(config, World(scene, thing))
        self.bridge = bridge_on(Arduino(lambda: self.emulated.board, 1.0), config)
        self.tips, self.certifier = FingertipFeed(config), Certifier(scene.certificate_settings())
        self.gate = Pipeline(config).gate()
        self.tampered = {}  # counts that stand in for a sensor's own
        self.run(0.1)
        self.bridge.resume()
        self.run(1.0)

    def run(self, duration, until=lambda: False):
        for _ in range(round(duration / TICK)):
            self.contacts = self.emulated.step(TICK)
            now = self.emulated.board.time
            if analog := self.bridge.step(now):
                counts = {name: analog[sensor.pin] for name, sensor in self.config.sensors.items()}
                self.tips.hear_commands(self.hand.by_name(self.bridge.lengths), now)
                self.sensed = self.tips.from_counts(counts | self.tampered, now)
                self.certificate = self.certifier.update(self.sensed, now)
                self.gate.observe(self.certificate, now)
                self.bridge.report_forces(self.certificate)
            self.bridge.command(self.gate.step(now))
            if until():
                return True
        return False

    def grasp(self):
        self.gate.grasp()
        assert self.run(8, lambda: self.emulated.sim.stand_clear and not self.gate.busy)
        self.run(0.5)
