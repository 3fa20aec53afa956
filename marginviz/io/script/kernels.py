"""The lines that turn Z into a kernel's features, and the fit that needs none: SVC's."""

from marginviz.io.script.source import Method, bracketed, comment
from marginviz.learn.kernels import Gaussian, Polynomial
from marginviz.learn.result import Result
from marginviz.learn.solvers.solution import Status
from marginviz.learn.training_setup import TrainingSetup

#: Past this C × k(x, x), libsvm takes minutes or stops short.
_STIFFEST = 3e4

_MONOMIALS = [
    "# The kernel (γ·x·z + 1)^degree, multiplied out: a feature for each monomial.",
    "from math import comb",
    "",
    "u, v = np.sqrt(gamma) * Z.T",
    "Z = np.column_stack([",
    "    np.sqrt(comb(degree, k) * comb(k, j)) * u ** (k - j) * v**j",
    "    for k in range(degree + 1)",
    "    for j in range(k + 1)",
    "])",
]
_CHOLESKY = [
    "K = np.exp(-gamma * ((Z[:, None] - Z[centres]) ** 2).sum(axis=2))",
    "Z = np.linalg.solve(np.linalg.cholesky(K[centres]), K.T).T",
]


def kernel_settings(setup: TrainingSetup) -> list[str]:
    options = setup.model.options_of(setup.model.kernel_type)
    return [f"{name} = {value!r}" for name, value in options.items()]


def feature_lines(setup: TrainingSetup) -> list[str]:
    """The same features as marginviz has, so that w and every step agree too."""
    kernel = setup.features.kernel
    if not isinstance(kernel, Gaussian):
        return _MONOMIALS
    row_of = {
        tuple(point): k for k, point in enumerate(setup.scaling.apply(setup.dataset.X).tolist())
    }
    rows = (str(row_of[tuple(centre)]) for centre in kernel.centres.tolist())
    note = comment(
        "The kernel exp(−γ‖x − z‖²) as features: a Cholesky factor of its matrix.",
        "The bumps at these rows span all the others.",
    )
    return [*note, *bracketed("centres = [", rows, "]"), *_CHOLESKY]


def by_kernel_svc(result: Result) -> Method | None:
    """For the soft SVM with a free bias, if it is within libsvm's reach."""
    model, problem = result.model, result.problem
    usual = result.alpha_builds_w and not (model.hard or problem.penalised_bias)
    solved = result.status is Status.OPTIMAL and result.steps is None and result.has_line
    if not (usual and solved) or model.C * problem.point_sizes.mean() > _STIFFEST:
        return None
    shape = ", degree=degree, coef0=1" if model.kernel == Polynomial.name else ""
    lines = [
        *(["C = 1 / lam"] if model.form != "C" else []),
        "# scikit-learn minimises ½‖w‖² + C·Σ loss, so its C is half of ours.",
        f'model = SVC(C=C / 2, kernel="{model.kernel}", gamma=gamma{shape}, tol=1e-8).fit(Z, y)',
        "b, f = model.intercept_.item(), model.decision_function(Z)",
    ]
    return Method(lines, "scikit-learn", ["from sklearn.svm import SVC"])
