"""A Standard Linear Solid, against its closed-form energy. The ledger may never read low."""

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.grasps import pinch

from grasp_cert import CertificateSettings, Certifier, GraspCertError
from grasp_cert.studies.paper.material import STEP, solid_history, squeeze


def path(*points):
    times, depths = np.transpose(points)
    return np.interp(np.arange(0, times[-1], STEP), times, depths) / 1000


def ledger(depths, declared=True):
    forces, true = solid_history(depths)
    counted = np.array(
        [certificate.stored_energy for certificate in squeeze(depths, forces, declared)]
    )
    pressing = np.cumprod(forces > -1e-9, dtype=bool)
    assert (counted[pressing] >= true[pressing] - 2e-4).all()
    return 1000 * counted, 1000 * true


def test_a_hertz_contact_stores_two_fifths():
    certifier = Certifier(CertificateSettings(contact_law="hertz"))
    assert certifier.update(pinch(depth=0.001)).stored_energy == pytest.approx(2 * 0.4 * 3 * 0.001)


def test_only_a_declared_material_earns_credit():
    depths = path((0, 0), (0.002, 5), (1.5, 5))
    assert ledger(depths)[0][-1] == pytest.approx(25, abs=4)
    assert ledger(depths, declared=False)[0][-1] >= 99


def test_under_held_force_creep_raises_the_energy_and_earns_nothing():
    times = np.arange(0, 5, STEP)
    counted, true = ledger(np.r_[0, 0.02 - 0.015 * np.exp(-times / 0.8)])
    assert true[[1, -1]] == pytest.approx([100, 400], rel=0.01)
    assert counted[-1] == pytest.approx(400, rel=0.01)


def test_a_fast_squeeze_to_twice_the_depth_passes_through_400_mj():
    assert ledger(path((0, 0), (0.002, 10), (1, 10)))[0].max() >= 395


def test_after_a_quick_unload_energy_remains_with_no_force():
    depths = path((0, 0), (0.02, 5), (2, 5), (2.001, 3.75), (2.002, 3.75))
    last = squeeze(depths, np.r_[solid_history(depths)[0][:-1], 0], declared=True)[-1]
    assert last.verdict == "no_contact"
    assert 0.0185 <= last.stored_energy < 0.027


def test_slip_is_checked_at_the_relaxed_force():
    depths = path((0, 0), (0.022, 5), (0.3, 5))
    forces = solid_history(depths)[0]
    assert 0.5 * 2 * forces[100] > 2 * 12 > 12 > 0.5 * 2 * 10, "held now, but not once relaxed"
    assert squeeze(depths, forces, declared=False, drag=12)[200].latest == "certified"
    assert all(
        each.verdict != "certified" for each in squeeze(depths, forces, declared=True, drag=12)
    )


@example([(0.125, 2.0), (0.125, 0.0)])  # it relaxes so fast that it seems to dent
@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(st.floats(0.005, 0.2), st.floats(-0.3, 2) | st.just(0.0)), min_size=2, max_size=6
    )
)
def test_any_history_is_bounded(moves):
    counted, _ = ledger(path((0, 0), *np.cumsum([(0.02, 4), *moves], axis=0)))
    assert counted[45] > 40


def test_half_a_material_is_refused():
    with pytest.raises(GraspCertError, match="together"):
        CertificateSettings(relaxed_stiffness=2000)
