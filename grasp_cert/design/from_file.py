"""A grasp file's contents as geometry, in metres."""

from pathlib import Path

import numpy as np

from grasp_cert.core.arrays import Floats
from grasp_cert.core.certificate_settings import CertificateSettings
from grasp_cert.core.resources import expanded
from grasp_cert.design.grasp import Grasp
from grasp_cert.design.mesh import Mesh
from grasp_cert.design.shapes import Shape, Solid
from grasp_cert.files.grasp_file import GraspFile


def grasp_of(file: GraspFile) -> Grasp:
    """The contacts. The torque length is the run-time certificate's unless the file gives one."""
    positions = np.array([_spatial(contact.position) for contact in file.contacts])
    normals = np.array([_spatial(contact.normal) for contact in file.contacts])
    length = file.metres * (file.torque_length or 0.0) or CertificateSettings.torque_length
    return Grasp(
        positions=file.metres * positions,
        normals=normals / np.linalg.norm(normals, axis=1, keepdims=True),
        mu=np.array([contact.mu for contact in file.contacts]),
        mu_torsion=file.metres * np.array([contact.mu_torsion for contact in file.contacts]),
        origin=file.metres * _spatial(file.origin),
        torque_length=length,
        cone_edges=file.cone_edges,
        planar=file.dimension == 2,
    )


def shape_of(file: GraspFile, folder: Path) -> Shape | None:
    """The object, if the file has one. A mesh is looked for in `folder`."""
    if not file.object:
        return None
    centre = file.metres * _spatial(file.object.centre)
    if file.object.file:
        return Mesh.load(folder / expanded(file.object.file), file.metres, centre)
    half_sizes = file.metres * np.array(file.object.half_sizes(file.dimension))
    return Solid.of(file.object.shape, half_sizes, centre)


def load_of(file: GraspFile) -> Floats | None:
    """The task's force (N), and its whole torque about the origin (N m), if the file has a load."""
    if not (load := file.task.load):
        return None
    force, torque = _spatial(load.force), load.torque or 0.0
    couple = np.array(torque if isinstance(torque, list) else [0.0, 0.0, torque])
    arm = _spatial(load.at or file.origin) - _spatial(file.origin)
    return np.r_[force, file.metres * (couple + np.cross(arm, force))]


def _spatial(vector: list[float] | None) -> Floats:
    """A planar or absent vector, padded with zeros to three elements."""
    return np.array([*(vector or ()), 0.0, 0.0, 0.0][:3])
