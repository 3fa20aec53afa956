from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from marginviz.data.text.dictionary import FeatureOptions, typed_dictionary
from marginviz.data.text.files import read_typed
from marginviz.data.text.terms import words
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.splits import stratified_folds
from marginviz.scene.text.bags import bags_of
from marginviz.scene.text.descent import weight_curves
from marginviz.scene.text.experiment import TEXT_LOSSES, Experiment, rare_feature_experiment
from marginviz.scene.text.fit import fit_text
from marginviz.scene.text.sentence import judge
from marginviz.scene.text.strengths import TABLE_C, table_rows, validate

ALL_WORDS = Experiment(options=FeatureOptions(drop_stop_words=False))


def pipeline(C):
    return make_pipeline(CountVectorizer(analyzer=words), SVC(kernel="linear", C=C, tol=1e-8))


def texts_and_labels(experiment, rows):
    return np.array(experiment.corpus.texts)[rows], experiment.corpus.y[rows]


def test_the_table_is_what_scikit_learn_gets_at_the_c_beside_ours():
    bags, rows = bags_of(ALL_WORDS), list(table_rows(ALL_WORDS))
    training, test = (texts_and_labels(ALL_WORDS, each) for each in (bags.training, bags.test))
    assert bags.test.mean() == pytest.approx(1 / 6, abs=0.005)
    assert [row.fit.model.C for row in rows] == list(TABLE_C)
    for row in rows[1:]:  # At the smallest C an interval of b is optimal.
        theirs = pipeline(row.scikit.value).fit(*training)
        assert row.fit.training_error == pytest.approx(1 - theirs.score(*training))
        assert row.fit.test_error == pytest.approx(1 - theirs.score(*test))


def test_each_fold_learns_its_own_dictionary():
    experiment = replace(ALL_WORDS, options=replace(ALL_WORDS.options, size=30))
    bags = bags_of(experiment)
    texts, y = texts_and_labels(experiment, bags.training)
    aside = stratified_folds(bags_of(experiment).dataset.training)[0]
    alone = replace(experiment.corpus, texts=tuple(texts[~aside]), y=y[~aside])
    expected = bags_of(replace(experiment, corpus=alone, held_out=0.0)).dataset.training.X
    assert (expected != bags.fold(aside).training.X).nnz == 0
    assert (bags.dataset.training.X[~aside] != expected).nnz > 0


def test_cross_validation_agrees_with_a_pipeline():
    texts, y = texts_and_labels(ALL_WORDS, bags_of(ALL_WORDS).training)
    folds = [
        (np.flatnonzero(~fold), np.flatnonzero(fold))
        for fold in stratified_folds(bags_of(ALL_WORDS).dataset.training)
    ]
    *_, validation = validate(ALL_WORDS, [2.0])
    errors = 1 - cross_val_score(pipeline(1.0), texts, y, cv=folds)
    np.testing.assert_allclose(validation.mistakes[:, 0] / validation.sizes, errors)


@pytest.mark.parametrize("features", ["counts", "tfidf"])
def test_neither_the_fit_nor_the_choice_depends_on_the_test_texts(features):
    experiment = Experiment(options=FeatureOptions(features))
    texts = np.where(bags_of(experiment).test, "great zzz", experiment.corpus.texts)
    changed = replace(experiment, corpus=replace(experiment.corpus, texts=tuple(texts)))
    first, second = fit_text(experiment), fit_text(changed)
    training = ~first.held_out
    np.testing.assert_allclose(first.scores[training], second.scores[training], atol=1e-6)
    assert first.summary.test_error != second.summary.test_error
    curves = [list(validate(each, [0.5]))[-1].mistakes for each in (experiment, changed)]
    np.testing.assert_array_equal(*curves)


def test_features_are_reused_when_only_the_model_changes():
    assert bags_of(Experiment()).dataset is bags_of(Experiment(model=ModelSpec("logistic"))).dataset
    assert (
        bags_of(Experiment()).dictionary.term_counts
        is bags_of(Experiment(seed=1)).dictionary.term_counts
    )


def test_words_come_strongest_first_with_their_training_counts():
    fit = fit_text(Experiment())
    texts, y = texts_and_labels(fit.experiment, ~fit.held_out)
    assert fit.positive_words[0].weight == pytest.approx(fit.w.max())
    assert fit.negative_words[0].weight == pytest.approx(fit.w.min())
    for word in (*fit.positive_words[:5], *fit.negative_words[:5]):
        uses = np.array([words(text).count(word.term) for text in texts])
        assert (word.in_negative, word.in_positive) == (uses[y < 0].sum(), uses[y > 0].sum())


def test_l1_drops_the_rare_words_that_l2_weights():
    def rarest(regulariser):
        fit = fit_text(Experiment(model=ModelSpec(regulariser=regulariser, strength=0.5)))
        return fit.bags.occurrences.sum(axis=0)[fit.w != 0].min()

    assert rarest("l2") == 1 < rarest("l1")


@pytest.mark.parametrize("features", ["counts", "tfidf"])
def test_scores_mistakes_and_typed_sentences_agree(features):
    fit = fit_text(Experiment(options=FeatureOptions(features)))
    corpus = fit.experiment.corpus
    scores = np.array([judge(fit, text).score for text in corpus.texts])
    np.testing.assert_allclose(fit.scores, scores, atol=1e-6)
    margins = corpus.y * scores
    assert set(fit.mistakes) == set(np.flatnonzero(margins <= 0))
    assert (np.diff(margins[fit.mistakes]) >= -1e-9).all()
    assert fit.wrong[fit.held_out].mean() == fit.summary.test_error
    assert (fit.support == (margins <= 1 + 1e-6) & ~fit.held_out).all()


def test_a_typed_sentence_shows_the_lectures_vector():
    typed = typed_dictionary("wasted impressed great bad again")
    fit = fit_text(Experiment(options=FeatureOptions(typed=typed)))
    judgement = judge(fit, "It was bad. So bad that I was impressed at how bad it was.")
    assert judgement.vector == "(0, 1, 0, 3, 0)"
    assert [entry.term for entry in judgement.entries] == ["bad", "impressed"]
    assert judgement.entries[0].contribution == 3 * fit.w[3]
    assert (judgement.label, judgement.unknown[:2]) == ("negative", ("it", "was"))
    assert "the bias decides" in judge(fit, "").verdict


def test_the_rare_weight_falls_for_ever_unless_it_is_regularised():
    free, held = (weight_curves(rare_feature_experiment(each)) for each in ("none", "l2"))
    assert free.terms == ("pretty", "good", "pretentious")
    assert (free.steps[-1], free.weights[1, 2]) == (300, pytest.approx(-0.1))
    assert (np.diff(free.weights[:, 2]) < 0).all()
    assert free.message.startswith("No minimum")
    w3, b = held.weights[-1, 2], held.bias[-1]
    assert np.exp(w3 + b) + 2 * w3 == pytest.approx(0, abs=1e-4)
    assert held.message.startswith("Converged")


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("loss", TEXT_LOSSES)
def test_every_loss_and_solver_gives_a_sentence_on_a_tiny_corpus(loss, solver):
    corpus = read_typed("good film, 1\nbad film, 0\ngood good food, 1")
    experiment = Experiment(model=ModelSpec(loss, solver=solver, steps=30)).with_corpus(corpus)
    fit = fit_text(experiment)
    assert fit.summary.test_error is None
    assert np.isfinite(fit.scores).all()
    assert fit.message.endswith(".")


def test_what_cannot_be_done_gets_a_sentence():
    with pytest.raises(InputError, match="5 training texts of each class, but “positive” has 1"):
        next(validate(rare_feature_experiment("l2")))
    with pytest.raises(InputError, match="λ changes nothing"):
        next(table_rows(rare_feature_experiment()))
    with pytest.raises(InputError, match="zero-one"):
        Experiment(model=ModelSpec("zero-one"))
