"""The model in words and as a formula, and its weights."""

from collections.abc import Callable, Iterator

import numpy as np

from marginviz.explain.formulas import objective_terms, objective_tex
from marginviz.explain.nu import nu_figures
from marginviz.io.report.markup import (
    Html,
    bar,
    image,
    joined,
    note,
    paragraph,
    section,
    table,
    tag,
)
from marginviz.learn.arrays import Floats
from marginviz.learn.model_spec import OPTIONS
from marginviz.learn.multiclass_result import MulticlassResult
from marginviz.learn.objective.conventions import CONVENTIONS
from marginviz.learn.prose import counted, isolated, number, quoted
from marginviz.learn.result import BinaryResult, Result
from marginviz.learn.scaling import SCALERS
from marginviz.learn.weights import BALANCED
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

#: From TeX to SVG.
Typesetter = Callable[[str], bytes]
#: The most weights in one table, in each of several, and the most tables.
_MOST_WEIGHTS, _MOST_OF_EACH, _MOST_SCORES = 24, 15, 12


def model_section(state: FitState, typeset: Typesetter) -> Html:
    scene, fit = state.scene, state.fit
    model = scene.model
    tex = objective_tex(model, None if scene.is_binary else model.scheme_type, scene.has_weights)
    formula = [
        image(typeset(tex), "svg+xml", tex),
        tag("span", *objective_terms(fit) if fit else ()),
    ]
    return section(
        "The model",
        paragraph(_how_it_decides(scene)),
        table([], _settings(state), kind="words"),
        tag(
            "div",
            paragraph("Training seeks the weights w and the bias b that make this least:"),
            tag("div", *formula, kind="formula"),
            note(
                "xᵢ is a training row’s features" + ", scaled" * (model.scale != "none") + ",",
                f"and y{'ᵢ' if scene.is_binary else ''} says which class it is in.",
                "sᵢ is its weight times its class’s." * scene.has_weights,
                "φ(x) is the kernel’s features." * (not model.is_linear),
            ),
            kind="together",
        ),
    )


def weights_section(state: FitState) -> Html:
    assert state.fit
    fit, scene = state.fit, state.scene
    if not scene.model.is_linear:
        return section(
            "The weights",
            paragraph(
                "With a kernel, the weights belong to the kernel’s features φ(x), so your own",
                "features have none to list.",
                fit.classifier.description + "." if scene.is_binary else "",
            ),
        )
    names = [""]
    if isinstance(fit, MulticlassResult):
        names = [f"The score of {name}" for name in fit.scheme.row_names(scene.source.class_names)]
    spread = np.ones(fit.dataset.X.shape[1]) if scene.is_text else _spread(fit)
    most = _MOST_WEIGHTS if scene.is_binary else _MOST_OF_EACH
    tables = (_weights(scene, fit, k, name, spread, most) for k, name in enumerate(names))
    return section(
        "The weights",
        paragraph(_reading_weights(scene)),
        joined(next(tables) for _ in names[:_MOST_SCORES]),
        note(
            f"Of {len(spread):,} weights, the {most} strongest are listed." * (len(spread) > most),
            f"So are the first {_MOST_SCORES} of {len(names)} scores."
            * (len(names) > _MOST_SCORES),
            "Export > Weights has them all." * (len(spread) > most or len(names) > _MOST_SCORES),
        ),
    )


def _how_it_decides(scene: Scene) -> str:
    model, names = scene.model, scene.source.class_names
    noun, features = ("text", "words") if scene.is_text else ("row", "features")
    how = f"by adding up its {features}, each times a weight, and a bias b"
    if not model.is_linear:
        how = "that bends with its features, through a kernel"
    if not scene.is_binary:
        return f"The model gives each {noun} several scores {how}. {model.scheme_type.description}"
    return (
        f"The model gives each {noun} a score f(x) {how}. Above {number(scene.threshold)} it "
        f"answers {quoted(names[1])}, and otherwise {quoted(names[0])}."
    )


def _settings(state: FitState) -> Iterator[tuple[str, str]]:
    scene, fit = state.scene, state.fit
    model, loss, penalty = scene.model, scene.model.loss_function, scene.model.penalty_function
    yield "Loss", f"{loss.title}. {loss.description}"
    yield "Regulariser", f"{penalty.title}. {penalty.description}"
    if not model.strength_obstacle:
        closer = "larger" if model.form == "C" else "smaller"
        soft = f"{model.symbol} = {number(model.strength, 6)}. A {closer} one fits the rows closer."
        yield "Strength", "Hard margin: no row may lie within it." if model.hard else soft
        if model.form == "nu" and fit:
            yield "What ν comes to", nu_figures(fit).replace("\n", ". ") + "."
        yield "Bias b", "Free." if model.bias == "free" else "Penalised, like a weight."
    if model.loss_unit != 1 or model.penalty_unit != 1:
        yield "Convention", f"The {model.convention}’s. {CONVENTIONS[model.convention].description}"
    if not model.is_linear:
        kernel = model.kernel_type
        options = (
            f"{OPTIONS[k].title.lower()} = {v:g}" for k, v in model.options_of(kernel).items()
        )
        yield "Kernel", f"{kernel.title}, with {' and '.join(options)}. {kernel.description}"
    if not scene.is_binary:
        yield "Several classes", f"{model.scheme_type.title}."
    if not scene.is_text:
        learnt = ", learnt from the training rows" * (model.scale != "none")
        yield "Feature scaling", f"{SCALERS[model.scale].title}{learnt}."
    if model.class_weight == BALANCED:
        yield "Class weights", "Balanced: every class counts the same in all."
    elif isinstance(given := model.class_weight, tuple) and given:
        each = (f"{isolated(str(name))} × {number(weight)}" for name, weight in given)
        yield "Class weights", ", ".join(each)
    if isinstance(fit, BinaryResult) and fit.has_line:
        yield "Margin 1/‖w‖", _margin(fit)
    if fit and loss.has_support_vectors:
        yield "Support vectors", f"{np.count_nonzero(fit.support):,} of {len(fit.m):,}."
    steps = f", {counted(state.run.step, 'step')}" if state.run else ""
    yield (
        "Solver",
        "None: the line was set by hand." if scene.hand else f"{model.solver_type.title}{steps}.",
    )
    yield "Outcome", state.message


def _margin(fit: BinaryResult) -> str:
    in_units = number(fit.margin)
    if not fit.model.is_linear:
        return f"{in_units}, among the kernel’s features."
    if fit.model.scale == "none":
        return f"{in_units}, in the data’s units."
    scaled = number(1 / float(np.linalg.norm(fit.solution.theta[:-1])))
    return f"{scaled}, scaled. In the data’s units it is {in_units}."


def _reading_weights(scene: Scene) -> str:
    towards = quoted(scene.source.class_names[1]) if scene.is_binary else "the score’s class"
    said = f"A positive weight speaks for {towards}."
    if scene.is_text:
        return said
    first = "Scaled weights" if scene.model.scale != "none" else "Weights per standard deviation"
    return (
        f"{said} {first} can be compared with each other. Those in the data’s units apply to the "
        "table’s own numbers. Neither shows that a feature causes the class."
    )


def _spread(fit: Result) -> Floats:
    """What makes the weights comparable: the scaling's unit, or else the standard deviation."""
    if fit.model.scale != "none":
        return fit.setup.scaling.unit
    return SCALERS["standard"].learn(fit.dataset.X, fit.dataset.weights).unit


def _weights(scene: Scene, fit: Result, k: int, caption: str, spread: Floats, most: int) -> Html:
    w, b = fit.coefficients[k, :-1], float(fit.coefficients[k, -1])
    comparable = w * spread
    order = np.argsort(-np.abs(comparable), kind="stable")[:most]
    largest, names = float(np.abs(comparable).max()) or 1.0, scene.source.feature_names
    headings, bias = ["Word", "Weight"], [number(b, 6)]
    if not scene.is_text:
        is_scaled = scene.model.scale != "none"
        first = "Scaled" if is_scaled else "Per standard deviation"
        headings = ["Feature", first, "In the data’s units"]
        scaled_b = fit.solution.theta.reshape(fit.coefficients.shape)[k, -1]
        bias.insert(0, number(scaled_b, 4) if is_scaled else "")
    rows = [
        [
            isolated(names[j]),
            number(comparable[j], 4),
            *[number(w[j], 6)] * (not scene.is_text),
            bar(comparable[j] / largest, signed=True, in_colour=scene.is_binary),
        ]
        for j in order
    ]
    return table([*headings, ""], [*rows, ["Bias b", *bias, ""]], caption)
