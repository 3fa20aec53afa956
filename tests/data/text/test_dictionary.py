import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer

from marginviz.data.text.builtin import reviews
from marginviz.data.text.corpus import Corpus
from marginviz.data.text.dictionary import Dictionary, FeatureOptions, typed_dictionary
from marginviz.data.text.terms import TFIDF, TermCounts, words
from marginviz.learn.errors import InputError


def learnt(texts, training=None, **options):
    options = FeatureOptions(**options)
    corpus = Corpus.of("test", texts, [str(k % 2) for k in range(len(texts))])
    training = np.ones(len(texts), dtype=bool) if training is None else np.array(training)
    return Dictionary.learn(
        TermCounts.of(corpus, options.kind, options.typed), training, corpus.y, options
    )


def terms_of(dictionary):
    return [dictionary.term(k) for k in range(len(dictionary))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don’t buy it: 10/10 'BAD'!", ["don", "'t", "buy", "it", "bad"]),
        (unicodedata.normalize("NFD", "L'été est Génial"), ["l", "été", "est", "génial"]),
        ("Очень хороший фильм", ["очень", "хороший", "фильм"]),
        ("फ़िल्म अच्छी है", ["फ़िल्म", "अच्छी", "है"]),
        ("iPhone很好。", ["iphone", "很", "好"]),
    ],
)
def test_words_in_any_script(text, expected):
    assert words(text) == [unicodedata.normalize("NFKC", word) for word in expected]


def test_the_commonest_training_words_are_kept_with_ties_alphabetical():
    texts = ["zebra the the the yak yak", "mole ant", "unseen unseen unseen"]
    assert terms_of(learnt(texts, [True, True, False], size=3)) == ["yak", "ant", "mole"]
    assert terms_of(learnt(texts, size=2, drop_stop_words=False)) == ["the", "unseen"]


def test_the_lectures_bag_of_words():
    typed = typed_dictionary("Wasted, impressed, great, bad, again, bad")
    dictionary = learnt(
        ["It was bad. So bad that I was impressed at how bad it was.", "x"], typed=typed
    )
    assert dictionary.features(dictionary.term_counts.counts).toarray()[0].tolist() == [
        0,
        1,
        0,
        3,
        0,
    ]


def test_tfidf_is_scikit_learns_also_on_texts_that_it_was_not_learnt_from():
    texts = reviews().texts[:120]
    dictionary = learnt(texts, np.arange(120) < 80, features="tfidf")
    ours = dictionary.features(dictionary.term_counts.counts)
    recipes = (
        TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2), tokenizer=words, token_pattern=None),
        TfidfVectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb"),
    )
    theirs = sparse.hstack([recipe.fit(texts[:80]).transform(texts) for recipe in recipes])
    assert ours.shape == theirs.shape
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-12)


def test_refusals():
    with pytest.raises(InputError, match="no words to count"):
        learnt(["10/10", "the 0/10"])
    with pytest.raises(InputError, match="has no words"):
        typed_dictionary("1, 2")
    with pytest.raises(InputError, match="counts, tfidf"):
        FeatureOptions("bigrams")
    with pytest.raises(InputError, match=r"limit for tfidf is 1,000\. Use word counts"):
        TermCounts.of(reviews(), replace(TFIDF, most_characters=1000))
