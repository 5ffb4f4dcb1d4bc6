"""Waiting for another thread or process, never for ever."""

import time


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"It did not happen within {seconds} seconds."
        time.sleep(0.01)
