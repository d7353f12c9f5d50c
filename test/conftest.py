import os

from hypothesis import HealthCheck, settings

from grasp_cert.ros.discovery import discovery_environment

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ.update(discovery_environment(network=False))
