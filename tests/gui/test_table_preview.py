"""Overruling what was guessed of a file, before it is opened."""

import threading
from dataclasses import replace

import openpyxl
from PySide6.QtWidgets import QDialogButtonBox

from marginviz.data.readers import read_table
from marginviz.gui.menus import file
from marginviz.learn.cancel import checkpoint
from tests.gui.dialogs import answering, pressing

USE = pressing("Use these points")
ROWS = [(k, k * k % 7 + 0.5, "ab"[k % 2], "xy"[k // 3 % 2]) for k in range(10, 22)]
CELLS = "".join(",".join(map(str, row)) + "\n" for row in ROWS)


def opening(user, path, reply):
    with answering(user, reply):
        user.window.menus.file.open_path(path)
    return user.scene.source


def overrule(user, preview, name, title):
    box = preview.reading.boxes[name]
    assert box.isVisible()
    box.activated.emit(box.findText(title))
    user.wait_until(lambda: not preview.job.running)


def test_a_guessed_label_says_so_and_its_rival_is_a_click_away(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("u,v,kind,side\n" + CELLS)

    def reply(preview):
        assert "“side” is only a guess" in preview.doubt.text()
        pressing("kind")(preview)
        assert "guess" not in preview.doubt.text()
        USE(preview)

    assert opening(user, path, reply).class_names == ("a", "b")


def test_a_label_that_is_named_raises_no_doubt(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("u,v,class,side\n" + CELLS)

    def reply(preview):
        assert not any(each.isVisible() for each in (preview.doubt, *preview.alternatives))
        USE(preview)

    assert opening(user, path, reply).class_names == ("a", "b")


def test_the_header_and_the_rows_to_skip_can_be_overruled(user, tmp_path):
    (path := tmp_path / "t.csv").write_text(CELLS)

    def reply(preview):
        assert len(preview.source.table) == 12
        user.type(preview.reading.skip_rows, "2")
        user.wait_until(lambda: not preview.job.running)
        assert len(preview.source.table) == 10
        overrule(user, preview, "header", "names")
        USE(preview)

    table = opening(user, path, reply).table
    assert (len(table), table.columns[0].name) == (9, "12")


def test_a_wrong_separator_or_encoding_is_shown_and_can_be_mended(user, tmp_path):
    (path := tmp_path / "t.csv").write_text("größe,v,class,side\n" + CELLS, encoding="utf-8")

    def reply(preview):
        overrule(user, preview, "separator", "semicolon")
        assert preview.problem.isVisible()
        assert not preview.buttons.button(QDialogButtonBox.Ok).isEnabled()
        overrule(user, preview, "separator", "comma")
        assert preview.reading.boxes["encoding"].currentText() == "UTF-8"
        overrule(user, preview, "encoding", "Western (1252)")
        USE(preview)

    assert opening(user, path, reply).table.columns[0].name == "größe".encode().decode("cp1252")


def test_another_sheet_can_be_chosen(user, tmp_path):
    book = openpyxl.Workbook()
    for sheet, count in ((book.active, 12), (book.create_sheet("Few"), 6)):
        for row in [("u", "v", "class", "side"), *ROWS[:count]]:
            sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")

    def reply(preview):
        assert not preview.reading.boxes["separator"].isVisible()
        overrule(user, preview, "sheet", "Few")
        USE(preview)

    assert len(opening(user, path, reply).table) == 6


def test_the_start_is_shown_while_the_rest_is_read_and_a_choice_outlasts_it(
    user, tmp_path, monkeypatch
):
    (path := tmp_path / "t.csv").write_text("u,v,kind,side\n" + CELLS)
    (start := tmp_path / "start.csv").write_text(path.read_text()[:70].rpartition("\n")[0])
    may_finish = threading.Event()

    def slowly(path, progress, options, start_only):
        if start_only:
            table = read_table(start)
            return replace(table, reading=replace(table.reading, is_complete=False))
        progress(0.4)
        while not may_finish.wait(0.001):
            checkpoint()
        return read_table(path)

    def reply(preview):
        user.wait_until(lambda: preview.progress.value() == 40)
        assert preview.cells.rowCount() < 12
        assert not preview.buttons.button(QDialogButtonBox.Ok).isEnabled()
        pressing("kind")(preview)
        may_finish.set()
        user.wait_until(lambda: not preview.job.running)
        USE(preview)

    monkeypatch.setattr(file, "read_table", slowly)
    scene = user.scene
    assert opening(user, path, pressing("Cancel")) is scene.source
    source = opening(user, path, reply)
    assert (len(source.table), source.class_names) == (12, ("a", "b"))
