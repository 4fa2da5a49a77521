"""A pytest plugin that selects the tests which the hub asked for, and reports on them to it."""

import json
import os
import sys

import pytest

WORST_FIRST = ["failed", "skipped", "passed"]
FILE_REPORTS = ("html", "xml", "json", "lcov", "annotate", "markdown")


def drop_doubtful_bytecode():
    """Python goes by whole seconds, so it would miss an edit made just after it compiled a file."""
    prefix = getattr(sys, "pycache_prefix", None)
    if not prefix or "PYTEST_XDIST_WORKER" in os.environ:
        return
    for folder, children, names in os.walk(prefix + os.environ.get("REPOHUB_ROOT", os.getcwd())):
        children[:] = [name for name in children if name != "site-packages"]
        for path in (os.path.join(folder, name) for name in names):
            try:
                with open(path, "rb") as file:
                    source_time = int.from_bytes(file.read(12)[8:], "little")
                if os.path.getmtime(path) - source_time < 2:
                    os.remove(path)
            except FileNotFoundError:
                pass


drop_doubtful_bytecode()


def pytest_addoption(parser):
    for name in ("reports", "target", "filter"):
        parser.addoption("--repohub-" + name)


@pytest.hookimpl(hookwrapper=True)
def pytest_load_initial_conftests(early_config):
    """pytest-cov takes its options this early."""
    options = early_config.known_args_namespace
    reports = getattr(options, "cov_report", None) or {}
    for kind in set(reports).intersection(FILE_REPORTS):
        reports[kind] = os.path.join(options.repohub_reports, "coverage." + kind)
    # A few tests cannot reach a limit that is set for all of them.
    if options.repohub_target or options.repohub_filter:
        options.cov_fail_under = 0
    yield


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    config.option.xmlpath = None
    # Paths in `addopts` would run as well.
    if config.option.repohub_target:
        config.args[:] = [config.option.repohub_target]
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Reporter(config))


def pytest_collection_modifyitems(config, items):
    """The option -k takes an expression, which cannot hold every name."""
    text = config.option.repohub_filter
    if not text:
        return
    others = [item for item in items if not matches(item.nodeid, text)]
    items[:] = [item for item in items if matches(item.nodeid, text)]
    config.hook.pytest_deselected(items=others)


def matches(nodeid, text):
    """The file's name counts only where the text goes on past it."""
    return text in (nodeid if "::" in text else nodeid.partition("::")[2])


class Reporter:
    def __init__(self, config):
        self.options = config.option
        self.root = str(getattr(config, "rootpath", None) or config.rootdir)
        self.tests = {}

    def pytest_collectreport(self, report):
        if report.failed or (report.skipped and not self.options.repohub_filter):
            self.note(report)

    def pytest_runtest_logreport(self, report):
        is_subtest = hasattr(report, "context")
        if report.failed or (not is_subtest and (report.skipped or report.when == "call")):
            self.note(report)

    def note(self, report):
        """Of a test's set-up, call and tear-down, the first that went worst counts."""
        earlier = self.tests.get(report.nodeid)
        if report.outcome not in WORST_FIRST or (
            earlier and WORST_FIRST.index(earlier["outcome"]) <= WORST_FIRST.index(report.outcome)
        ):
            return
        file = os.path.join(self.root, report.nodeid.partition("::")[0])
        test = {"name": report.nodeid, "file": file, "outcome": report.outcome}
        if report.failed:
            test["detail"] = report.longreprtext
            crash = getattr(report.longrepr, "reprcrash", None)
            if crash:
                test["message"] = crash.message
                test["detail"] += '\nFile "%s", line %d' % (crash.path, crash.lineno)
        self.tests[report.nodeid] = test

    def pytest_sessionfinish(self, session, exitstatus):
        # An error in collection, pytest.exit, -x and --maxfail all end a session early.
        is_early = exitstatus == 2 or session.shouldfail or session.shouldstop
        if is_early and self.tests:
            list(self.tests.values())[-1]["abort"] = True
        with open(os.path.join(self.options.repohub_reports, "tests.jsonl"), "a") as file:
            for line in [{"repohub_tests": 1}, *self.tests.values()]:
                file.write(json.dumps(line, separators=(",", ":")) + "\n")
