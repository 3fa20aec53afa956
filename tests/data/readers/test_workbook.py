import datetime
import io
import sys
import zipfile

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from marginviz.data.readers import ReadError, isolated, limits
from marginviz.learn.errors import InputError

ROWS = [["Results"], [], ["x", "y", "c"], [1.234, 2, "a"], [], [3.5, -4, "b"], [5, "6,5", "A "]]
EXPECTED = {"x": [1.234, 3.5, 5], "y": [2, -4, 6.5], "c": ["a", "b", "a"]}


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(**sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for down, row in enumerate(rows):
            for across, value in enumerate(row):
                sheet.write(down, across, value)
    return saved(book)


def ods(**sheets):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for values in rows:
            sheet.addElement(row := table.TableRow())
            for value in values or [""]:
                if isinstance(value, str):
                    cell = table.TableCell(valuetype="string") if value else table.TableCell()
                    cell.addElement(text.P(text=value))
                else:
                    cell = table.TableCell(valuetype="float", value=value)
                row.addElement(cell)
    return saved(book)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_every_kind_of_workbook_gives_the_same_table(read, contents, write):
    result = read(write(Data=ROWS), f"book.{write.__name__}")
    assert contents(result) == EXPECTED
    assert result.lines.tolist() == [4, 6, 7]


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_rows_keep_their_numbers_when_the_table_is_not_in_the_corner(read, contents, write):
    result = read(write(Data=[[], [], *(["", "", *row] for row in ROWS[2:])]))
    assert contents(result) == EXPECTED
    assert result.lines.tolist() == [4, 6, 7]


def test_the_largest_visible_table_is_read_and_its_sheet_named(read, contents):
    book = xlsx(
        Empty=[],
        Notes=[["Some", "words", "here"]] * 30,
        FitSummary=[["n", "mean"], [3, 2.5]],
        Old=[[1, 2, 3]] * 30,
        Data=ROWS,
        hidden=["Old"],
    )
    result = read(book, "book.xlsx")
    assert contents(result) == EXPECTED
    assert result.name == "book.xlsx, sheet Data"


def test_a_sheet_of_words_is_read_where_none_has_numbers(read):
    rows = [["cap", "odour", "class"], *[["flat", "none", "edible"], ["bell", "foul", "not"]] * 5]
    result = read(xlsx(Cover=[["Mushrooms"]], Data=rows))
    assert (len(result), result.columns[2].name) == (10, "class")


def test_true_numbers_are_untouched_by_decimal_commas_in_text(read, contents):
    result = read(xlsx(Data=[["x", "y"], [1.234, "0,5"], [5.678, "1,5"]]))
    assert contents(result) == {"x": [1.234, 5.678], "y": [0.5, 1.5]}


def test_truth_values_and_dates_are_words_and_errors_are_missing(read, contents):
    day = datetime.date(2024, 5, 6)
    result = read(xlsx(Data=[["x", "ok", "day"], [1, True, day], ["#DIV/0!", False, day]]))
    assert contents(result) == {"x": [1, None], "ok": ["True", "False"], "day": ["2024-05-06"] * 2}


def test_text_that_is_called_a_workbook_is_read_as_text(read):
    assert len(read("x\ty\tc\n1\t2\ta\n3\t4\tb\n", "export.xls")) == 2


def test_a_workbook_without_numbers_is_refused(read):
    with pytest.raises(InputError, match="No visible sheet"):
        read(xlsx(Notes=[["Nothing", "yet"]]))


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_half_a_workbook_is_refused(read, write):
    with pytest.raises(InputError, match="damaged workbook"):
        read(write(Data=ROWS)[:1000])


def test_the_size_limit_holds_for_the_unpacked_workbook(read, monkeypatch):
    book = xlsx(Data=ROWS)
    monkeypatch.setattr(limits, "MOST_BYTES", len(book))
    with pytest.raises(InputError, match="Unpacked, it is larger"):
        read(book)


def test_a_stray_cell_in_the_far_corner_is_refused_before_memory_runs_out(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    with pytest.raises(InputError, match="stray cell"):
        read(saved(book))


def test_a_far_format_does_not_count_as_a_cell(read, contents):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.active["CZ1"] = "a note"
    book.active["A1048576"].number_format = "0.00"
    assert contents(read(saved(book))) == EXPECTED


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the reader's memory.")
def test_a_small_ods_that_asks_for_gigabytes_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_WORKBOOK_MEMORY", 2**27)  # So that it is reached quickly.
    assert len(read(ods(Data=ROWS))) == 3
    book = opendocument.load(io.BytesIO(ods(Data=ROWS)))
    sheet = book.spreadsheet.firstChild
    sheet.addElement(gap := table.TableRow(numberrowsrepeated=90_000))
    gap.addElement(table.TableCell())
    sheet.addElement(row := table.TableRow())
    row.addElement(table.TableCell(numbercolumnsrepeated=1_022))
    row.addElement(table.TableCell(valuetype="float", value=1))
    with pytest.raises(InputError, match="stray cell"):
        read(saved(book))


def test_a_reader_that_dies_takes_nothing_with_it(read, monkeypatch, tmp_path):
    (program := tmp_path / "dies.py").write_text("import os; os._exit(134)", encoding="utf-8")
    monkeypatch.setattr(isolated, "__file__", str(program))
    with pytest.raises(InputError, match="damaged workbook"):
        read(xlsx(Data=ROWS))


def test_a_newer_kind_of_error_in_a_cell_is_missing(read, contents):
    book, file = zipfile.ZipFile(io.BytesIO(xlsx(Data=[*ROWS, [1, 2, "#N/A"]]))), io.BytesIO()
    with zipfile.ZipFile(file, "w") as changed:
        for name in book.namelist():
            changed.writestr(name, book.read(name).replace(b"#N/A", b"#SPILL!"))
    assert contents(read(file.getvalue()))["c"] == ["a", "b", "a", None]


def test_a_sheet_is_chosen_by_name_and_a_wrong_name_lists_them(read, contents):
    book = xlsx(Small=ROWS, Large=[[1, 2, 3]] * 30)
    chosen = read(book, sheet="Small")
    assert contents(chosen) == EXPECTED
    assert (chosen.reading.sheet, chosen.reading.skip_rows) == ("Small", 2)
    with pytest.raises(ReadError, match="“Small”, “Large”") as refusal:
        read(book, sheet="Medium")
    assert refusal.value.reading.sheets == ("Small", "Large")
