"""Going between C, λ and ν so that the line stays put. What a ν comes to depends on the points."""

from dataclasses import replace

from marginviz.learn.model_spec import LEAST_NU, Form, ModelSpec
from marginviz.learn.nu import largest_nu, rounded_down
from marginviz.scene.fit_state import FitState
from marginviz.scene.model_edits import without_nu
from marginviz.scene.scene import Scene

NU_EXPLANATION = (
    "At most a share ν of the points lie inside the margin, and at least that share are support "
    "vectors. A larger ν is a smaller C."
)


def nu_limit(scene: Scene) -> float:
    """The largest ν that these points allow."""
    return largest_nu(scene.model, scene.training) if scene.training.can_be_fitted else 1.0


def nu_obstacle(scene: Scene) -> str | None:
    if scene.model.scheme_type.is_joint and not scene.is_binary:
        return "ν has no joint form. Choose one-vs-rest or one-vs-one."
    return scene.model.nu_obstacle


def in_form(scene: Scene, state: FitState, form: Form) -> ModelSpec:
    """The scene's model. Of several problems, the one on show keeps its line, or else the first."""
    model = scene.model
    fit = (state.part or state.fit) if state.scene.model == model else None
    if form == model.form:
        return model
    if form != "nu":
        return without_nu(model, fit).with_form(form)
    part = (fit.optimum or fit).first_part if fit else None
    model = replace(model, hard=False).with_form("nu")
    nu = float(f"{part.nu:.6g}") if part and part.nu else model.strength
    return model.at_strength(max(min(nu, rounded_down(nu_limit(scene), 6)), LEAST_NU))
