"""The test set in a script: the fit's scores for rows that it never saw, and its errors there."""

from marginviz.io.script.kernels import kernel_lines
from marginviz.io.script.schemes import scheme_code
from marginviz.io.script.snippets import indented
from marginviz.learn.evaluation import Evaluation
from marginviz.learn.result import Result
from marginviz.scene.scene import Scene

_BUMPS = [
    "bumps = np.array([((Z - centre) ** 2).sum(axis=1) for centre in {}])",
    "Z = np.linalg.solve(np.linalg.cholesky(K[centres]), np.exp(-gamma * bumps)).T",
]


def has_test_rows(scene: Scene, result: Result) -> bool:
    """A descent's step from before an edit may be of other classes than today's."""
    is_current = result.dataset.class_names == scene.dataset.class_names
    return bool(scene.source.holdout and len(scene.dataset.test) and is_current)


def judging_test_rows(scene: Scene, result: Result, *, by_svc: bool) -> list[str]:
    """It follows `test_points`, and the lines that leave w and b in the data's units."""
    if result.dataset.is_binary:
        wrong = [f"return y * {'(f - threshold)' if scene.threshold else 'f'} <= 0"]
    else:
        wrong = [*scheme_code(result.model).deciding, "return standings.argmax(axis=1) != y"]
    judged = Evaluation.of(result.classifier, scene.dataset.test, scene.threshold)
    edited = scene.source.test_rows_note
    return [
        "",
        "def mistakes(X, y):",
        *indented([*_scores(result, by_svc), *wrong]),
        "",
        "",
        "test_wrong = mistakes(test_points[:, :-1], test_points[:, -1])",
        *[f"# {edited}, so this is no longer a fair estimate."] * bool(edited),
        f'print("test errors =", np.count_nonzero(test_wrong))  # {judged.errors}',
        f'print("test error =", test_wrong.mean())  # {judged.error_rate:.6g}',
    ]


def _scores(result: Result, by_svc: bool) -> list[str]:
    model, is_binary = result.model, result.dataset.is_binary
    linear = "f = {} @ w + b" if is_binary else "f = {} @ w.T + b"
    if model.is_linear:
        return [linear.format("X")]
    scaled = "{}" if model.scale == "none" else "({} - shift) / unit"
    lines = [f"Z = {scaled.format('X')}"]
    if by_svc:
        by_models = "np.column_stack([each.decision_function(Z) for each in model])"
        return [*lines, f"f = {'model.decision_function(Z)' if is_binary else by_models}"]
    if model.kernel == "rbf":
        centres = scaled.format("points[centres, : X.shape[1]]")
        lines += [_BUMPS[0].format(centres), _BUMPS[1]]
    else:
        lines += kernel_lines(result.setup, features=True)
    return [*lines, linear.format("Z")]
