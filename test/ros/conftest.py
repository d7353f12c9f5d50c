import pytest


@pytest.fixture
def graph():
    from support.ros import Graph

    with Graph() as running:
        yield running
