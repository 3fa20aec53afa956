"""What pins are called: a letter, and either a given name or what sets the pin apart.

A label such as "A", or "A at step 12", leaves the name to be worked out. "A: mine" gives one.
"""

import re
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from marginviz.learn.arrays import Indices
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.prose import counted, isolated, number, printable
from marginviz.learn.weights import BALANCED
from marginviz.scene.scene import Pin, Scene
from marginviz.scene.source import Source, TableSource

LONGEST_NAME = 80
_LABEL = re.compile(r"([A-Z])(?: at (step [\d,]+))?(?:: (.*))?", re.DOTALL)
#: Names are worked out for every frame of a drag, so larger tables are told apart by size alone.
_MOST_COMPARED = 200_000
_Words = tuple[str, str] | None
#: By the pin's source and then the scene's, neither of which it keeps alive.
_known: WeakKeyDictionary[Source, WeakKeyDictionary[Source, _Words]] = WeakKeyDictionary()


def new_label(pins: tuple[Pin, ...], step: int | None) -> str:
    """With the first free letter."""
    letter = min(set("ABCDEFGHI") - {letter_of(pin) for pin in pins})
    return letter if step is None else f"{letter} at step {step:,}"


def letter_of(pin: Pin) -> str:
    return _parts(pin)[0]


def given_name(pin: Pin) -> str:
    return _parts(pin)[2]


def renamed(pin: Pin, name: str) -> Pin:
    """An empty name leaves it to be worked out again."""
    head = pin.label.partition(": ")[0] if letter_of(pin) else chr(ord("A") + pin.colour)
    name = printable(name).strip()[:LONGEST_NAME]
    return replace(pin, label=f"{head}: {name}" if name else head)


def pin_names(scene: Scene) -> list[str]:
    """Such as "A: C = 2" or "B: before adding row 101", in order, and in the scene's convention."""
    models = {pin: pin.model.with_convention(scene.model.convention) for pin in scene.pins}
    settings = [_settings(models[pin], scene, _is_drawn(pin)) for pin in scene.pins]
    everyone = [*settings, _settings(scene.model, scene, scene.hand is not None)]
    names = []
    for pin, own in zip(scene.pins, settings, strict=True):
        letter, step, given = _parts(pin)
        differing = [v for k, v in own.items() if any(each.get(k, v) != v for each in everyone)]
        twins = [other for other, its in zip(scene.pins, settings, strict=True) if its == own]
        rows = _rows(pin, scene, twins)
        name = isolated(given) or ", ".join(filter(None, [step, *differing, rows]))
        name = name or ("by hand" if _is_drawn(pin) else models[pin].description)
        names.append(f"{letter}: {name}" if letter else name)
    return names


def _parts(pin: Pin) -> tuple[str, str, str]:
    """The letter, the step and the given name. A scene file may hold any label at all."""
    match = _LABEL.fullmatch(pin.label)
    return (match[1], match[2] or "", match[3] or "") if match else ("", "", pin.label)


def _is_drawn(pin: Pin) -> bool:
    return pin.by_hand and not _parts(pin)[1]


def _settings(model: ModelSpec, scene: Scene, by_hand: bool) -> dict[str, str]:
    """In words, each setting that had a part in the line."""
    if by_hand:
        return {"solver": "by hand"}
    weights = model.class_weight
    if isinstance(weights, tuple):
        weights = " and ".join(f"{isolated(name)} × {number(each)}" for name, each in weights)
    words = {
        "loss": model.loss,
        "kernel": model.kernel_type.describe(**model.options_of(model.kernel_type)) or "linear",
        "regulariser": model.penalty_function.title.replace("None", "no regulariser"),
        "bias": f"b {model.bias}",
        "scale": "unscaled" if model.scale == "none" else f"{model.scale} scaling",
        "class_weight": BALANCED if weights == BALANCED else weights or "unweighted",
        "solver": model.solver,
    }
    if not model.strength_obstacle:
        strength = f"{model.symbol} = {number(model.strength)}"
        words["strength"] = "hard margin" if model.hard else strength
    if not scene.is_binary:
        words["multiclass"] = model.multiclass
    for name, value in model.options_of(model.solver_type).items():
        if name in OPTIONS and name not in words:
            shown = number(value) if isinstance(value, float) else value
            title = OPTIONS[name].title.lower()
            words[name] = f"{title} {OPTIONS[name].unset if value is None else shown}"
    return words


def _rows(pin: Pin, scene: Scene, twins: list[Pin]) -> str:
    """How its rows differ from the scene's or else from those of a pin with its settings."""
    if before := _difference(pin.source, scene.source):
        return before[0]
    others = (_difference(other.source, scene.source) for other in reversed(twins))
    return next((words[1] for words in others if words), "")


def _difference(old: Source, new: Source) -> _Words:
    """What to call each of the two, if they differ."""
    known = _known.setdefault(old, WeakKeyDictionary())
    if new not in known:
        known[new] = _told_apart(old, new)
    return known[new]


def _told_apart(old: Source, new: Source) -> _Words:
    if old is new or not (isinstance(old, TableSource) and isinstance(new, TableSource)):
        return None
    if old.table is not new.table and (edit := _edit(old, new)):
        return edit
    if old.columns.weight != new.columns.weight:
        return _weighting(old), _weighting(new)
    return None if _test_set(old) == _test_set(new) else (_test_set(old), _test_set(new))


def _edit(old: TableSource, new: TableSource) -> _Words:
    changes = _changes(old, new) if len(old.table) <= _MOST_COMPARED else None
    if changes == []:
        return None
    if changes and len(changes) == 1:
        verb, source, rows = changes[0]
        what = source.row_name(int(rows[0])) if len(rows) == 1 else counted(len(rows), "row")
        before = f"before {verb} {what}"
        # The commonest way to make several pins is to drag one point further each time.
        if verb == "moving" and len(rows) == 1 and len(old.columns.columns) == 2:
            columns = (old.table.columns[k] for k in old.columns.columns)
            cells = (
                number(c.values[rows[0]]) if c.is_numeric else isolated(c.cell(rows[0]))
                for c in columns
            )
            before = f"with {what} at ({', '.join(cells)})"
        return before, f"after {verb} {what}"
    if more := len(old.table) - len(new.table):
        noun = f"{'more' if more > 0 else 'fewer'} point"
        return f"with {counted(abs(more), noun)}", "with the present points"
    what = counted(len({row for *_, rows in changes for row in rows}), "row") if changes else "rows"
    return f"before editing {what}", f"after editing {what}"


def _changes(old: TableSource, new: TableSource) -> list[tuple[str, TableSource, Indices]]:
    """Each kind of edit between the two, with the rows and the source that has them."""
    was, now = old.table.numbers, new.table.numbers
    stays, stayed = np.isin(was, now), np.isin(now, was)

    def differ(*places: int | None) -> Indices:
        found = np.zeros(np.count_nonzero(stays), dtype=bool)
        for k in places:
            if k is not None and k < min(len(old.table.columns), len(new.table.columns)):
                a, b = old.table.columns[k].values[stays], new.table.columns[k].values[stayed]
                found |= (a != b) & ~(np.isnan(a) & np.isnan(b))
        return np.flatnonzero(stays)[found]

    kinds = [
        ("adding", new, np.flatnonzero(~stayed)),
        ("removing", old, np.flatnonzero(~stays)),
        ("moving", old, differ(*old.columns.columns)),
        ("relabelling", old, differ(old.columns.label)),
        ("reweighting", old, differ(old.columns.weight)),
    ]
    return [kind for kind in kinds if len(kind[2])]


def _weighting(source: TableSource) -> str:
    if source.columns.weight is None:
        return "no row weights"
    return f"weighted by {isolated(source.table.columns[source.columns.weight].name)}"


def _test_set(source: Source) -> str:
    if source.holdout is None:
        return "no test set"
    return f"{100 * source.holdout.share:.3g}% held out (seed {source.holdout.seed})"
