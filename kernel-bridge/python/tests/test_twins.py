"""What must be written in both languages. vitest holds TypeScript to the same cases."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest

from linalg_bridge import Call, Report
from linalg_bridge.backoff import Backoff
from linalg_bridge.failures.deaths import memory_kills
from linalg_bridge.platform import linux
from linalg_bridge.reports.formats import as_record
from linalg_bridge.reports.words import summary


def table(name):
    return json.loads((Path(__file__).parents[2] / "test/twins" / f"{name}.json").read_bytes())


def test_each_pause_is_twice_the_last_up_to_the_longest():
    case = table("backoff")
    backoff = Backoff(case["firstSeconds"], case["longestSeconds"], case["failuresBeforePause"])
    pauses = case["pauseAfterEachFailure"]
    for _ in range(2):
        assert [backoff.fail() for _ in pauses] == pauses
        backoff.reset()


@pytest.mark.parametrize("case", table("memory-kills")["cases"], ids=lambda case: case["name"])
def test_memory_kills(case, tmp_path, monkeypatch):
    file, now = tmp_path / "vmstat", 0
    file.write_text(case["counters"])
    monkeypatch.setattr(linux, "COUNTERS", str(file))
    monkeypatch.setattr(memory_kills, "time", SimpleNamespace(monotonic=lambda: now))
    kills = memory_kills.MemoryKills()
    for step in case["steps"]:
        if "counters" in step:
            file.write_text(step["counters"])
        if "resetAfterSeconds" in step:
            now += step["resetAfterSeconds"]
            kills.reset()
        assert kills.take() == step["take"]


@pytest.mark.parametrize("case", table("report-summary")["cases"], ids=lambda case: case["line"])
def test_the_summary_is_the_browsers_with_ids_for_titles(case):
    report = Report("auto")
    for line, call in enumerate(case["calls"]):
        report.add(Call("solve", line, **call))
    record = as_record(report) | {"time": case.get("time")}
    assert summary(record).lower() == case["line"].lower()
