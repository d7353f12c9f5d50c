from grasp_cert.sim.pace import Pace


def test_late_ticks_are_made_up_unless_they_are_too_late_to_be_of_use():
    pace = Pace(0.002)
    taken = [list(pace.due(7 + time)) for time in (0, 0.0005, 0.006, 1.0, 1.002)]
    assert taken == [[0], [], [1, 2, 3], [500], [501]]
    assert (pace.taken, pace.skipped) == (6, 496)
