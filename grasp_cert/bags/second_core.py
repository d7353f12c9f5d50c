"""Batches worked on in another process, while this one prepares the next."""

import contextlib
import gc
import multiprocessing
import pickle
import signal
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from multiprocessing.connection import Connection
from typing import Any

from grasp_cert.core.errors import GraspCertError

BATCH = 500


class SecondCore:
    """Forks at once, so make it before any thread. The child ends when this process does."""

    def __init__(self, make_function: Callable[[], Callable[..., Any]]) -> None:
        context = multiprocessing.get_context("fork")
        self._pipe, theirs = context.Pipe()
        self._child = context.Process(target=self._serve, args=(theirs, make_function), daemon=True)
        self._child.start()
        theirs.close()

    def starmap(self, arguments: Iterable[tuple[Any, ...]]) -> Iterator[Any]:
        """The function's results, in order. At most two batches are held."""
        remaining = iter(arguments)
        waiting = False
        gc.freeze()  # or batches set off collections that walk everything imported
        with self._pipe:
            while (batch := list(islice(remaining, BATCH))) or waiting:
                request = pickle.dumps(batch, pickle.HIGHEST_PROTOCOL)
                try:
                    results = self._pipe.recv() if waiting else []
                    if isinstance(results, GraspCertError):
                        raise results
                    if waiting := bool(batch):
                        self._pipe.send_bytes(request)
                except (EOFError, OSError):
                    raise GraspCertError("the scoring process ended unexpectedly") from None
                yield from results
        self._child.join()

    def _serve(self, pipe: Connection, make_function: Callable[[], Callable[..., Any]]) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        self._pipe.close()
        with contextlib.suppress(EOFError, ConnectionError):
            try:
                function = make_function()
            except GraspCertError as error:
                pipe.recv()
                pipe.send(error)
                return
            gc.freeze()
            while True:
                pipe.send([function(*arguments) for arguments in pipe.recv()])
