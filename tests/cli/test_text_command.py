import argparse
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import SVC

from marginviz.cli import text
from marginviz.data.text.builtin import UCI_SENTIMENT
from marginviz.data.text.download import RemoteCorpus
from marginviz.learn.errors import InputError

SHARED = Path(__file__).resolve().parents[3] / "shared" / "data"
published = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared/data is absent")


@pytest.fixture
def run(capsys):
    def run(*arguments):
        parser = argparse.ArgumentParser()
        text.add_arguments(parser)
        text.run(parser.parse_args(map(str, arguments)))
        output = capsys.readouterr().out
        return json.loads(output) if "--json" in arguments else output

    return run


def test_json_has_a_row_for_each_c_in_the_order_given(run):
    report = run("--C", 20, 0.2, "--json")
    assert [(row["C"], row["scikit_C"]) for row in report["rows"]] == [(20, 10), (0.2, 0.1)]
    assert report["rows"][0]["train_error"] < report["rows"][1]["train_error"]
    assert report["n"] == report["n_train"] + report["n_test"]
    assert report == run("--C", 20, 0.2, "--json") != run("--C", 20, 0.2, "--json", "--seed", 1)


def test_cross_validation_marks_the_row_with_its_least_error(run):
    report = run("--C", 0.02, 2, "--cv", "--json")
    assert report["chosen"] == min(report["rows"], key=lambda row: row["cv_error"])
    (line,) = (line for line in run("--C", 0.02, 2, "--cv").splitlines() if "chosen" in line)
    assert float(line.split()[0]) == report["chosen"]["C"]


def test_cross_validation_says_that_its_choice_is_at_an_edge(run):
    assert "edge of the grid" in " ".join(run("--C", 0.02, 2, "--cv").split())


def test_a_tiny_corpus_is_not_split(run, tmp_path):
    (tmp_path / "few.csv").write_text("good film,1\nbad film,0\n")
    assert run(tmp_path / "few.csv", "--C", 1, "--json")["rows"][0]["test_error"] is None


def test_naming_the_published_corpus_fetches_it(run, monkeypatch):
    def offline(self, progress):
        raise InputError(self.name)

    monkeypatch.setattr(RemoteCorpus, "fetch", offline)
    with pytest.raises(InputError, match=UCI_SENTIMENT.name):
        run("uci-sentiment")


@pytest.mark.parametrize("arguments", [("--C", -1), ("--C", "nan"), ("--seed", -1)])
def test_bad_numbers_are_refused(run, arguments):
    with pytest.raises(InputError, match="must be"):
        run(*arguments)


@published
def test_the_sentiment_table_is_within_three_sd_of_svcs_over_twenty_splits(run):
    report = run(SHARED / "sentiment", "--C", 0.2, 2, 200, "--json")
    assert (report["n"], report["n_test"], report["n_features"]) == (3000, 500, 4500)
    means = [(0.062, 0.180, 1732), (0.0098, 0.177, 1307), (0, 0.221, 1040)]
    spreads = [(0.004, 0.011, 14), (0.0011, 0.015, 12), (0, 0.021, 31)]
    for row, mean, spread in zip(report["rows"], means, spreads, strict=True):
        figures = row["train_error"], row["test_error"], row["support_vectors"]
        assert all(abs(f - m) <= 3 * sd for f, m, sd in zip(figures, mean, spread, strict=True))


def test_a_folder_like_the_sentiment_one_gives_svcs_table(run, tmp_path):
    """Three files and a readme, with U+0085, unbalanced quotes and a row with no letters.

    They are too few to be split, so SVC can be given the very same texts.
    """
    files = {
        "kettles": [
            ("Quick boil, sturdy lid.", 1),
            ("Leaky lid.SLOW boil!!", 0),
            ("Sturdy handle, quick pour.", 1),
            ("Leaky spout, slow pour.", 0),
        ],
        "plays": [
            ('"Lovely cast, quick plot.  ', 1),
            ("Slow plot\x85dreary cast.  ", 0),
            ("10/10  ", 1),
            ('Dreary songs, lovely hall."  ', 0),
            ('"Slow, lovely songs.  ', 1),
        ],
        "cafes": [("Lovely crêpes!", 1), ("Dreary crêpes, leaky cups.", 0), ("Quick, dreary.", 0)],
    }
    for name, rows in files.items():
        lines = "".join(f"{sentence}\t{label}\n" for sentence, label in rows)
        (tmp_path / f"{name}_labelled.txt").write_bytes(lines.encode())
    (tmp_path / "readme.txt").write_text("Made-up reviews.\n\n=====\nsentence \t score\n")
    sentences, y = zip(*(row for rows in files.values() for row in rows), strict=True)
    X = CountVectorizer(token_pattern=r"[^\W\d]{2,}").fit_transform(sentences).toarray()

    report = run(tmp_path, "--C", 0.5, 2, 200, "--json")
    assert (report["n"], report["skipped"], report["n_features"]) == (12, 0, X.shape[1])
    assert len(report["rows"]) == 3
    for row in report["rows"]:
        svc = SVC(kernel="linear", C=row["C"] / 2, tol=1e-9).fit(X, y)
        m = np.where(y, 1, -1) * svc.decision_function(X)
        assert row["train_error"] == pytest.approx(np.mean(m <= 0))
        assert row["support_vectors"] == np.sum(m < 1 + 1e-6)


@published
def test_the_sms_collection_is_read_whole(run):
    report = run(SHARED / "tables" / "SMSSpamCollection", "--C", 1, "--json")
    assert (report["n"], report["skipped"], report["classes"]) == (5574, 0, ["ham", "spam"])
    assert report["rows"][0]["status"] == "optimal"


def test_a_file_like_the_sms_collection_is_read_whole(run, tmp_path):
    """No suffix or header, the label first, and quotes that open, close or do neither."""
    lines = [
        "ham\tBus late again, start w/o me...",
        'ham\t"Back by six" she said, so dont wait up',
        'spam\tU have WON £750! Reply "CLAIM to 55012, T&Cs apply',
        'ham\t"CANT FIND THE KEYS, RING ME',
        "ham\tWill ü bring &lt;#&gt; eggs; or shall i?",
        "spam\tFREE tones 4 a week, txt GO now",
        'ham\t"All of this one is quoted"',
        "ham\t:-)",
    ]
    (tmp_path / "Messages").write_bytes("".join(f"{line}\n" for line in lines).encode())
    report = run(tmp_path / "Messages", "--C", 1, "--json")
    assert (report["n"], report["skipped"], report["classes"]) == (8, 0, ["ham", "spam"])
    assert report["rows"][0]["status"] == "optimal"
