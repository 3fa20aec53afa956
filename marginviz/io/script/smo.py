"""SMO in a few lines of NumPy, up to the step on show."""

from marginviz.io.script.snippets import (
    SolverCode,
    comment,
    indented,
    is_weighted,
    listed,
    literal,
)
from marginviz.learn.arrays import Floats
from marginviz.learn.objective.dual import ceiling
from marginviz.learn.prepared_problem import PreparedProblem
from marginviz.learn.solvers.iterative.base import Iterate
from marginviz.learn.solvers.iterative.smo import TIE
from marginviz.scene.fit_state import DescentPosition

_EACH_STEP = [
    "w = (alpha * y) @ Z",
    "e = y - Z @ w  # the b that would put each point on its margin line",
    "can_grow, can_shrink = alpha < (1 - 1e-12) * box, alpha > 1e-12 * alpha.max()",
    "rising = np.where(np.where(y > 0, can_grow, can_shrink), e, -np.inf)",
    "falling = np.where(np.where(y > 0, can_shrink, can_grow), e, np.inf)",
    "b = (rising.max() + falling.min()) / 2",
    "if step == steps:",
    "    break",
    "# The most violating pair. Of points that tie, the first counts.",
    f"tie = {TIE} * (rising.max() - falling.min())",
    "i = np.argmax(rising >= rising.max() - tie)",
    "j = np.argmax(falling <= falling.min() + tie)",
    "distance = np.sum((Z[i] - Z[j]) ** 2)",
    "t = min(",
    "    (e[i] - e[j]) / distance if distance else np.inf,",
    "    box[i] - alpha[i] if y[i] > 0 else alpha[i],",
    "    alpha[j] if y[j] > 0 else box[j] - alpha[j],",
    ")",
    "alpha[i] += y[i] * t",
    "alpha[j] -= y[j] * t",
]


def for_smo(run: DescentPosition) -> list[SolverCode]:
    """A method for each problem."""
    segment, shown = run.snapshot
    is_edited, parts = segment.start > 0, shown.parts or [shown]
    settings = [_settings(part, is_edited) for part in parts]
    why = "The run is taken up at its last step, because the scene was edited on the way."
    lines = comment(why * is_edited)
    if not shown.parts:
        lines += [f"{name} = {value}" for name, value in settings.pop().items()]
    lines += [
        f"box = {_box(segment.setup)}  # the most that each alpha can be",
        "alpha = np.array(start)" if is_edited else "alpha = np.zeros(len(y))",
        "for step in range(steps + 1):",
        *indented(_EACH_STEP),
    ]
    return [SolverCode(lines, name="smo", arguments=each) for each in settings or [{}]]


def _settings(shown: Iterate, is_edited: bool) -> dict[str, str]:
    if not is_edited:
        return {"steps": str(shown.step)}
    steps = int(shown.pair is not None)
    return {"steps": str(steps), "start": listed(map(literal, _alpha_before(shown)))}


def _alpha_before(shown: Iterate) -> Floats:
    assert shown.alpha is not None
    alpha = shown.alpha.copy()
    if shown.pair:
        alpha[list(shown.pair.rows)] = shown.pair.alphas
    return alpha


def _box(setup: PreparedProblem) -> str:
    """In terms of the script's C or lam."""
    problem, model = setup.problem, setup.model
    if problem.is_hard:
        return "np.full(len(y), np.inf)"
    weights = "sample_weight" if is_weighted(setup) else "np.ones(len(y))"
    if model.form != "lambda":
        return f"{ceiling(problem) / problem.loss_weight:g} * C * {weights}"
    return f"{ceiling(problem) * problem.lam:g} / lam * {weights}"
