"""Every request here goes to a server that the test starts on this computer."""

import gc
import hashlib
import io
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import platformdirs
import pytest

from marginviz.data.text import download
from marginviz.data.text.download import RemoteCorpus
from marginviz.learn.cancel import Cancelled, cancelled_by
from marginviz.learn.errors import InputError

TEXTS = b"Good case\t1\nBad case\t0\n" * 200


def zipped(texts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("some sentences/cases.txt", texts)
        archive.writestr("some sentences/other.txt", "Not part of the corpus")
    return file.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests += 1
        if server.status:  # Otherwise the connection drops without an answer.
            self.send_response(server.status)
            for missing in server.missing:
                self.send_header("Content-Length", str(len(server.body) + missing))
            for name, value in server.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = 0, 200, zipped(TEXTS)
        server.missing, server.headers = [0], {}
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def published(server, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda name, **_: tmp_path / name)
    checksums = {"cases.txt": hashlib.sha256(TEXTS).hexdigest()}
    return RemoteCorpus(
        "cases", f"http://127.0.0.1:{server.server_port}/a.zip", checksums, "By us."
    )


def test_it_is_downloaded_only_on_request_with_progress_and_only_once(published, server):
    assert (published.cached(), server.requests) == (None, 0)
    heard = []
    corpus = published.fetch(heard.append)
    assert (len(corpus), corpus.note) == (400, "By us.")
    assert len(heard) > 3
    assert (heard, heard[-1]) == (sorted(heard), 1)
    assert published.fetch().texts == published.cached().texts == corpus.texts
    assert server.requests == 1


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": None}, "could not be reached"),
        ({"status": 404}, "refused"),
        ({"missing": [100]}, "could not be reached"),
        ({"body": zipped(TEXTS)[:-6] + b"\xff\xff\xff\x7f\0\0"}, "not the published corpus"),
        ({"body": b"<html>Please log in</html>"}, "not the published corpus"),
        ({"body": zipped(TEXTS + b"Extra\t1\n")}, "not the published corpus"),
    ],
)
def test_a_failure_keeps_nothing_and_says_how_to_supply_it_by_hand(published, server, fault, cause):
    vars(server).update(fault)
    with pytest.raises(InputError, match=cause) as refusal:
        published.fetch()
    assert published.url in str(refusal.value)
    assert str(published.path) in str(refusal.value)
    assert not published.path.exists()


@pytest.mark.parametrize(
    "fault",
    [{"missing": [0, 0]}, {"missing": []}, {"missing": [], "headers": {"Content-Length": "many"}}],
)
def test_a_length_that_is_repeated_absent_or_no_number_does_no_harm(published, server, fault):
    vars(server).update(fault)
    assert len(published.fetch()) == 400


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # urllib3 leaves the socket to be collected.
def test_two_lengths_that_differ_get_the_advice(published, server):
    server.missing = [0, 100]
    with pytest.raises(InputError, match="To supply it by hand"):
        published.fetch()
    gc.collect()


def test_a_stale_certificate_bundle_is_named_with_the_advice(published, tmp_path, monkeypatch):
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "gone.pem"))
    with pytest.raises(InputError, match=r"gone\.pem\. To supply it by hand"):
        replace(published, url=published.url.replace("http:", "https:")).fetch()


def test_an_answer_past_the_limit_gets_the_advice(published, monkeypatch):
    monkeypatch.setattr(download, "MOST_BYTES", 100)
    with pytest.raises(InputError, match=r"not the published corpus\. To supply it by hand"):
        published.fetch()


def test_a_copy_put_there_by_hand_is_used_and_a_damaged_one_replaced(published, server):
    published.path.parent.mkdir()
    published.path.write_bytes(zipped(TEXTS))
    assert (len(published.fetch()), server.requests) == (400, 0)
    published.path.write_bytes(zipped(TEXTS)[:500])
    assert (len(published.fetch()), server.requests) == (400, 1)


def test_a_cache_that_cannot_be_written_does_not_lose_the_corpus(published):
    published.path.parent.touch()
    assert "could not be kept" in published.fetch().note


def test_a_download_can_be_cancelled(published):
    request = threading.Event()
    with cancelled_by(request), pytest.raises(Cancelled):
        published.fetch(lambda _: request.set())
    assert published.cached() is None
