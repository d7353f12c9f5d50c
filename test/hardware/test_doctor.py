import pytest
from support.boards import emulated_config, needs_bus_sdks, needs_emulator
from support.commands import grasp_cert

from grasp_cert import load_hand
from grasp_cert.files.hand_file import load_config, locate
from grasp_cert.hardware.doctor import Result, examine
from grasp_cert.sim.circuit import build_with
from grasp_cert.sim.emulated_bench import emulated_bench


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("", {}),
        ("dead:ring", {"ring": "dead"}),
        ("swapped:index,ring", {"index": "swapped with ring", "ring": "swapped with index"}),
        ("open-shunt:thumb", {"thumb": "shunt is open"}),
        ("no-supply", {"supply": "switch the servo supply on"}),
    ],
)
def test_each_fault_is_named_and_nothing_else_is_blamed(fault, named):
    needs_emulator()
    config = load_config(locate("", emulate=True))
    bench = emulated_bench(config, build_with(fault, list(config.servos))._replace(seed=len(fault)))
    found = {
        each.part: each.detail for each in examine(bench, config) if each.result is Result.FAULT
    }
    assert found.keys() == named.keys()
    assert all(words in found[part] for part, words in named.items())


def test_without_shunts_the_servos_are_said_to_be_untested():
    needs_emulator()
    config = emulated_config()
    results = {each.part: each.result for each in examine(emulated_bench(config), config)}
    assert (results["ring"], results["supply"]) == (Result.UNTESTED, Result.UNTESTED)
    assert results["ring sensor"] is Result.OK


def test_a_missing_port_is_a_fault(tmp_path):
    done = grasp_cert("doctor", "--port", tmp_path / "gone")
    assert done.returncode == 1
    assert done.stdout.startswith("FAULT    port: cannot open")


def test_a_bus_servo_that_does_not_turn_and_limits_in_eeprom_are_named():
    needs_bus_sdks()
    config = load_hand("xl330_hand")
    bench = emulated_bench(config, build_with("dead:ring", list(config.servos)))
    bench.assistant.board.servos[1].put(38, 2, 509)
    found = {each.part: each for each in examine(bench, config)}
    assert [part for part, each in found.items() if each.result is Result.FAULT] == ["ring"]
    assert "Current Limit of 509 mA" in found["thumb EEPROM"].detail
