"""A device that the user names in mode auto."""

import numpy as np
import pytest

import linalg_bridge
from support import regular


@pytest.mark.parametrize(("device", "is_missing"), [(5, True), (0, False)])
def test_auto_says_that_there_is_no_such_gpu(simulator, device, is_missing):
    with linalg_bridge.route(device=device) as report:
        np.linalg.solve(regular(2000), np.ones(2000))
    assert any("5" in note for note in report.notes) == is_missing, report.notes
