"""The real avrdude against a bootloader on a pty, written from Atmel's STK500 version 1 note."""

import contextlib
import os
import shutil
import subprocess
import threading
import tty

import pytest
from support.boards import needs_emulator
from support.commands import ROOT, grasp_cert

from grasp_cert.hardware.drivers.emulator import build

# The bytes that follow each command, before its closing space.
ARGUMENTS = {0x41: 1, 0x42: 20, 0x45: 5, 0x55: 2, 0x56: 4, 0x64: 3, 0x74: 3}


def bootloader(port, signature, flash):
    with open(port, "rb", closefd=False) as reader, contextlib.suppress(OSError):
        while command := reader.read(1)[0]:
            given = reader.read(ARGUMENTS.get(command, 0))
            size = int.from_bytes(given[:2], "big")
            answer = {0x41: b"\4", 0x56: b"\0", 0x75: signature}.get(command, b"")
            if command == 0x55:
                address = 2 * int.from_bytes(given, "little")
            elif command == 0x64:
                flash[address : address + size] = reader.read(size)
            elif command == 0x74:
                answer = flash[address : address + size]
            reader.read(1)
            os.write(port, b"\x14" + answer + b"\x10")


class WornFlash(bytearray):
    def __setitem__(self, place, page):
        super().__setitem__(place, bytes(len(page)))


def flash_onto(signature, memory=bytearray):
    needs_emulator()
    if not shutil.which("avrdude"):
        pytest.skip("needs avrdude")
    near, far = os.openpty()
    tty.setraw(far)
    flash = memory(b"\xff" * 32768)
    threading.Thread(target=bootloader, args=(near, signature, flash), daemon=True).start()
    done = grasp_cert("flash", "--port", os.ttyname(far))
    os.close(far)
    return done, flash


def test_the_board_gets_the_sketch_that_the_emulator_runs(tmp_path):
    done, flash = flash_onto(b"\x1e\x95\x0f")
    assert done.returncode == 0, done.stderr
    image = tmp_path / "image"
    subprocess.run(
        ["avr-objcopy", "-O", "binary", build() / "servo_hand.ino.elf", image], check=True
    )
    assert flash.rstrip(b"\xff") == image.read_bytes().rstrip(b"\xff")


def test_another_chip_is_left_alone():
    done, flash = flash_onto(b"\x1e\x94\x06")
    assert (done.returncode, set(flash)) == (2, {0xFF})
    assert "not an Uno or a Nano" in done.stderr


def test_a_sketch_that_does_not_read_back_is_not_blamed_on_the_kind_of_board():
    done, _ = flash_onto(b"\x1e\x95\x0f", WornFlash)
    assert done.returncode == 2
    assert "did not read back" in done.stderr


@pytest.mark.parametrize("board", ["mega:cpu=atmega2560", "leonardo", "pro:cpu=8MHzatmega328"])
def test_the_build_stops_where_the_timing_or_the_pins_would_be_wrong(board, tmp_path):
    needs_emulator()
    command = ["make", "-C", ROOT / "firmware", f"BOARD=arduino:avr:{board}", f"BUILD={tmp_path}"]
    made = subprocess.run(command, capture_output=True, text=True)
    assert made.returncode
    assert "needs an ATmega328P at 16 MHz" in made.stderr
