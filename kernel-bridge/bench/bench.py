"""Time the user's own calls against stock NumPy or SciPy and pypardiso, and the bridge's costs."""

import argparse
import os
from pathlib import Path

import chart
import costs
import fit
import handles
import multigrid
import numpy as np
import pytorch
import scipy
import speed
import sweep
import threadpoolctl
from cases import CASES, NEVER_SLOWER, from_files
from search import runner
from tables import ROOT, Manual, Row, line

import linalg_bridge

MANUAL = Manual(ROOT / "docs" / "performance.md")
CHART = ROOT / "docs" / "images" / "speed.svg"
SHARED_MATRICES = ROOT.parent / "shared" / "matrices"


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="npm run bench --", description=__doc__)
    add = parser.add_argument
    add("--quick", action="store_true", help="a selection that takes under two minutes")
    add("--only", action="append", metavar="TEXT", help="what has TEXT in its name; may repeat")
    add("--repeats", type=int, choices=range(1, 100), metavar="N", help="5, or 3 with --quick")
    add("--matrices", type=Path, metavar="FOLDER", help="time its Matrix Market files instead")
    add("--search", type=int, nargs="?", const=0, metavar="SEED", help="look for losses instead")
    add("--fit", action="store_true", help="fit the weights that price sparse solves instead")
    add("--write", action="store_true", help="put the figures and the chart into the manual")
    options = parser.parse_args()
    if options.matrices and not options.matrices.is_dir():
        parser.error(f"{options.matrices} is not a folder.")
    if options.search is None:
        if options.matrices and options.write:
            parser.error("The manual has no place for --matrices.")
    elif options.search < 0:
        parser.error("A seed cannot be negative.")
    elif options.quick:
        parser.error("The search has no quick selection. Use --only.")
    elif options.only and options.write:
        parser.error("The manual takes only a whole search.")
    return options


def describe_machine() -> str:
    status = linalg_bridge.status()
    (host,) = (each for each in status["devices"] if each["kind"] == "cpu")
    kernels = {each.get("architecture") for each in threadpoolctl.threadpool_info()} - {None}
    mkl = [
        f", MKL {each['version']}"
        for each in status["backends"]
        if each["name"] == "mkl" and "version" in each
    ]
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores of an {host['name']}, with NumPy "
        f"{np.__version__}, SciPy {scipy.__version__}{''.join(mkl)} "
        f"and OpenBLAS's {' and '.join(sorted(kernels))} kernels."
    )


def publish(machine: str, speeds: list[Row], figures: list[Row]) -> None:
    MANUAL.write("machine", machine)
    MANUAL.update("costs", costs.COLUMNS, figures, [cost.name for cost in costs.COSTS])
    rows = MANUAL.update("speed", speed.COLUMNS, speeds, [case.name for case in CASES])
    headlines = {case.name for case in CASES if case.target > NEVER_SLOWER}
    if any(row[0] in headlines for row in speeds):
        chart.draw([row for row in rows if row[0] in headlines], CHART)


def search_for_losses(options: argparse.Namespace) -> None:
    speed.warm_up()
    print(describe_machine())
    seed, folder = options.search, options.matrices or SHARED_MATRICES
    results = runner.search(seed, folder, options.only or [""], options.repeats or 5)
    print()
    for figure in (figures := runner.summarize(seed, results)):
        print(line(figure.row()))
    if options.write:
        MANUAL.write_figures("search", figures)
        MANUAL.format()
    if differing := [str(each) for each in results if each.difference]:
        raise SystemExit("\n".join(["Routed and stock differ:", *differing]))


def main() -> None:
    options = parse()
    if options.fit:
        fit.fit(options.only or ["direct", "multigrid"], options.write)
        return
    if options.search is not None:
        search_for_losses(options)
        return

    def is_chosen(name: str, is_quick: bool) -> bool:
        is_named = any(text.lower() in name.lower() for text in options.only or [""])
        return is_named and (is_quick or not options.quick)

    cases = [case for case in CASES if is_chosen(case.name, case.is_quick)]
    chosen_costs = [cost for cost in costs.COSTS if is_chosen(cost.name, cost.is_quick)]
    wants_gpu, wants_sweep = is_chosen(handles.NAME, False), is_chosen(sweep.NAME, False)
    meshes = [
        each for each in multigrid.MESHES if is_chosen(f"{multigrid.NAME}: {each.name}", False)
    ]
    wants_limits = is_chosen(f"{multigrid.NAME}: limits", False)
    wants_torch = is_chosen(pytorch.NAME, False) and not options.matrices
    if options.matrices:
        cases = [case for case in from_files(options.matrices) if is_chosen(case.name, True)]
        chosen_costs, meshes, wants_gpu, wants_sweep, wants_limits = [], [], False, False, False
    if not any([cases, chosen_costs, meshes, wants_limits, wants_gpu, wants_sweep, wants_torch]):
        names = [case.name for case in CASES] + [cost.name for cost in costs.COSTS]
        names += [multigrid.NAME, sweep.NAME, pytorch.NAME, handles.NAME]
        raise SystemExit("\n  ".join(["Nothing matches. There are:", *names]))

    def shown(row: Row) -> Row:
        print(line([row[0].ljust(52), *row[1:]]), flush=True)
        return row

    speed.warm_up()
    print(machine := describe_machine())
    repeats = options.repeats or (3 if options.quick else 5)
    if cases:
        print()
        shown(speed.COLUMNS)
    # Each row is written at once, so a run that is cut short keeps what it measured.
    for case in cases:
        row = shown(speed.measure(case, repeats))
        if options.write:
            publish(machine, [row], [])
    if meshes:
        print()
        shown(multigrid.COLUMNS)
    for mesh in meshes:
        row = shown(multigrid.measure(mesh, repeats))
        if options.write:
            MANUAL.update(
                "meshes", multigrid.COLUMNS, [row], [each.name for each in multigrid.MESHES]
            )
    if wants_limits:
        print()
        for figure in (figures := multigrid.figures(min(repeats, 3))):
            shown(figure.row())
        if options.write:
            MANUAL.write_figures("limits", figures)
    if chosen_costs:
        print()
        shown(costs.COLUMNS)
    for cost in chosen_costs:
        row = shown(cost.row())
        if options.write:
            publish(machine, [], [row])
    if wants_sweep:
        print(f"\n{sweep.NAME}")
        for figure in (figures := sweep.measure()):
            shown(figure.row())
        if options.write:
            MANUAL.write_figures("sweep", figures)
    if wants_torch:
        print(f"\n{pytorch.NAME}")
        for figure in (figures := pytorch.measure()):
            shown(figure.row())
        if options.write and figures:
            MANUAL.write_figures("pytorch", figures)
    if wants_gpu:
        print(f"\n{handles.compare_handles()}")
    if options.write:
        MANUAL.format()


if __name__ == "__main__":
    main()
