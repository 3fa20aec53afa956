"""A kernel or a solver that is added as docs/architecture.md says works wherever the others do."""

import json
from dataclasses import dataclass

import numpy as np
import pytest

import marginviz
from marginviz.cli import main
from marginviz.learn.kernels import KERNELS, Kernel, KernelFeatures
from marginviz.learn.solvers.iterative.base import Iterate, IterativeSolver
from marginviz.learn.solvers.registry import SOLVERS
from tests.oracles import clouds


@dataclass(frozen=True, eq=False)
class Saturating(Kernel):
    """φ(x) = tanh(γ·x)."""

    gamma: float
    name = title = description = "saturating"
    options = ("gamma",)

    @classmethod
    def features(cls, Z, **options):
        kernel = cls(np.empty((0, Z.shape[1])), **options)
        return KernelFeatures(kernel, kernel.terms(Z))

    @classmethod
    def describe(cls, **options):
        return cls.name

    def terms(self, Z):
        return np.tanh(self.gamma * Z)


class SignDescent(IterativeSolver):
    name = title = description = schedule = "sign"
    options = ("steps",)

    def iterates(self, start):
        current = start
        while True:
            theta = current.theta
            direction = np.sign(self.problem.gradient(theta, self.problem.margins(theta)))
            yield (
                current := Iterate(current.step + 1, theta - direction / 8, 1 / 8, direction, theta)
            )


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    monkeypatch.setitem(KERNELS, Saturating.name, Saturating)
    monkeypatch.setitem(SOLVERS, SignDescent.name, SignDescent)


def test_the_kernel_fits_its_features():
    X, y = clouds(0)
    fit, by_hand = (
        marginviz.fit(X, y, kernel="saturating", gamma=0.3),
        marginviz.fit(np.tanh(0.3 * X), y),
    )
    assert fit.decision_function(X) == pytest.approx(by_hand.decision_function(np.tanh(0.3 * X)))


def test_the_solver_takes_its_steps():
    fit = marginviz.fit([[-1], [1]], [0, 1], C=100, solver="sign", steps=3)
    assert (fit.w.tolist(), fit.status) == ([3 / 8], "step_limit")


@pytest.mark.parametrize("flags", ["--kernel saturating --gamma 0.2", "--solver sign --steps 5"])
def test_flags_scene_files_and_pictures_follow(flags, qapp, tmp_path, capsys):
    scene, flags = str(tmp_path / "a.marginviz"), flags.split()
    for output in (scene, str(tmp_path / "a.png")):
        assert main(["render", "iris", *flags, "-o", output]) == 0
    assert main(["fit", "iris", *flags, "--json"]) == main(["fit", scene, "--json"]) == 0
    direct, saved = map(json.loads, capsys.readouterr().out.splitlines())
    assert direct == saved
    assert main(["render", scene, "-o", str(tmp_path / "a.py")]) == 2
    assert "has no script" in capsys.readouterr().err
