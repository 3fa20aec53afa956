"""Which models each kind of search tries, starting from a scene's, and taking one of them."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from marginviz.learn.cross_validation import Folds
from marginviz.learn.kernels import KERNELS, LINEAR, Gaussian, Polynomial
from marginviz.learn.model_spec import OPTIONS, ModelSpec
from marginviz.learn.objective.losses import HINGE, LOSSES, ConvexLoss
from marginviz.learn.search import Search, search, suited_gammas
from marginviz.learn.solvers.solver import EXACT
from marginviz.learn.splits import folds_obstacle
from marginviz.scene import edits
from marginviz.scene.model_edits import with_option, without_nu
from marginviz.scene.scene import Scene
from marginviz.scene.source import Source

#: The kinds of search. Each is named for the option that it varies, beside the strength.
RANKING, GAMMA, DEGREE = "loss", "gamma", "degree"
_KERNEL_OF = {RANKING: LINEAR, GAMMA: Gaussian.name, DEGREE: Polynomial.name}
#: In half decades from the γ that suits the data.
_GAMMA_STEPS = range(-4, 4)
_DEGREES, _RANKED_DEGREES = range(1, 7), (2, 3)
_MOST_STRENGTHS = 13
_DESCENT_OPTIONS = "learning_rate", "steps", "seed"


class SearchRequest(NamedTuple):
    """All that a search depends on. `model` has defaults for whatever the search varies."""

    source: Source
    kind: str
    model: ModelSpec

    @classmethod
    def of(cls, scene: Scene, kind: str) -> "SearchRequest":
        model = with_option(optimum_of(as_searched(scene.model)), "kernel", _KERNEL_OF[kind])
        if kind == RANKING:
            model = with_option(model, "loss", HINGE.name)
        return cls(scene.source, kind, _with_defaults(model, GAMMA, DEGREE))

    @property
    def obstacle(self) -> str | None:
        return self.model.strength_obstacle or folds_obstacle(self.source.dataset.training)

    def run(self) -> Iterator[Search]:
        """On the folds of the source's path."""
        source = self.source
        folds = Folds.of(source.dataset, seed=source.seed, make=source.fold)
        return search(self._models(), self._strengths, source.dataset, folds)

    def _strengths(self, model: ModelSpec) -> tuple[float, ...]:
        strengths = self.source.strengths(model)
        return strengths[:: 1 + (len(strengths) > _MOST_STRENGTHS)]

    def _models(self) -> list[ModelSpec]:
        model, training = self.model, self.source.dataset.training
        if self.kind == GAMMA:
            return [replace(model, gamma=g) for g in suited_gammas(model, training, _GAMMA_STEPS)]
        kernels = []
        for name in [model.kernel] if self.kind == DEGREE else KERNELS:
            each, options = with_option(model, "kernel", name), KERNELS[name].options
            if GAMMA in options:
                each = replace(each, gamma=suited_gammas(each, training)[0])
            degrees = _DEGREES if self.kind == DEGREE else _RANKED_DEGREES
            kernels += [replace(each, degree=d) for d in degrees] if DEGREE in options else [each]
        if self.kind == DEGREE:
            return kernels
        losses = [name for name, loss in LOSSES.items() if isinstance(loss, ConvexLoss)]
        return [with_option(each, "loss", loss) for each in kernels for loss in losses]


def kind_for(model: ModelSpec) -> str:
    """The search of this model's kernel. A straight line has the ranking."""
    return next((kind for kind, name in _KERNEL_OF.items() if name == model.kernel), RANKING)


def search_options(model: ModelSpec) -> list[tuple[str, str, str]]:
    """Each kind of search, with its title and what it does."""
    symbol = as_searched(model).symbol
    return [
        (RANKING, "Losses and kernels", "Rank them on the same folds, each at its best strength."),
        (GAMMA, f"{symbol} and γ (RBF)", "Cross-validate every pair, with the RBF kernel."),
        (DEGREE, f"{symbol} and degree", "Cross-validate every pair, with the polynomial kernel."),
    ]


def as_searched(model: ModelSpec) -> ModelSpec:
    """By C in place of ν, which only the hinge has, and whose range differs with the kernel."""
    return without_nu(model, None)


def optimum_of(model: ModelSpec) -> ModelSpec:
    """The same for all models that differ only in their strength, or in how they are solved."""
    return _with_defaults(replace(model, solver=EXACT), *_DESCENT_OPTIONS).at_strength(1.0)


def row_in_use(scene: Scene, found: Search) -> int | None:
    """The model of a search that is the scene's, but for its strength."""

    def essentials(model: ModelSpec) -> ModelSpec:
        unused = {GAMMA, DEGREE} - set(model.kernel_type.options)
        return _with_defaults(optimum_of(as_searched(model)), *unused)

    wanted = essentials(scene.model)
    alike = ((k, row.model) for k, row in enumerate(found.rows) if row.model.loss == wanted.loss)
    return next((k for k, model in alike if essentials(model) == wanted), None)


def with_found_model(scene: Scene, model: ModelSpec) -> Scene:
    """It was judged at its optimum, so a descent or a line set by hand gives way."""
    unused = {GAMMA, DEGREE} - set(model.kernel_type.options)
    kept = {name: getattr(scene.model, name) for name in (*unused, *_DESCENT_OPTIONS)}
    return edits.with_whole_model(edits.with_option(scene, "solver", EXACT), replace(model, **kept))


def _with_defaults(model: ModelSpec, *names: str) -> ModelSpec:
    return replace(model, **{name: OPTIONS[name].default for name in names})
