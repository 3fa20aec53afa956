"""With feature scaling on there are two sets of numbers, and each figure must say which it is."""

from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.result import Result


def is_scaled(model: ModelSpec) -> bool:
    return model.scale != "none"


def scaled(name: str, model: ModelSpec) -> str:
    """The name of a figure of the problem that was solved, such as the margin or the objective."""
    return f"{name} (scaled)" if is_scaled(model) else name


def in_data_units(name: str, model: ModelSpec) -> str:
    """The name of a figure that goes with the table's own values."""
    return f"{name} (data’s units)" if is_scaled(model) else name


def maximised_margin(fit: Result) -> float:
    """1/‖w‖ for the w of the objective. `Result.margin` is in the data's units."""
    return fit.classifier.scaled(fit.setup.scaling).margin
