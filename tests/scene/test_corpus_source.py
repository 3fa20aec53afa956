from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

from marginviz.data.text.builtin import reviews
from marginviz.data.text.dictionary import typed_dictionary
from marginviz.data.text.files import read_typed
from marginviz.data.text.terms import words
from marginviz.explain.status import fit_state_of
from marginviz.explain.term_weights import TermWeights
from marginviz.learn.errors import InputError
from marginviz.learn.model_spec import ModelSpec
from marginviz.learn.scikit import scikit_strength
from marginviz.learn.solvers.registry import SOLVERS
from marginviz.learn.splits import stratified_folds
from marginviz.learn.strength_path import trace_path
from marginviz.scene import edits
from marginviz.scene.corpus_edits import corpus_scene, rare_word_scene, with_corpus, with_features
from marginviz.scene.corpus_source import TABLE_C, TEXT_LOSSES, CorpusSource

ALL_WORDS = with_features(corpus_scene(), drop_stop_words=False).source


def pipeline(C):
    return make_pipeline(CountVectorizer(analyzer=words), SVC(kernel="linear", C=C, tol=1e-8))


def texts_and_labels(source, rows):
    return np.array(source.corpus.texts)[rows], source.corpus.y[rows]


def fitted(**options):
    state = fit_state_of(with_features(corpus_scene(), **options))
    return state, TermWeights(state.fit, state.scene.source.dictionary)


def validated(source, C):
    return list(trace_path(ModelSpec(), source.dataset, [C], fold=source.fold))[-1].validation


def test_the_table_is_what_scikit_learn_gets_at_the_c_beside_ours():
    held_out = ALL_WORDS.held_out
    *_, path = trace_path(ModelSpec(), ALL_WORDS.dataset, TABLE_C, folds=None)
    training, test = (texts_and_labels(ALL_WORDS, each) for each in (~held_out, held_out))
    assert held_out.mean() == pytest.approx(1 / 6, abs=0.005)
    assert [fit.model.C for fit in path.fits] == [0.02, 0.2, 2, 20, 200, 2000]
    for fit in path.fits[1:]:  # At the smallest C an interval of b is optimal.
        theirs = pipeline(scikit_strength(fit.model, 0).value).fit(*training)
        assert fit.training_error == pytest.approx(1 - theirs.score(*training))
        assert fit.test_error == pytest.approx(1 - theirs.score(*test))


def test_each_fold_learns_its_own_dictionary():
    source = replace(ALL_WORDS, options=replace(ALL_WORDS.options, size=30))
    texts, y = texts_and_labels(source, ~source.held_out)
    aside = stratified_folds(source.dataset.training)[0]
    alone = replace(source.corpus, texts=tuple(texts[~aside]), y=y[~aside])
    expected = CorpusSource(alone, source.options).dataset.X
    assert (expected != source.fold(aside).training.X).nnz == 0
    assert (source.dataset.training.X[~aside] != expected).nnz > 0


def test_cross_validation_agrees_with_a_pipeline():
    texts, y = texts_and_labels(ALL_WORDS, ~ALL_WORDS.held_out)
    folds = [
        (np.flatnonzero(~fold), np.flatnonzero(fold))
        for fold in stratified_folds(ALL_WORDS.dataset.training)
    ]
    validation = validated(ALL_WORDS, 2.0)
    errors = 1 - cross_val_score(pipeline(1.0), texts, y, cv=folds)
    np.testing.assert_allclose(validation.folds[:, 0], errors)


@pytest.mark.parametrize("features", ["counts", "tfidf"])
def test_neither_the_fit_nor_the_choice_depends_on_the_test_texts(features):
    first, _ = fitted(features=features)
    source = first.scene.source
    texts = np.where(source.held_out, "great zzz", source.corpus.texts)
    changed = replace(source, corpus=replace(source.corpus, texts=tuple(texts)))
    second = fit_state_of(replace(first.scene, source=changed))
    np.testing.assert_allclose(first.fit.m, second.fit.m, atol=1e-6)
    assert first.test.errors != second.test.errors
    np.testing.assert_array_equal(*(validated(each, 0.5).folds for each in (source, changed)))


def test_features_are_reused_when_only_the_model_changes():
    scene = corpus_scene()
    assert scene.dataset is edits.with_option(scene, "loss", "logistic").dataset
    resplit = edits.with_holdout(scene, 0.3, 1)
    assert scene.source.dictionary.term_counts is resplit.source.dictionary.term_counts


def test_words_come_strongest_first_with_their_training_counts():
    state, weights = fitted()
    texts, y = texts_and_labels(state.scene.source, ~state.scene.source.held_out)
    positive, negative = weights.strongest(1), weights.strongest(-1)
    assert positive[0].weight == pytest.approx(state.fit.w.max())
    assert negative[0].weight == pytest.approx(state.fit.w.min())
    for word in (*positive[:5], *negative[:5]):
        uses = np.array([words(text).count(word.term) for text in texts])
        assert (word.in_negative, word.in_positive) == (uses[y < 0].sum(), uses[y > 0].sum())


def test_l1_drops_the_rare_words_that_l2_weights():
    def rarest(regulariser):
        scene = edits.with_model(corpus_scene(), regulariser=regulariser, strength=0.5)
        weighted = fit_state_of(scene).fit.w != 0
        return scene.source.dictionary.occurrences.sum(axis=0)[weighted].min()

    assert rarest("l2") == 1 < rarest("l1")


@pytest.mark.parametrize("features", ["counts", "tfidf"])
def test_scores_mistakes_and_typed_sentences_agree(features):
    state, weights = fitted(features=features)
    corpus, held_out = state.scene.source.corpus, state.scene.source.held_out
    margins = corpus.y * np.array([weights.judge(text).score for text in corpus.texts])
    np.testing.assert_allclose(state.figures["m"], margins, atol=1e-6)
    assert (state.wrong == (margins <= 0)).all()
    assert state.wrong[held_out].mean() == state.test.error_rate
    assert (state.marks.support == (margins <= 1 + 1e-6) & ~held_out).all()


def test_a_typed_sentence_shows_the_lectures_vector():
    state, weights = fitted(typed=typed_dictionary("wasted impressed great bad again"))
    judgement = weights.judge("It was bad. So bad that I was impressed at how bad it was.")
    assert judgement.vector == "(0, 1, 0, 3, 0)"
    assert [entry.term for entry in judgement.entries] == ["bad", "impressed"]
    assert judgement.entries[0].contribution == 3 * state.fit.w[3]
    assert (judgement.label, judgement.unknown[:2]) == ("negative", ("it", "was"))
    assert "the bias decides" in weights.judge("").verdict


def test_the_rare_weight_falls_for_ever_unless_it_is_regularised():
    scene = rare_word_scene()
    free, held = map(fit_state_of, (scene, edits.with_model(scene, regulariser="l2")))
    assert scene.source.feature_names == ("pretty", "good", "pretentious")
    curves = free.run.curves
    assert (curves.step[-1], curves.weights[1, 2]) == (300, pytest.approx(-0.1))
    assert (np.diff(curves.weights[:, 2]) < 0).all()
    assert free.message.startswith("No minimum")
    w3, b = held.run.curves.weights[-1, 2:]
    assert np.exp(w3 + b) + 2 * w3 == pytest.approx(0, abs=1e-4)
    assert held.message.startswith("Converged")


def test_a_descent_on_many_features_keeps_its_early_steps_in_bounded_memory():
    scene = edits.with_model(with_features(corpus_scene(), features="tfidf"), solver="sgd")
    curves = fit_state_of(scene).run.curves
    assert curves.step[-1] == 10 * len(reviews())
    assert curves.step[:5].tolist() == [0, 1, 2, 3, 4]
    assert curves.weights.size <= 2_000_000


@pytest.mark.parametrize(
    ("loss", "solver"),
    [
        (loss, name)
        for loss in TEXT_LOSSES
        for name, kind in SOLVERS.items()
        if loss == "hinge" or not kind.solves_dual
    ],
)
def test_every_loss_and_solver_gives_a_sentence_on_a_tiny_corpus(loss, solver):
    corpus = read_typed("good film, 1\nbad film, 0\ngood good food, 1")
    scene = replace(corpus_scene(), model=ModelSpec(loss, solver=solver, steps=30))
    state = fit_state_of(with_corpus(scene, corpus))
    assert state.test is None
    assert np.isfinite(state.figures["m"]).all()
    assert state.message.endswith(".")
    assert not {"point", "points", "line", "scaling"} & set(words(state.message))


def test_what_cannot_be_done_gets_a_sentence():
    scene = rare_word_scene()
    obstacle = next(scene.source.path(ModelSpec())).obstacle
    assert "5 training texts of each class, but “positive” has 1" in obstacle
    with pytest.raises(InputError, match="λ changes nothing"):
        next(scene.source.path(scene.model))
    with pytest.raises(InputError, match="zero-one"):
        replace(scene, model=ModelSpec("zero-one"))
