"""Time and memory of loading tables, beside pandas. Needs Linux or macOS.

Each load runs in a fresh process, after its imports, and the quickest of three counts. Memory is
how far the process's peak rose during the load. The stall is the longest that another thread had to
wait for the GIL. The preview is the start of the file in a fresh process, imports of pyarrow and
the detectors included.
"""

import multiprocessing
import resource
import sys
import tempfile
import threading
import time
from collections import namedtuple
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from tests.benchmarks.measuring import heading, milliseconds, row

ROWS, WIDE_ROWS, PIXELS = 1_000_000, 60_000, 784
REPEATS = 3
WARM_UP_ROWS = 100

Run = namedtuple("Run", "seconds processor megabytes stall rows")


def plain(k, x, y, label):
    return f"{x:.6f},{y:.6f},{label}\n"


def european(k, x, y, label):
    return f"{x:.6f};{y:.6f};{label}\r\n".replace(".", ",")


def gaps(k, x, y, label):
    return f"n/a,{y:.6f},{label}\n" if k % 100 == 50 else plain(k, x, y, label)


def named(k, x, y, label):
    return f"case-{k},{plain(k, x, y, label)}"


def with_text(k, x, y, label):
    return f'Town {k * 7 % 500},"Grade {k % 7}, mixed",{plain(k, x, y, label)}'


def pixels(k, x, y, label):
    rng = np.random.default_rng(k)
    shades = rng.integers(256, size=PIXELS) * (rng.random(PIXELS) < 0.2)
    return f"{k % 10},{','.join(map(str, shades.tolist()))}\n"


#: For each kind of file: its header, how it writes a row, and what pandas must be told.
KINDS = {
    "plain": ("x,y,class\n", plain, {}),
    "decimal commas": ("x;y;class\r\n", european, {"sep": ";", "decimal": ","}),
    "1% n/a": ("x,y,class\n", gaps, {}),
    "text columns": ("town,grade,x,y,class\n", with_text, {}),
    "a name per row": ("name,x,y,class\n", named, {}),
    "785 columns": (f"label,{','.join(f'p{k}' for k in range(PIXELS))}\n", pixels, {}),
}


def write(path, kind, rows):
    header, line, _ = KINDS[kind]
    points = np.random.default_rng(0).normal(size=(rows, 2))
    with path.open("w", newline="") as file:
        file.write(header)
        file.writelines(line(k, x, y, "yes" if x > y else "no") for k, (x, y) in enumerate(points))


def marginviz_rows(path, kind):
    from marginviz.data.readers import read_table

    return len(read_table(path))


def pandas_rows(path, kind):
    import pandas

    return len(pandas.read_csv(path, **KINDS[kind][2]))


def peak_megabytes():
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / (2**20 if sys.platform == "darwin" else 2**10)


def measure(load, warm_up, path, kind):
    """One load, on a thread as in the window."""
    load(warm_up, kind)
    rows = []
    worker = threading.Thread(target=lambda: rows.append(load(path, kind)))
    memory, stall = peak_megabytes(), 0.0
    start = last = time.perf_counter()
    processor = time.process_time()
    worker.start()
    while worker.is_alive():
        worker.join(0.005)
        now = time.perf_counter()
        stall, last = max(stall, now - last), now
    processor = time.process_time() - processor
    return Run(last - start, processor, peak_megabytes() - memory, stall, rows[0])


def preview_seconds(path):
    from marginviz.data.readers import read_table

    start = time.perf_counter()
    read_table(path, start_only=True)
    return time.perf_counter() - start


def in_fresh_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    heading("File", "Rows", "Ours", "pandas", "Time, CPU, memory", "Stall", "Preview")
    with tempfile.TemporaryDirectory() as folder:
        warm_up, path = Path(folder, "small.csv"), Path(folder, "large.csv")
        for kind in KINDS:
            size = WIDE_ROWS if kind == "785 columns" else ROWS
            write(warm_up, kind, WARM_UP_ROWS)
            # A child inherits its parent's peak, so the parent stays small.
            in_fresh_process(write, path, kind, size)
            # By turns, so that neither alone runs while the new file is being written out.
            loads = (marginviz_rows, pandas_rows) * REPEATS
            runs = [in_fresh_process(measure, load, warm_up, path, kind) for load in loads]
            ours, theirs = min(runs[::2]), min(runs[1::2])
            assert ours.rows == theirs.rows == size
            row(
                kind,
                f"{size:,}",
                *(f"{run.seconds:.2f} s, {run.megabytes:.0f} MB" for run in (ours, theirs)),
                ", ".join(f"{a / b:.1f}×" for a, b in zip(ours[:3], theirs[:3], strict=True)),
                milliseconds(ours.stall),
                f"{in_fresh_process(preview_seconds, path):.2f} s",
            )
