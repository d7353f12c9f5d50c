"""Certify contacts that come from your own sensors or simulator. It needs neither ROS nor MuJoCo."""

import numpy as np

from grasp_cert import CertificateSettings, Certifier, Contacts

certifier = Certifier(CertificateSettings(crush_force=8.0))

# Two soft pads press on a 44 mm block with 3 N each. Normals point into the block.
normals = np.array([[1.0, 0, 0], [-1.0, 0, 0]])
positions = -0.022 * normals

for time, weight in enumerate([1.0, 2.0, 2.8]):  # s, N
    forces = 3.0 * normals + [0, 0, weight / 2]
    contacts = Contacts.from_arrays(positions, normals, forces, mu=0.5, mu_torsion=0.003)
    certificate = certifier.update(contacts, time)
    print(f"{weight} N uses {certificate.load_factor:.0%} of the grip: {certificate.verdict}")

print(f"Limited by {certificate.limited_by}: {certificate.reason}")
