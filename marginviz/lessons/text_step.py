"""The text experiment that a step describes."""

from collections.abc import Callable
from functools import cache

from marginviz.data.text.builtin import rare_feature, reviews
from marginviz.data.text.dictionary import FeatureOptions, typed_dictionary
from marginviz.io.unpacking import Damage, at, check_names
from marginviz.lessons import schema
from marginviz.lessons.options import PLAIN, with_options
from marginviz.scene.text.experiment import TEXT_LOSSES, Experiment

#: Each corpus that works offline, and the share of it that is held out unless a step says.
_CORPORA = {"reviews": (reviews, 1 / 6), "rare-word": (rare_feature, 0.0)}


def experiment_of(step: schema.StoredStep) -> Callable[[], Experiment]:
    """Everything is checked now, but the texts are read only when they are first wanted."""
    for key in schema.PLANE_KEYS:
        if getattr(step, key) not in (None, False):
            raise Damage(f"At {key}: It is for the plane, and this step is about texts.")
    assert step.texts is not None
    texts = schema.StoredTexts(step.texts) if isinstance(step.texts, str) else step.texts
    check_names("texts", [texts.name], _CORPORA)
    corpus, usual_share = _CORPORA[texts.name]
    with at("texts"):
        typed = typed_dictionary(texts.dictionary)
        options = FeatureOptions(texts.features, texts.size, texts.drop_stop_words, typed)
    with at("model"):
        model = with_options(PLAIN, step.model)
    check_names("model.loss", [model.loss], TEXT_LOSSES)
    check_names("model.scale", [model.scale], [PLAIN.scale])
    test = step.test or schema.StoredTest()
    share = usual_share if test.share is None else test.share
    return cache(lambda: Experiment(corpus(), options, model, test.seed, share))
