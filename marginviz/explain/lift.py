"""The lift in words: what it needs, what its heights are, and what one bump adds."""

from dataclasses import replace

from marginviz.explain.fixes import Advice
from marginviz.learn.kernels import MOST_BUMPS, Gaussian, Polynomial
from marginviz.learn.prose import number, quoted
from marginviz.scene import edits
from marginviz.scene.fit_state import FitState, NoFitReason
from marginviz.scene.lifted_fit import Bump, LiftedFit, lifted_part
from marginviz.scene.scene import Scene

_PURPOSE = "The lift shows a curved boundary as a flat plane through raised points."


def lift_obstacle(state: FitState) -> Advice | None:
    """Why there is nothing to lift, with an edit that gets there."""
    scene = state.scene
    if not scene.is_planar:
        needs = f"{_PURPOSE} It needs two features{' and a kernel' * scene.model.is_linear}."
        if len(pair := _two_columns(scene)) < 2:
            return Advice(needs)
        names = " and ".join(quoted(scene.table_source.table.columns[k].name) for k in pair)
        return Advice(f"{needs} {names} would do.", "Lift these two", _make_liftable)
    if scene.model.is_linear:
        offer = "Use the RBF kernel" if _suits_rbf(scene) else "Use the polynomial kernel"
        return Advice(f"{_PURPOSE} It needs a kernel.", offer, _make_liftable)
    if state.obstacle is NoFitReason.PENDING:
        return Advice("Updating…")
    return None if lifted_part(state) else Advice(f"There is no fit to lift. {state.message}")


def describe_lift(lifted: LiftedFit) -> str:
    """What z is, where the plane lies, and what is left out of the picture."""
    plane = lifted.lift.plane
    if lifted.has_bumps:
        text = f"z = f − b, a sum of bumps. The plane is z = {number(plane.b, 4)}."
    else:
        equation = plane.equation.replace("f(x)", "z")
        text = f"z is f’s terms of degree 2 and up. The plane is {equation}."
    if len(lifted.indices) < lifted.total:
        text += f" {len(lifted.indices):,} of {lifted.total:,} points are drawn."
    return text + " The surface has finer detail than is drawn." * lifted.is_smoothed


def describe_bump(bump: Bump | None) -> str:
    if bump is None:
        return "this w is not a sum of the points’ bumps"
    if not bump.height:
        return "this point adds no bump"
    shrunk = f", drawn at {number(100 * bump.share, 2)}% of that" * (bump.share < 1)
    return f"its bump has height {number(bump.height)}{shrunk}"


def _suits_rbf(scene: Scene) -> bool:
    return scene.source.training_size <= MOST_BUMPS


def _two_columns(scene: Scene) -> tuple[int, ...]:
    """Those of the slice, or else the first. A column of words may be several features."""
    source, cut = scene.table_source, scene.display.slice
    owners = [column for column, _ in source.columns.features(source.table)]
    wanted = dict.fromkeys([*(owners[k] for k in (cut.axes if cut else ())), *owners])
    return tuple(column for column in wanted if owners.count(column) == 1)[:2]


def _make_liftable(scene: Scene) -> Scene:
    if not scene.is_planar:
        choice = replace(scene.table_source.columns, columns=_two_columns(scene))
        scene = edits.with_choice(scene, choice)
    if not scene.model.is_linear:
        return scene
    return edits.with_option(scene, "kernel", (Gaussian if _suits_rbf(scene) else Polynomial).name)
