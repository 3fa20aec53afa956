"""A kernel in a script: its options, and its features as marginviz has them."""

from collections.abc import Callable

from marginviz.io.script.snippets import bracketed, comment, is_plain
from marginviz.learn.errors import InputError
from marginviz.learn.prepared_problem import PreparedProblem

_MULTIPLIED_OUT = "# The kernel (γ·x·z + 1)^degree, multiplied out: a feature for each monomial."
_MONOMIALS_OF_TWO = [
    "from math import comb",
    "",
    "u, v = np.sqrt(gamma) * Z.T",
    "Z = np.column_stack([",
    "    np.sqrt(comb(degree, k) * comb(k, j)) * u ** (k - j) * v**j",
    "    for k in range(degree + 1)",
    "    for j in range(k + 1)",
    "])",
]
_MONOMIALS = [
    "from itertools import combinations_with_replacement",
    "from math import factorial, prod",
    "",
    "factors = np.column_stack([np.ones(len(Z)), np.sqrt(gamma) * Z])",
    "monomials = combinations_with_replacement(range(factors.shape[1]), degree)",
    "Z = np.column_stack([",
    "    np.sqrt(factorial(degree) / prod(map(factorial, np.bincount(chosen))))",
    "    * factors[:, chosen].prod(axis=1)",
    "    for chosen in sorted(monomials, key=np.count_nonzero)",
    "])",
]
_BUMPS_AT_ONCE = "K = np.exp(-gamma * ((Z[:, None] - Z[centres]) ** 2).sum(axis=2))"
#: With many features, all the differences together would not fit in memory.
_BUMPS = "K = np.exp(-gamma * np.array([((Z - Z[k]) ** 2).sum(axis=1) for k in centres]).T)"
_CHOLESKY = "Z = np.linalg.solve(np.linalg.cholesky(K[centres]), K.T).T"


def kernel_lines(setup: PreparedProblem, *, features: bool) -> list[str]:
    """The features are in marginviz's order, so that w agrees too."""
    model = setup.model
    if model.kernel not in _FEATURES:
        raise InputError(f"The {model.kernel} kernel has no script. Export the points instead.")
    options = [f"{name} = {value!r}" for name, value in model.options_of(model.kernel_type).items()]
    return options + (_FEATURES[model.kernel](setup) if features else [])


def _monomials(setup: PreparedProblem) -> list[str]:
    return [_MULTIPLIED_OUT, *(_MONOMIALS_OF_TWO if setup.dataset.X.shape[1] == 2 else _MONOMIALS)]


def _bumps(setup: PreparedProblem) -> list[str]:
    points = setup.scaling.apply(setup.dataset.X).tolist()
    row_of = {tuple(point): k for k, point in enumerate(points)}
    rows = (str(row_of[tuple(centre)]) for centre in setup.features.kernel.centres.tolist())
    note = comment(
        "The kernel exp(−γ‖x − z‖²) as features: a Cholesky factor of its matrix.",
        "The bumps at these rows span all the others.",
    )
    bumps = _BUMPS_AT_ONCE if is_plain(setup) else _BUMPS
    return [*note, *bracketed("centres = [", rows, "]"), bumps, _CHOLESKY]


_FEATURES: dict[str, Callable[[PreparedProblem], list[str]]] = {
    "linear": lambda _: [],
    "poly": _monomials,
    "rbf": _bumps,
}
