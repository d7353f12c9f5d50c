import pytest

from grasp_cert import GraspCertError, load_hand
from grasp_cert.core.errors import DoubtWarning
from grasp_cert.files.hand_file import load_config, save_config

WRITTEN_BY_HAND = """\
# Café hand, rebuilt in May.
Certificate:
  crush_force: 4   # eggs!
servos:
  thumb: &small
    channel: 0     # the blue lead
    Open_Pulse: 900
    closed_pulse: 2000
  index: {<<: *small, channel: 1}
  middle: {channel: 2}  # re-tied
  ring: {channel: 3}
  pinky: {channel: 4}
"""


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-16", "\r\n")])
@pytest.mark.parametrize("name", ["thumb", "index", "middle"])
def test_comments_are_kept_and_only_that_servo_changes(tmp_path, encoding, line_end, name):
    path = tmp_path / "hand.yaml"
    path.write_bytes(WRITTEN_BY_HAND.replace("\n", line_end).encode(encoding))
    baseline = {"curve": [[0, 0.1], [0.04, 0.3]], "fist": 0.03}
    config = load_config(path).with_servo(
        name, open_pulse=950, closed_pulse=2000, baseline=baseline
    )
    for saved in (config.with_board(reference=4.7), config.with_servo(name, baseline=None)):
        save_config(saved, path)
        assert load_config(path) == saved
        for comment in ("# Café hand", "# eggs!", "# the blue lead", "# re-tied"):
            assert comment in path.read_text()


def test_no_cut_loses_the_crush_limit_unremarked(tmp_path, recwarn):
    path = tmp_path / "hand.yaml"
    hand = load_hand("feeling_hand").model_copy(update={"certificate": {"crush_force": 4}})
    save_config(hand, path)
    lines = path.read_text().splitlines(keepends=True)
    for count in range(len(lines)):
        path.write_text("".join(lines[:count]))
        try:
            assert load_config(path).certificate["crush_force"] == 4
        except GraspCertError:
            continue
    assert not recwarn


def test_a_file_with_its_limits_last_is_remarked_on_once_they_are_gone(tmp_path):
    path = tmp_path / "hand.yaml"
    path.write_text("servos:\n  thumb: {channel: 0}\ncertificate:\n  assumed_load: 1\n")
    with pytest.warns(DoubtWarning, match="sets no crush_force.*cut short"):
        load_config(path)
