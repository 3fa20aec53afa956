from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtTest import QTest

from marginviz.gui.widgets.manual import PAGES, Manual
from tests.gui.user import LEFT, like, pixels_of


@pytest.fixture
def manual(user):
    user.keys("Shift+F1")
    manual = user.window.findChild(Manual)
    assert manual.isVisible()
    yield manual
    manual.close()


def click_link(page, words):
    assert page.find(words)
    cursor = page.textCursor()
    cursor.movePosition(QTextCursor.Left)
    cursor.movePosition(QTextCursor.Right, n=2)
    QTest.mouseClick(page.viewport(), LEFT, pos=page.cursorRect(cursor).center())


def test_it_has_every_page():
    assert sorted(PAGES) == sorted(
        p.stem for p in (Path(__file__).parents[2] / "docs").glob("*.md")
    )


def test_it_opens_at_the_tutorial_with_its_pictures_and_leaves_the_window_usable(manual, user):
    assert manual.page.toPlainText().startswith("Ten minutes with marginviz")
    assert not manual.isModal()
    assert like(pixels_of(manual.page), user.workspace.theme.positive).any()


def test_a_link_leads_to_its_heading_on_another_page(manual):
    click_link(manual.page, "textbook's convention")
    assert manual.contents.currentItem().text() == "The mathematics"
    top = manual.page.cursorForPosition(manual.page.viewport().rect().topLeft())
    assert "Conventions" in (top.block().text(), top.block().next().text())


def test_a_word_is_found_on_the_pages_that_have_it(manual):
    QTest.keyClicks(manual.search, "cauwenberghs")
    shown = [name for k, name in enumerate(PAGES) if not manual.contents.isRowHidden(k)]
    assert shown == ["influence"]
    assert manual.page.textCursor().selectedText() == "Cauwenberghs"
    QTest.keyClick(manual.search, Qt.Key_Return)
    assert manual.isVisible()
    QTest.keyClicks(manual.search, "zz")
    assert manual.note.text().startswith("No page has that")
