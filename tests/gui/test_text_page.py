import threading

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from sklearn.decomposition import PCA
from sklearn.svm import SVC

from marginviz.data.text.download import RemoteCorpus
from marginviz.explain.term_weights import TermWeights
from marginviz.gui.text.corpus_panel import CorpusPanel
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.scene import fitter
from tests.gui.dialogs import answering, choosing, pressing, reading
from tests.gui.user import LEFT, like, pixels_of


@pytest.fixture
def page(user):
    user.keys("Ctrl+T")
    return settled(user)


def settled(user):
    page = user.window.pages.text
    user.wait_until(lambda: page.workspace.settled)
    return page


def cells(table, place):
    return [table.cell(line, place).text() for line in range(table.rowCount())]


def pick_source(user, page, title):
    box = page.sidebar.corpus.source
    box.activated.emit(box.findText(title, Qt.MatchStartsWith))
    return settled(user)


def test_the_page_takes_the_planes_place_and_its_keys(user, page):
    scene = user.scene
    assert not any(dock.isVisible() for dock in user.window.docks.by_title.values())
    assert "model" in page.about.text()
    assert user.window.status.text.startswith("Optimal, with a weight for")
    page.words.tables[1].setFocus()
    for key in (Qt.Key_P, Qt.Key_H):
        QTest.keyClick(user.window, key)
    assert user.scene is scene
    user.press(user.window.menus.toolbar.buttons[user.window.menus.to_plane])
    assert user.window.docks.by_title["Loss"].view.active
    assert user.status.startswith("Optimal. 6 points")


def test_the_table_fills_in_with_scikit_learns_c_and_figures(user, page):
    user.wait_until(lambda: cells(page.table, 0)[-1:] == ["2,000"])
    table, dataset = page.table, page.workspace.scene.dataset
    training, test = dataset.training, dataset.test
    assert cells(table, 0) == ["0.02", "0.2", "2", "20", "200", "2,000"]
    assert cells(table, 1) == ["0.01", "0.1", "1", "10", "100", "1,000"]
    peer = SVC(kernel="linear", C=0.1, tol=1e-8).fit(training.X.toarray(), training.y)
    assert cells(table, 3)[1] == f"{1 - peer.score(test.X.toarray(), test.y):.1%}"
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualItemRect(table.cell(1, 0)).center())
    assert settled(user).figures.values[1].text() == cells(table, 3)[1]
    user.keys("Ctrl+Z")
    assert page.workspace.model.C == 2


def test_cross_validation_draws_its_curve_and_sets_c(user, page):
    user.type(page.sidebar.model.strength.field, "1234")
    user.press(page.path.progress.start)
    user.wait_until(lambda: page.workspace.model.C != 1234)
    validation, chart = page.path.job.latest.validation, page.path.errors
    assert page.workspace.model.C == validation.choice == chart.chosen
    assert chart.series[0].values.tolist() == (100 * validation.mean).tolist()
    assert {each.name for each in page.path.weights.series} < set(
        page.workspace.scene.source.feature_names
    )


def test_rare_words_gain_weight_with_c_and_l1_drops_them(user, page):
    def rare_words(C):
        user.type(page.sidebar.model.strength.field, C)
        settled(user)
        return sum(cells(table, 2).count("1×") for table in page.words.tables.values())

    many = rare_words("2000")
    assert many > 2 * rare_words("0.02")
    user.press(page.sidebar.model.choices["regulariser"].editor.buttons["l1"])
    assert rare_words("0.5") == 0
    weights = TermWeights(page.workspace.state.fit, page.workspace.scene.source.dictionary)
    assert cells(page.words.tables[1], 0) == [word.term for word in weights.strongest(1)]


def test_a_text_stands_at_its_distance_and_can_be_read(user, page):
    m, corpus = page.workspace.state.figures["m"], page.workspace.scene.source.corpus
    mistakes, chart = np.argsort(m, kind="stable")[: (m <= 0).sum()], page.scores
    worst = int(mistakes[0])
    distance = corpus.y[worst] * m[worst] / np.linalg.norm(page.workspace.state.fit.w)
    user.hover((distance, chart.places[worst, 1]), chart)
    assert chart.card.startswith(corpus.texts[worst])
    assert "a mistake" in chart.card
    page.show_view("Mistakes")
    assert cells(page.mistakes.table, 0) == [corpus.texts[k] for k in mistakes]


def test_a_typed_sentence_shows_its_vector_contributions_and_verdict(user, page):
    user.type(page.sidebar.typed, "awful great again")
    fit, sentence_panel = settled(user).workspace.state.fit, page.sentence_panel
    user.type(sentence_panel.sentence, "Awful. So awful that <b>great</b> it is not")
    assert "(2, 1, 0)" in sentence_panel.vector.text()
    contributions = [
        sentence_panel.table.item(2, k).text() for k in range(sentence_panel.table.columnCount())
    ]
    expected = [2 * fit.w[0], fit.w[1], fit.b, 2 * fit.w[0] + fit.w[1] + fit.b]
    assert [float(text.replace("−", "-")) for text in contributions] == pytest.approx(
        expected, 0.01
    )
    user.type(sentence_panel.sentence, "awful")
    assert sentence_panel.verdict.text().startswith("“negative”")
    QTest.keyClicks(sentence_panel.sentence, " but great great great")
    assert sentence_panel.verdict.text().startswith("“positive”")


def test_the_rare_word_falls_for_ever_until_l2_settles_it(user, page):
    def rare_weights():
        user.wait_until(lambda: page.workspace.settled and page.descent.settled)
        return next(
            each.values for each in page.descent.weights.series if each.name == "pretentious"
        )

    user.choose(page.sidebar.corpus.source, "A rare word")
    assert page.descent.isVisible()
    assert (np.diff(rare_weights()) < 0).all()
    assert "No minimum" in user.window.status.text
    user.press(page.sidebar.model.choices["regulariser"].editor.buttons["l2"])
    assert rare_weights()[-1] == pytest.approx(-0.147123, abs=1e-4)


def test_typed_sentences_are_checked_used_and_kept(user, page):
    def typing(text, then):
        def reply(dialog):
            dialog.editor.setPlainText("yes one class only")
            pressing("OK")(dialog)
            assert dialog.isVisible()
            assert dialog.problem.text()
            dialog.editor.setPlainText(text)
            pressing(then)(dialog)

        return reply

    def remembered(dialog):
        assert dialog.editor.toPlainText() == text
        pressing("Cancel")(dialog)

    text = "ja gutes Essen\nnein schlechtes Essen\n"
    with answering(user, typing(text, "OK")):
        pick_source(user, page, "Type sen")
    assert page.workspace.scene.source.class_names == ("ja", "nein")
    with answering(user, remembered):
        pick_source(user, page, "Type sen")


def test_open_reads_a_corpus_here(user, page, tmp_path):
    (tmp_path / "mail.tsv").write_text("spam\twin money\nham\tsee you soon\n" * 3)
    with answering(user, choosing(tmp_path / "mail.tsv")):
        user.keys("Ctrl+O")
    assert settled(user).sidebar.corpus.source.currentText() == "mail.tsv"
    assert page.figures.values[0].text() == "0.0%"


def test_a_failed_download_says_so_and_changes_nothing(user, page, monkeypatch):
    def offline(self, progress):
        raise InputError("To supply it by hand")

    box, sources = page.sidebar.corpus.source, page.workspace.scene
    monkeypatch.setattr(RemoteCorpus, "fetch", offline)
    with answering(user, reading("by hand")):
        pick_source(user, page, "UCI")
    assert (page.workspace.scene, box.currentText()) == (sources, "Built-in reviews")


def test_the_window_answers_and_closes_during_an_endless_fit(user, monkeypatch):
    begun = threading.Event()

    def endless(*_):
        while True:
            begun.set()
            checkpoint()
            threading.Event().wait(0.002)

    monkeypatch.setattr(fitter, "optimise", endless)
    user.keys("Ctrl+T")
    user.wait_until(begun.is_set)
    user.type(user.window.pages.text.sidebar.model.strength.field, "9")
    assert (user.window.pages.text.workspace.model.C, user.window.status.text) == (9, "Solving…")
    assert user.window.close()


def test_the_texts_rise_along_the_leading_component_of_what_w_leaves(user, page):
    state, chart = page.workspace.state, page.scores
    bags, w = state.scene.dataset.X.toarray(), state.fit.w / np.linalg.norm(state.fit.w)
    component = PCA(1, svd_solver="full").fit_transform(bags - np.outer(bags @ w, w))[:, 0]
    heights = chart.places[:, 1] - chart.places[:, 1].mean()
    assert heights == pytest.approx(component * np.sign(heights @ component), abs=1e-4)
    assert user.sees(page.workspace.theme.ink, (0, chart.area.bottom + 0.02), chart=chart)
    user.type(page.sentence_panel.sentence, state.scene.source.corpus.texts[5])
    assert chart.typed == pytest.approx(chart.places[5])


@pytest.mark.parametrize("words", ["awful", "awful wonderful", "unheard"])
def test_a_dictionary_of_a_word_or_two_still_has_a_picture(user, page, words):
    user.type(page.sidebar.typed, words)
    state, chart = settled(user).workspace.state, page.scores
    distances = state.fit.classifier.scores(state.scene.dataset.X) / (
        state.fit.classifier.length or np.inf
    )
    assert chart.places[:, 0] == pytest.approx(distances)
    assert like(pixels_of(chart), page.workspace.theme.positive).any()


def test_a_key_on_the_list_of_corpora_chooses_nothing(user):
    user.keys("Ctrl+T")
    panel, chosen = user.window.findChild(CorpusPanel), []
    panel.source.chosen.disconnect()
    panel.source.chosen.connect(chosen.append)
    for key in (Qt.Key_U, Qt.Key_End, Qt.Key_PageDown, Qt.Key_Down):
        QTest.keyClick(panel.source, key)
    assert panel.source.view().isVisible()
    panel.source.hidePopup()
    assert not chosen
