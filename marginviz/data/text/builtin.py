"""The corpora that have names."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

from marginviz.data.bundled import bundled
from marginviz.data.table import ReadOptions
from marginviz.data.text.corpus import Corpus
from marginviz.data.text.download import RemoteCorpus
from marginviz.data.text.files import read_corpus

REVIEWS = "reviews"

UCI_SENTIMENT = RemoteCorpus(
    name="uci-sentiment",
    url="https://archive.ics.uci.edu/static/public/331/sentiment+labelled+sentences.zip",
    sha256={
        "amazon_cells_labelled.txt": (
            "47003fc0a0d4840b00e96e715b6189bad09e7443a3da41c4cbe12ffc79f86ae3"
        ),
        "imdb_labelled.txt": "aef2e49e3da25714d61175e3a6e68eeef74a20a2f914318dc3be9947ea86512d",
        "yelp_labelled.txt": "c76468b7b5c6e56a0804d728345c5f84aa2142ddb214420f61cc9cfd4c00d2ea",
    },
    note=(
        "Sentiment Labelled Sentences, from Amazon, IMDb and Yelp, labelled by Kotzias, Denil, "
        "de Freitas and Smyth (KDD 2015; UCI, doi 10.24432/C57604). 1 is positive."
    ),
)

#: The only words of the rare-feature example. The last is the rare one.
RARE_FEATURE_WORDS = ("pretty", "good", "pretentious")


@cache
def reviews() -> Corpus:
    note = (
        "Review sentences that a language model wrote and labelled for marginviz. "
        "They show how the method works; their error rates say nothing about real reviews."
    )
    return replace(read_corpus(bundled("datasets/reviews.tsv")), name=REVIEWS, note=note)


@cache
def rare_feature() -> Corpus:
    """The vectors (0, 0, 1), (1, 0, 0) and (0, 1, 0) against (1, 1, 0)."""
    texts = "Pretentious.", "Pretty?", "Good?", "Pretty good."
    corpus = Corpus.of("rare-feature", texts, ["negative", "negative", "negative", "positive"])
    note = (
        "“Pretentious” occurs once, in a negative text, so lowering its weight always lowers "
        "the exponential loss. Only a regulariser makes it stop."
    )
    return replace(corpus, note=note)


def open_corpus(
    source: str, progress: Callable[[float], None] | None = None, options: ReadOptions | None = None
) -> Corpus:
    """A corpus by name or path. Naming `uci-sentiment` is the request to download it."""
    if source == REVIEWS:
        return reviews()
    if source == UCI_SENTIMENT.name:
        return UCI_SENTIMENT.fetch(progress)
    return read_corpus(Path(source).expanduser(), progress, options)
