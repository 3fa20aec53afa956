"""Several classes in a script: the problems that a scheme poses, and who then wins."""

from collections.abc import Sequence
from typing import NamedTuple

from marginviz.io.script.snippets import SolverCode, indented
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOGISTIC
from marginviz.learn.schemes import Joint, OneVsOne, OneVsRest


class SchemeCode(NamedTuple):
    """`posing` comes before the fit. The others follow from the scores f, a column a row of w."""

    posing: list[str]
    margins: str
    #: They set `standings`, with a column for each class, of which the largest wins.
    deciding: list[str]


_PROBLEMS = [
    "Y = sides[:, labels]  # each point's y, in each problem",
    "problems = [(Z[y != 0], y[y != 0]) for y in Y]",
]
_SEPARATE_MARGINS = "m = (Y * f.T)[Y != 0]  # those of all the problems"
_LARGEST_WINS = ["standings = f  # The largest score wins."]
_ONE_VS_REST = [
    "# One against the rest: in problem k, class k has y = +1, and the others −1.",
    "sides = 2 * np.eye(len(classes)) - 1",
    *_PROBLEMS,
]
_ONE_VS_ONE = [
    "# One against one: the later class of a pair has y = +1, and the earlier −1.",
    "# The other classes have 0, and take no part.",
    "pairs = [(i, j) for i in range(len(classes)) for j in range(i + 1, len(classes))]",
    "sides = np.zeros((len(pairs), len(classes)))",
    "for side, (i, j) in zip(sides, pairs):",
    "    side[i], side[j] = -1, 1",
    *_PROBLEMS,
]
_VOTING = [
    "# Most votes win, and then the largest summed score.",
    "votes = np.zeros((len(f), len(classes)))",
    "for (i, j), score in zip(pairs, f.T):",
    "    votes[:, i] += score <= 0",
    "    votes[:, j] += score > 0",
    "standings = np.where(votes == votes.max(axis=1, keepdims=True), f @ sides, -np.inf)",
]
_LEADS = [
    "",
    "def margins(f, labels):",
    '    """Each point\'s lead m over the other classes, and ∂m/∂f. f has a row a class."""',
    "    own = np.eye(len(f))[:, labels]",
    "    rivals = np.where(own, -np.inf, f - f[labels, np.arange(len(labels))])",
    "    best = rivals.max(axis=0)",
]
_SOFTMAX = [
    "    # The logistic loss of this m is the softmax's.",
    "    m = -(best + np.log(np.exp(rivals - best).sum(axis=0)))",
    "    return m, own - np.exp(rivals + m)",
    "",
]
_BEST_RIVAL = ["    return -best, own - np.eye(len(f))[:, rivals.argmax(axis=0)]", ""]

COUNTING_ERRORS = [
    "predicted = standings.argmax(axis=1)  # Of classes that tie, the first.",
    "wrong = predicted != labels",
]


def scheme_code(model: ModelSpec) -> SchemeCode:
    leads = _LEADS + (_SOFTMAX if model.loss_function is LOGISTIC else _BEST_RIVAL)
    return {
        OneVsRest.name: SchemeCode(_ONE_VS_REST, _SEPARATE_MARGINS, _LARGEST_WINS),
        OneVsOne.name: SchemeCode(_ONE_VS_ONE, _SEPARATE_MARGINS, _VOTING),
        Joint.name: SchemeCode(leads, "m, _ = margins(f.T, labels)", _LARGEST_WINS),
    }[model.multiclass]


def for_each_problem(methods: Sequence[SolverCode], results: Sequence[str]) -> SolverCode:
    """The binary code as functions, whose `results` are gathered into an array each.

    One method stands for itself: there are two classes, or they are fitted jointly.
    """
    if len(methods) == 1:
        return methods[0]
    functions, names, lines = {each.name: each for each in methods}, ", ".join(results), [""]
    for name, method in functions.items():
        body = [*method.lines, *[f"return {names}"] * bool(results)]
        lines += [
            f"def {name}({', '.join(['Z', 'y', *method.arguments])}):",
            *indented(body),
            "",
            "",
        ]
    if len(functions) == 1 and not methods[0].arguments:
        lines.append(f"fits = [{methods[0].name}(*problem) for problem in problems]")
    else:
        calls = (_call(method, f"*problems[{k}]") for k, method in enumerate(methods))
        lines += ["fits = [", *indented(calls), "]"]
    lines += [f"{names} = map(np.array, zip(*fits))"] * bool(results)
    needs = {each.package: each.imports for each in methods if each.package}
    return SolverCode(lines, " ".join(needs), [line for each in needs.values() for line in each])


def _call(method: SolverCode, problem: str) -> str:
    arguments = [problem, *(f"{name}={value}" for name, value in method.arguments.items())]
    if not any("\n" in each for each in arguments):
        return f"{method.name}({', '.join(arguments)}),"
    return "\n".join([f"{method.name}(", *indented(f"{each}," for each in arguments), "),"])
