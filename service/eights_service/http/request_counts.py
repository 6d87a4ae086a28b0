"""Counts of requests and their latency, shared by the processes that are forked after they are made.

prometheus_client shares its counts through mapped files, which kill a process when the disk is full and
vanish when the temporary folder is cleaned. These are in memory alone.
"""

import mmap
import os
import threading
from bisect import bisect_left
from collections.abc import Iterable
from http import HTTPStatus

import numpy as np
from prometheus_client import Metric
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily
from prometheus_client.utils import floatToGoString

_BOUNDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, float("inf"))
_STATUSES = tuple(status.value for status in HTTPStatus)
# A row has a column for each bucket, then the sum of the seconds, then a column for each status.
_SUM = len(_BOUNDS)
_STATUS_COLUMNS = {status: column for column, status in enumerate(_STATUSES, _SUM + 1)}
# A process adds only to the table that its id picks, so none holds a lock that another needs. Two that
# picked the same table could lose a count now and then. A table takes no memory until it is used.
_TABLES = 128


class RequestCounts:
    """Thread-safe. `series` is every pair of method and route that will be counted."""

    def __init__(self, series: Iterable[tuple[str, str]]) -> None:
        self._rows = {labels: row for row, labels in enumerate(sorted(set(series)))}
        shape = (_TABLES, len(self._rows), _SUM + 1 + len(_STATUSES))
        self._tables = np.frombuffer(mmap.mmap(-1, 8 * int(np.prod(shape))), np.float64).reshape(shape)
        self._used = np.frombuffer(mmap.mmap(-1, _TABLES), np.bool_)
        self._lock = threading.Lock()

    def add(self, method: str, route: str, status: int, seconds: float | None) -> None:
        """Count a request, and its latency unless that is None."""
        if (method, route) not in self._rows or status not in _STATUS_COLUMNS:
            return
        table = os.getpid() % _TABLES
        row = self._tables[table, self._rows[method, route]]
        with self._lock:
            self._used[table] = True
            row[_STATUS_COLUMNS[status]] += 1
            if seconds is not None:
                row[bisect_left(_BOUNDS, seconds)] += 1
                row[_SUM] += seconds

    def metrics(self) -> list[Metric]:
        """Summed over all the processes, those that have ended among them."""
        requests = CounterMetricFamily(
            "eights_requests", "Requests answered.", labels=["method", "route", "status"]
        )
        latency = HistogramMetricFamily(
            "eights_request_seconds",
            "Time to the start of the answer, leaving out requests that asked to wait.",
            labels=["method", "route"],
        )
        for labels, row in zip(self._rows, self._tables[self._used].sum(axis=0), strict=True):
            for status in np.flatnonzero(row[_SUM + 1 :]):
                requests.add_metric([*labels, str(_STATUSES[status])], row[_SUM + 1 + status])
            if row[:_SUM].any():
                buckets = zip(map(floatToGoString, _BOUNDS), row[:_SUM].cumsum(), strict=True)
                latency.add_metric(labels, list(buckets), row[_SUM])
        return [requests, latency]
