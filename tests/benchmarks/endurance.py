"""A long run of random use in one window, and then many starts and quits.

Run it with: python -m tests.benchmarks.endurance [--actions N] [--seed S] [--starts N]

It exits with 1 on any fault. Stalls and memory are only reported. A seed fixes the user's throws,
but not how far a background fit has got, so two runs can part ways. Memory is read from Linux.
"""

import argparse
import faulthandler
import os
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

from marginviz.gui.app.application import application, window_first
from marginviz.gui.app.window import MainWindow
from marginviz.gui.launch import share_one_heap
from marginviz.scene.scene import opening_scene
from tests.benchmarks.gauges import Faults, Footprint, Pulse, Waiter
from tests.benchmarks.quitting import start_and_quit
from tests.gui.random_use import checks
from tests.gui.random_use.commands import all_actions, name_of
from tests.gui.random_use.random_user import RandomUser
from tests.gui.user import User

CHECK_EVERY, FOOTPRINTS = 20, 10
#: One action that takes this many seconds is a hang. Every thread's stack is printed.
HANG = 120


class Run:
    def __init__(self, seed, folder):
        self.count, self.someone = 0, None
        self.faults, self.pulse = Faults(self.where), Pulse(self.where)
        self.window = window = MainWindow(opening_scene())
        window.resize(1366, 768)
        window.show()
        self.user = User(window, Waiter())
        self.user.refocus()
        self.someone = RandomUser(self.user, seed, folder)
        self.first, self.comparisons, self.used = self.user.scene, 0, Counter()
        window.menus.lessons.aboutToShow.emit()
        self.actions = all_actions(window)
        for action in self.actions:
            action.triggered.connect(lambda *_, action=action: self.used.update([action]))

    def where(self):
        return self.count, self.someone.doing if self.someone else "starting"

    def use(self, actions):
        print(Footprint.HEADING)
        for self.count in range(1, actions + 1):
            faulthandler.dump_traceback_later(HANG, exit=True)
            with self.faults.noted(), self.pulse.taken():
                self.someone.act()
            if self.count % CHECK_EVERY == 0:
                self.compare()
            if self.count % max(1, actions // FOOTPRINTS) == 0:
                print(Footprint.of(self.window).row(f"{self.count:,}"), flush=True)

    def compare(self):
        with self.faults.noted():
            with self.pulse.taken():
                checks.come_to_rest(self.user)
            self.comparisons += 1
            checks.check_pictures(self.user)

    def undo(self):
        """Returns the number of steps, or None if they did not lead back to the start."""
        faulthandler.dump_traceback_later(10 * HANG, exit=True)
        self.someone.doing = "undoing everything"
        with self.faults.noted():
            steps = checks.undo_everything(self.user)
            checks.come_to_rest(self.user)
            checks.check_pictures(self.user)
            checks.check_back_at(self.user, self.first)
            return steps
        return None

    def end(self):
        self.someone.doing = "closing"
        self.window.hide()
        self.window.stop(discard=True)
        faulthandler.cancel_dump_traceback_later()


def report_stalls(stalls):
    """`stalls` holds the longest gap between two turns of the event loop in each action."""
    middle, high, highest = 1e3 * np.percentile([*stalls.values()], [50, 99, 100])
    over = {limit: sum(gap > limit for gap in stalls.values()) for limit in (0.1, 0.25, 1)}
    print(
        f"\nLongest stall in an action: median {middle:.0f} ms, 99th percentile {high:.0f} ms, "
        f"worst {highest:.0f} ms. "
        + ", ".join(f"{count:,} over {limit:g} s" for limit, count in over.items())
        + ".\n\n| Worst stall | Action | Number |\n|--:|---|--:|"
    )
    worst = {}
    for (count, doing), gap in sorted(stalls.items(), key=lambda item: -item[1]):
        worst.setdefault(doing, f"| {1e3 * gap:,.0f} ms | {doing} | {count:,} |")
    print(*list(worst.values())[:15], sep="\n")


def use_at_random(actions, seed, folder):
    """Returns whether all went well."""
    began, run = time.monotonic(), Run(seed, folder)
    run.use(actions)
    minutes, steps = (time.monotonic() - began) / 60, run.undo()
    run.end()
    report_stalls(run.pulse.stalls)
    unused = [name_of(action) for action in run.actions if action not in run.used]
    print(f"\n{actions:,} actions from seed {seed}, in {minutes:.1f} minutes.")
    print(f"Commands used: {len(run.used)} of {len(run.actions)}.", *unused, sep="\n  not: ")
    print(f"Pictures at rest compared with a fresh fit: {run.comparisons:,}.")
    print("Undo failed." if steps is None else f"Undo led back to the start in {steps:,} steps.")
    print(run.faults.summary())
    return not run.faults.counts


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--actions", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--starts", type=int, default=50)
    options, well = parser.parse_args(), True
    faulthandler.enable()
    share_one_heap()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        os.environ.update(XDG_CONFIG_HOME=f"{name}/config", XDG_DATA_HOME=f"{name}/data")
        if options.actions:
            application()
            with window_first():
                well = use_at_random(options.actions, options.seed, folder / "files")
        if options.starts:
            well &= start_and_quit(options.starts, options.seed, folder / "starts")
    return 0 if well else 1


if __name__ == "__main__":
    sys.exit(main())
