from grasp_cert.core.health import DropWatch, Level


def test_only_recent_drops_of_more_than_one_in_a_hundred_are_a_warning():
    watch = DropWatch()
    levels = [watch.look(*counts).level for counts in ((1000, 5), (2000, 50), (3000, 50))]
    assert levels == [Level.OK, Level.WARN, Level.OK]
