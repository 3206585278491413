"""PyTorch's figures. They are measured in ``.frameworks``, by `pytorch_probes`."""

import json
import subprocess
from pathlib import Path

from tables import ROOT, Figure, ratio, seconds

NAME = "PyTorch"
_PYTHON = ROOT / ".frameworks" / "bin" / "python"


def measure() -> list[Figure]:
    if not _PYTHON.exists():
        print("Skipped: `npm run check:frameworks` installs PyTorch.")
        return []
    probes = Path(__file__).with_name("pytorch_probes.py")
    found = json.loads(subprocess.check_output([_PYTHON, probes]))
    routed, by_hand = found["solve"]
    return [
        Figure(
            "Forward and backward, 3-D Poisson 40³, against `splu` wrapped by hand",
            f"{seconds(routed)} for {seconds(by_hand)}: {ratio(by_hand / routed)}×",
            "30×",
            by_hand >= 30 * routed,
        ),
        *(
            Figure(f"Added to training {name}", f"{added:.1%}", "At most 3%", added <= 0.03)
            for name, added in found["training"].items()
        ),
    ]
