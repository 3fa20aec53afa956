"""A text experiment: everything needed to get the same figures again."""

from dataclasses import dataclass, field, replace

from marginviz.data.text.builtin import RARE_FEATURE_WORDS, rare_feature, reviews
from marginviz.data.text.corpus import Corpus
from marginviz.data.text.dictionary import FeatureOptions
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.objective.losses import LOSSES
from marginviz.learn.solvers.solver import EXACT

#: The losses that a bag of words can have.
TEXT_LOSSES = tuple(name for name, loss in LOSSES.items() if not loss.scale_free)
HELD_OUT = 1 / 6
#: A smaller corpus is better used whole than tested on a text or two.
_FEWEST_FOR_A_TEST = 24
#: A step on thousands of weights costs far more than one on the plane, so runs are shorter.
_STEPS, _EPOCHS = 1000, 10


@dataclass(frozen=True)
class Experiment:
    """`seed` picks the test texts and the folds. `held_out` is the test share, and may be 0.

    Two experiments are equal when they have the very same corpus and equal settings.
    """

    corpus: Corpus = field(default_factory=reviews)
    options: FeatureOptions = field(default_factory=FeatureOptions)
    model: ModelSpec = field(default_factory=lambda: ModelSpec(strength=2.0))
    seed: int = 0
    held_out: float = HELD_OUT

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise InputError(f"The seed must be a whole number from 0 up, not {self.seed}.")
        if self.model.loss not in TEXT_LOSSES:
            raise InputError(
                f"The {self.model.loss} loss cannot be minimised over a bag of words. "
                f"Choose from {', '.join(TEXT_LOSSES)}."
            )

    def with_corpus(self, corpus: Corpus) -> "Experiment":
        """The same settings on other texts, with a test set only if there are enough of them."""
        share = (self.held_out or HELD_OUT) if len(corpus) >= _FEWEST_FOR_A_TEST else 0.0
        return replace(self, corpus=corpus, held_out=share)

    @property
    def trained_model(self) -> ModelSpec:
        """The model, with a number of steps if it is a descent that gives none."""
        model = self.model
        if model.solver == EXACT or model.steps is not None:
            return model
        epochs = _EPOCHS * len(self.corpus) if model.solver_type.uses_one_point else 0
        return replace(model, steps=max(_STEPS, epochs))


def rare_feature_experiment(regulariser: str = "none") -> Experiment:
    """Gradient descent on the exponential loss of four texts, with λ = 1 if it is regularised."""
    model = ModelSpec(
        "exponential", regulariser, "lambda", solver="gd", learning_rate=0.1, steps=300
    )
    return Experiment(rare_feature(), FeatureOptions(typed=RARE_FEATURE_WORDS), model, held_out=0.0)
