"""Nodes as real processes that skip their imports, which take far longer than most tests do."""

import ctypes
import multiprocessing
import os
import signal
import subprocess
import sys
from pathlib import Path

from grasp_cert.ros import executables
from grasp_cert.ros.supervisor import PR_SET_PDEATHSIG, node_command

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["support.preloaded"])
# The server finds that module only through the environment.
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")])
)


def _run_node(arguments, environment, log):
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
    with open(log, "ab") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    os.environ.update(environment)
    sys.argv = arguments
    executables.main()


class ForkedNode:
    """As much of `subprocess.Popen` as the tests and `stop_nodes` use. It writes to the file `log`."""

    def __init__(self, spec, namespace, log):
        arguments = node_command(spec, namespace)[len(spec.command()) - 1 :]
        self._process = _FORKS.Process(target=_run_node, args=(arguments, dict(os.environ), log))
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(str(self.pid), timeout)

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)
