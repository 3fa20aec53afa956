"""The scenes of texts that are built in, and the edits that only such scenes have."""

from dataclasses import replace
from typing import Any

from marginviz.data.text.builtin import RARE_FEATURE_WORDS, rare_feature, reviews
from marginviz.data.text.corpus import Corpus
from marginviz.data.text.dictionary import FeatureOptions
from marginviz.learn.model_spec import ModelSpec
from marginviz.scene.corpus_source import CorpusSource
from marginviz.scene.scene import Scene


def corpus_scene(corpus: Corpus | None = None) -> Scene:
    """These texts, or else the reviews, at C = 2, which is scikit-learn's default."""
    return Scene(CorpusSource(corpus or reviews()).with_usual_holdout(), ModelSpec(strength=2.0))


def rare_word_scene() -> Scene:
    """Gradient descent on the exponential loss of four texts."""
    model = ModelSpec("exponential", "none", "lambda", solver="gd", learning_rate=0.1, steps=300)
    return Scene(CorpusSource(rare_feature(), FeatureOptions(typed=RARE_FEATURE_WORDS)), model)


def with_corpus(scene: Scene, corpus: Corpus) -> Scene:
    """The same settings on other texts, with a test set only if there are enough of them."""
    old = scene.corpus_source
    if corpus is old.corpus:
        return scene
    if old.name == rare_feature().name:  # Its dictionary and model suit no other texts.
        return corpus_scene(corpus)
    source = CorpusSource(corpus, old.options).with_usual_holdout(old.seed)
    return replace(scene, source=source)


def with_features(scene: Scene, **changes: Any) -> Scene:
    """Change fields of the `FeatureOptions`."""
    source = scene.corpus_source
    options = replace(source.options, **changes)
    if options == source.options:
        return scene
    return replace(scene, source=replace(source, options=options))
