"""The API, the command line and the window give the same figures, over the registries."""

import itertools
import json

import numpy as np
import pytest

import marginviz
from marginviz.cli import main
from marginviz.io.scene_file import load_scene
from marginviz.learn.model_spec import OPTIONS
from marginviz.scene.fitter import THE_END
from tests.oracles import clouds
from tests.scenes import blobs

X, Y = clouds(0, count=16)
CHOICES = {name: list(option.choices) for name, option in OPTIONS.items() if option.choices}


def grid(solver):
    """Every loss with every kernel, while the other choices go round in turn."""
    if solver == "smo":  # It takes the SVM alone.
        for kernel, scale, convention in itertools.product(
            *(CHOICES[name] for name in ("kernel", "scale", "convention"))
        ):
            rest = {"kernel": kernel, "scale": scale, "convention": convention}
            yield {"solver": solver, "C": 3, "steps": 25, **rest}
        return
    others = [name for name in CHOICES if name not in ("solver", "loss", "kernel")]
    turns = itertools.cycle(itertools.product(*(CHOICES[name] for name in others)))
    for loss, kernel in itertools.product(CHOICES["loss"], CHOICES["kernel"]):
        rest = dict(zip(others, next(turns), strict=True))
        yield {"solver": solver, "loss": loss, "kernel": kernel, "C": 3, "steps": 25, **rest}


@pytest.mark.parametrize("solver", CHOICES["solver"])
def test_all_three_agree(solver, user, tmp_path, capsys):
    table, saved = tmp_path / "points.csv", tmp_path / "points.marginviz"
    np.savetxt(table, np.column_stack([X, Y]), delimiter=",", header="u,v,class", comments="")
    compared = 0
    for options in grid(solver):
        flags = [str(table), *(f"--{name}={value}" for name, value in options.items())]
        try:
            fit = marginviz.fit(X, Y, **options)
        except ValueError:
            assert main(["fit", *flags]) == 2, options
            continue
        capsys.readouterr()
        assert main(["fit", *flags, "--json"]) == main(["render", *flags, "-o", str(saved)]) == 0
        printed = json.loads(capsys.readouterr().out)
        user.workspace.player.pause()
        user.workspace.document.edit(load_scene(saved), "open")
        user.workspace.live.seek(THE_END)
        user.settle()
        while (run := user.workspace.state.run) and not run.at_end:
            user.workspace.live.seek(THE_END)
            user.settle()
        shown = user.fit
        figures = [*fit.w, fit.b, fit.objective]
        assert [*printed["w"], printed["b"], printed["objective"]] == figures, options
        assert [*shown.w, shown.b, shown.objective] == figures, options
        assert fit.status == printed["status"] == shown.status, options
        assert fit.support.tolist() == printed["support"] == np.flatnonzero(shown.support).tolist()
        assert fit.message == printed["message"] == user.status, options
        compared += 1
    assert compared >= 16


@pytest.mark.parametrize("scheme", CHOICES["multiclass"])
def test_all_three_agree_on_weighted_classes_and_many_features(scheme, user, tmp_path, capsys):
    points, labels = blobs(0, classes=3, features=4)
    weights, table = np.arange(len(labels)) % 3 + 1, tmp_path / "points.csv"
    rows, saved = np.column_stack([points, weights, labels]), tmp_path / "points.marginviz"
    np.savetxt(table, rows, delimiter=",", header="p,q,r,s,count,class", comments="")
    options = {"multiclass": scheme, "scale": "standard", "class_weight": "balanced"}
    fit = marginviz.fit(points, labels, sample_weight=weights, **options)
    flags = [str(table), "--features=all", "--classes=all", "--weight=count"]
    flags += [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    assert main(["fit", *flags, "--json"]) == main(["render", *flags, "-o", str(saved)]) == 0
    printed = json.loads(capsys.readouterr().out)
    user.workspace.document.edit(load_scene(saved), "open")
    assert fit.w.tolist() == printed["w"] == user.fit.coefficients[:, :-1].tolist()
    assert fit.objective == printed["objective"] == user.fit.objective
    assert fit.message == printed["message"] == user.status


def test_the_perceptron_is_measured_by_its_own_loss(capsys):
    assert main(["fit", "and", "--solver", "perceptron", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["objective"], printed["support"], printed["errors"]) == (0, [], 0)
