"""The environment that keeps a graph's DDS traffic on this machine."""

import os
from importlib.metadata import distributions

from grasp_cert.core.resources import share

RANGE = "ROS_AUTOMATIC_DISCOVERY_RANGE"
PROFILE = "FASTDDS_DEFAULT_PROFILES_FILE"
OLD_PROFILE = "FASTRTPS_DEFAULT_PROFILES_FILE"  # the only name that Jazzy and Humble read
RMW = "RMW_IMPLEMENTATION"
FAST_DDS = "rmw_fastrtps_cpp"
# Each of these can name another machine, whatever the range.
NO_PEERS = dict.fromkeys(("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS2_EASY_MODE"), "")


def discovery_environment(network: bool) -> dict[str, str]:
    """Variables that keep discovery on this machine, unless `network` leaves it to the user's own.

    A sourced ROS install sets these to reach the subnet, so their presence is no sign of a choice.
    """
    if network:
        return {}
    humble = {"ROS_LOCALHOST_ONLY": "1"} if os.environ.get("ROS_DISTRO") == "humble" else {}
    return NO_PEERS | humble | (_loopback_profile() or {RANGE: "LOCALHOST"})


def _loopback_profile() -> dict[str, str]:
    """Variables that choose our loopback profile, or none where it cannot be trusted.

    The LOCALHOST range always adds shared memory, whose locks let one frozen process stall the
    rest. But a middleware that ignored the profile would reach the subnet, so it is used only with the
    Fast DDS that it is tested on, and never in place of the user's own choice.
    """
    variable = _profile_variable()
    profile = share() / "config" / "loopback.xml"
    ours = {PROFILE: str(profile), OLD_PROFILE: str(profile), RMW: FAST_DDS}
    overridden = any(os.environ.get(name, "") not in ("", value) for name, value in ours.items())
    if overridden or not (variable and os.access(profile, os.R_OK)):
        return {}
    return {
        variable: str(profile),
        RMW: FAST_DDS,
        RANGE: "SYSTEM_DEFAULT",
        "SKIP_DEFAULT_XML_FILE": "1",
    }


def _profile_variable() -> str | None:
    """The one that this Fast DDS reads, if the profile is tested on it. The other raises a warning."""
    if distro := os.environ.get("ROS_DISTRO"):
        return {"jazzy": OLD_PROFILE, "kilted": PROFILE}.get(distro)
    for name, version, variable in (
        ("ros-fastdds", "3.", PROFILE),
        ("ros-fastrtps", "2.14.", OLD_PROFILE),
    ):
        if any(wheel.version.startswith(version) for wheel in distributions(name=name)):
            return variable
    return None
