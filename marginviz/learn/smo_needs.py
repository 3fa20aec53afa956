"""What SMO asks of a model, and the reasons for refusing any other."""

from typing import Any, NamedTuple


class Need(NamedTuple):
    """The one value of an option that SMO takes, and why."""

    value: str
    reason: str


SMO_NEEDS = {
    "loss": Need("hinge", "SMO solves the dual of the hinge loss."),
    "regulariser": Need("l2", "SMO needs ℓ₂, because only then is w = Σαyx."),
    "bias": Need("free", "SMO moves α in pairs to keep Σαy = 0, which only a free bias asks for."),
}
NOT_JOINTLY = "SMO solves binary problems. Use one-vs-rest or one-vs-one, or the exact solver."


def smo_obstacle(options: dict[str, Any], lam: float) -> str | None:
    """Why SMO cannot take a model with these options, if it cannot."""
    for name, need in SMO_NEEDS.items():
        if options[name] != need.value:
            return f"{need.reason} Set the {name} to {need.value}, or use another solver."
    if not (lam or options["hard"]):
        return "With λ = 0 there is no dual for SMO to solve. Raise λ, or use the hard margin."
    return None
