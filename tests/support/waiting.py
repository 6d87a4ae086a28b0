"""Waiting for something to come true, however loaded the machine is."""

import time


def wait_until(predicate, seconds=90, *, every=0.05, what=None):
    """Call `predicate` until it gives something true, and return that. Fails the test at the deadline."""
    deadline = time.monotonic() + seconds
    while not (result := predicate()):
        if time.monotonic() > deadline:
            raise AssertionError(
                f"Waited {seconds} s for {what or predicate}; the last answer was {result!r}"
            )
        time.sleep(every)
    return result
