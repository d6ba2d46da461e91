"""A pytest plugin that notes each test that passes, so that build-aux/test --resume can leave it out."""

import os

import pytest


class Resume:
    def __init__(self, record):
        self.record = record
        self.passed = set(record.read_text().splitlines()) if record.exists() else set()
        self.unspoilt = set()

    def pytest_collection_modifyitems(self, items):
        for item in items:
            if item.nodeid in self.passed:
                item.add_marker(pytest.mark.skip(reason="It passed before the run was resumed."))

    def pytest_runtest_logreport(self, report):
        if report.when == "call" and report.passed:
            self.unspoilt.add(report.nodeid)
        # With several workers, the process that started them hears of every test too.
        is_worker = "PYTEST_XDIST_WORKER" in os.environ
        if report.when == "teardown" and report.passed and report.nodeid in self.unspoilt and not is_worker:
            with self.record.open("a") as file:
                print(report.nodeid, file=file)
