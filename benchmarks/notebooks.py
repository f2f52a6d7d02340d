"""The time and peak memory of each notebook, run in a fresh kernel.

The figures are the kernel's, with any processes that it starts, sampled ten times a
second. Run it on an idle machine: the target is on the clock's time.

    python benchmarks/notebooks.py [NOTEBOOK ...]
"""

import argparse
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import nbformat
import psutil
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError

FOLDER = Path(__file__).resolve().parents[1] / "notebooks"
MOST_SECONDS, MOST_GB = 60, 2


def measure(path: Path) -> tuple[float, float, float]:
    """Run a notebook, and return its seconds, CPU seconds and peak gigabytes."""
    client = NotebookClient(
        nbformat.read(path, as_version=4),
        timeout=10 * MOST_SECONDS,
        resources={"metadata": {"path": str(path.parent)}},
    )
    cpu, peak, start = {}, 0, time.perf_counter()
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(client.execute)
        while wait([run], timeout=0.1).not_done:
            memory = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):  # it may have just ended
                    cpu[process.pid] = sum(process.cpu_times()[:2])
                    memory += process.memory_info().rss
            peak = max(peak, memory)
        run.result()
    return time.perf_counter() - start, sum(cpu.values()), peak / 1e9


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("notebooks", nargs="*", type=Path, help="by default, all")
    paths = parser.parse_args().notebooks or sorted(FOLDER.glob("*.ipynb"))
    if missing := [path for path in paths if not path.is_file()]:
        parser.error(f"no such notebook: {missing[0]}")

    print(
        f"Targets: {MOST_SECONDS} s and {MOST_GB} GB, on {psutil.cpu_count()} cores here"
    )
    print(f"{'Notebook':34} {'Time':>7} {'CPU':>7} {'Memory':>8}")
    met = []
    for path in paths:
        try:
            seconds, cpu, gigabytes = measure(path)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            met.append(False)
            print(f"{path.stem:34} failed: {str(error).strip().splitlines()[-1]}")
            continue
        met.append(seconds <= MOST_SECONDS and gigabytes < MOST_GB)
        figures = f"{seconds:5.0f} s {cpu:5.0f} s {gigabytes:5.2f} GB"
        print(f"{path.stem:34} {figures}{'' if met[-1] else '  missed'}", flush=True)
    return all(met)


if __name__ == "__main__":
    sys.exit(0 if main() else "A target was missed.")
