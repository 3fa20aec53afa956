import csv
import io
import threading
import zipfile

import pandas
import pytest

from marginviz.data.table import ReadOptions
from marginviz.data.text.builtin import reviews
from marginviz.data.text.files import read_corpus, read_typed
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.errors import InputError

ROWS = [
    ("Great value, and it works", "pos"),
    ('"Quality" is not the word; it broke', "neg"),
    ("Le café était délicieux, très bien", "pos"),
    ("Never again", "neg"),
    ('A fine 12" record', "pos"),
    ("Slow, rude, expensive", "neg"),
]
TEXTS, SIGNS = tuple(text for text, _ in ROWS), [1, -1] * 3
RAW = "".join(f"{text}\t{label}\n" for text, label in ROWS)


def as_table(rows, **dialect):
    file = io.StringIO()
    csv.writer(file, **dialect).writerows(rows)
    return file.getvalue()


def read(tmp_path, content, encoding="utf-8"):
    path = tmp_path / "texts.txt"
    path.write_bytes(content.encode(encoding))
    return read_corpus(path)


def assert_is_the_sample(corpus):
    assert (corpus.texts, list(corpus.y)) == (TEXTS, SIGNS)
    assert (corpus.class_names, corpus.skipped) == (("neg", "pos"), 0)


@pytest.mark.parametrize(
    "content",
    [
        RAW,
        RAW.replace("\n", "\r\n\r\n").rstrip(),
        RAW.replace("\t", ", "),
        RAW.replace("\t", " "),
        "text\tlabel\n" + RAW,
        "".join(f"{label}\t{text}\n" for text, label in ROWS),
        "".join(f"{label} {text}\n" for text, label in ROWS),
        as_table([("review", "mood"), *ROWS]),
        as_table(ROWS, delimiter=";", quoting=csv.QUOTE_ALL) + ";\n;\n",
        as_table([("", "y", "text"), *((k, label, text) for k, (text, label) in enumerate(ROWS))]),
        as_table([(label, text, "", "") for text, label in ROWS]),
        as_table([("Reviews from May", ""), ("", ""), ("text", "label"), *ROWS]),
    ],
)
def test_every_layout_gives_the_same_corpus(tmp_path, content):
    assert_is_the_sample(read(tmp_path, content))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    assert_is_the_sample(read(tmp_path, RAW, encoding))


def test_stray_quotes_and_next_line_characters_neither_join_nor_split_rows(tmp_path):
    corpus = read(tmp_path, '"It opens\t1\nwait\x85 for it\t0\nand closes"\t1\n10/10\t0\n')
    assert corpus.texts == ('"It opens', "wait\x85 for it", 'and closes"', "10/10")


def test_a_quoted_text_may_run_over_lines(tmp_path):
    corpus = read(tmp_path, as_table([("Good.\nVery good, 1\nindeed", "1"), ("Bad", "0")] * 3))
    assert corpus.texts == ("Good.\nVery good, 1\nindeed", "Bad") * 3


def test_spellings_of_a_label_are_one_class_and_numbers_sort_by_value():
    assert read_typed("win now,Spam\nsee you,ham\nfree cash,SPAM \nat six,ham").summary == (
        "4 texts: 2 “ham” and 2 “Spam”"
    )
    assert list(read_typed("good film, 10\nbad film, 2\nfine film, 10.0").y) == [1, -1, 1]


@pytest.mark.parametrize("typed", ["good film +\nbad film -", "1 good film\n0 bad film"])
def test_two_typed_sentences_are_enough(typed):
    corpus = read_typed(typed)
    assert (corpus.texts, list(corpus.y)) == (("good film", "bad film"), [1, -1])


def test_rows_without_a_label_or_a_text_are_counted_and_placed(tmp_path):
    corpus = read(tmp_path, RAW * 3 + "No label here\n\tpos\nA slip\tpso\n")
    assert (len(corpus), corpus.skipped) == (18, 3)
    assert "line 19, line 20, line 21" in corpus.note


def test_a_bad_first_row_is_not_taken_for_the_header(tmp_path):
    corpus = read(tmp_path, "text\tmood\nUndecided\tn/a\n" + RAW)
    assert (corpus.texts, corpus.skipped) == (TEXTS, 1)
    assert "header is line 1" in corpus.note


def test_of_two_columns_of_classes_the_one_called_label_is_taken(tmp_path):
    rows = [(text, label, "yes" if k < 2 else "no") for k, (text, label) in enumerate(ROWS)]
    assert_is_the_sample(read(tmp_path, as_table([("text", "label", "paid"), *rows])))
    with pytest.raises(InputError, match=r"Several columns.*“mood”, “paid”"):
        read(tmp_path, as_table([("text", "mood", "paid"), *rows]))


@pytest.mark.parametrize("zipped", [False, True])
@pytest.mark.parametrize(
    "files",
    [
        {f"{k}.txt": f"text\tlabel\n{text}\t{label}" for k, (text, label) in enumerate(ROWS)},
        {f"{label}/{k}.txt": text for k, (text, label) in enumerate(ROWS)},
        {"pos.txt": "\n".join(TEXTS[::2]), "neg.txt": "\n".join(TEXTS[1::2])},
    ],
)
def test_folders_and_zips_pass_over_their_paperwork(tmp_path, files, zipped):
    files = files | {"README.txt": "Please cite us", ".DS_Store": "x", "__MACOSX/._a.txt": "x"}
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"my texts/{name}", content)
        archive.extractall(tmp_path)
    corpus = read_corpus(tmp_path / ("all.zip" if zipped else "my texts"))
    assert sorted(zip(corpus.texts, corpus.y, strict=True)) == sorted(
        zip(TEXTS, SIGNS, strict=True)
    )
    assert corpus.skipped == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no texts"),
        ("\n".join(TEXTS), "do not begin or end with one of two labels"),
        (RAW.replace("neg", "pos"), "Every text has the label “pos”"),
        (
            RAW + "So-so\tneutral\nIt will do\tneutral\nMeh\tneutral",
            "3 classes: “neg”, “neutral”, “pos”",
        ),
        ("".join(f"Review {k} of many\t{k % 5 + 1}\n" for k in range(40)), "5 classes"),
        ("PK\x03\x04 and no more", "damaged zip"),
    ],
)
def test_refusals_name_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"texts.txt.*{cause}"):
        read(tmp_path, content)


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_corpus(tmp_path / "absent.txt")
    with pytest.raises(InputError, match="no text files"):
        read_corpus(tmp_path)


def test_the_limits_are_stated(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="more than 50,000 texts"):
        read(tmp_path, "good\t1\nbad\t0\n" * 25_001)
    monkeypatch.setattr("marginviz.data.text.corpus.MOST_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.txt", RAW * 10_000)
    with pytest.raises(InputError, match="more than 1 MB"):
        read_corpus(tmp_path / "big.zip")


def test_a_load_reports_progress_and_can_be_cancelled(tmp_path):
    (tmp_path / "texts.txt").write_text(RAW, encoding="utf-8")
    heard, request = [], threading.Event()
    read_corpus(tmp_path, heard.append)
    assert (heard, heard[-1]) == (sorted(heard), 1)
    request.set()
    with cancelled_by(request), pytest.raises(Cancelled):
        read_corpus(tmp_path)


def test_the_built_in_corpus_is_whole_and_says_who_wrote_it():
    corpus = reviews()
    assert len(set(corpus.texts)) == len(corpus) > 300
    assert (corpus.class_names, corpus.skipped) == (("negative", "positive"), 0)
    assert "language model wrote and labelled" in corpus.note


@pytest.mark.parametrize("name", ["texts.xlsx", "texts.parquet", "texts.csv.gz"])
def test_texts_come_from_the_formats_that_tables_do(tmp_path, name):
    frame, path = pandas.DataFrame(ROWS, columns=["review", "mood"]), tmp_path / name
    write = {".xlsx": frame.to_excel, ".parquet": frame.to_parquet, ".gz": frame.to_csv}
    write[path.suffix](path)
    assert_is_the_sample(read_corpus(path))


def test_arff_declares_which_column_has_the_labels(tmp_path):
    header = (
        "@relation r\n@attribute paid {y,n}\n@attribute t string\n@attribute m {neg,pos}\n@data\n"
    )
    rows = "".join(f"{'yn'[k < 2]},'{text}',{label}\n" for k, (text, label) in enumerate(ROWS))
    assert_is_the_sample(read(tmp_path, header + rows))


def test_the_reading_options_apply_to_texts(tmp_path):
    content = "Two lines\nof notes\nreview~pos\n" + RAW.replace("\t", "~")
    (path := tmp_path / "texts.txt").write_bytes(content.encode("mac-roman"))
    options = ReadOptions(header=True, skip_rows=2, separator="~", encoding="mac-roman")
    assert_is_the_sample(corpus := read_corpus(path, options=options))
    assert "header is line 3" in corpus.note
