"""A published corpus, fetched on request, checked against its checksums and kept."""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from marginviz.data.file_bytes import read_contents
from marginviz.data.readers.context import Progress, ReadContext
from marginviz.data.text.corpus import MOST_BYTES, Corpus, check_bytes
from marginviz.data.text.files import corpus_of_files, files_in_zip
from marginviz.learn.cancel import Cancelled
from marginviz.learn.errors import InputError

_TIMEOUT_SECONDS = 15
_BLOCK = 2048


@dataclass(frozen=True)
class RemoteCorpus:
    """A zip on the web. Its members are checked, as the archive may be packed afresh."""

    name: str
    url: str
    sha256: Mapping[str, str]
    note: str

    @property
    def path(self) -> Path:
        import platformdirs

        return platformdirs.user_cache_path("marginviz", appauthor=False) / f"{self.name}.zip"

    def cached(self) -> Corpus | None:
        """The corpus if a sound copy is on this computer. It never uses the network."""
        try:
            return self._verified(read_contents(self.path, MOST_BYTES, check_bytes))
        except InputError:
            return None

    def fetch(self, progress: Callable[[float], None] | None = None) -> Corpus:
        """The cached corpus, or else a download. Call it only on the user's request."""
        if corpus := self.cached():
            return corpus
        whole = Progress.heard_by(progress)
        archive = self._download(whole.part(0, 0.99))
        corpus = self._verified(archive)
        if corpus is None:
            raise self._by_hand("What arrived is not the published corpus.")
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(archive)
        except OSError as error:
            unkept = f"It could not be kept in “{self.path.parent}”: {error.strerror}."
            corpus = replace(corpus, note=f"{corpus.note} {unkept}")
        whole.report(1)
        return corpus

    def _download(self, progress: Progress) -> bytes:
        import requests

        archive = io.BytesIO()
        try:
            with requests.get(self.url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                size = response.raw.length_remaining
                for block in response.iter_content(_BLOCK):
                    archive.write(block)
                    if archive.tell() > MOST_BYTES:
                        break
                    progress.report(min(archive.tell() / size, 1) if size else 0)
        except Cancelled:
            raise
        except requests.RequestException as error:
            raise self._by_hand("The server could not be reached, or refused.") from error
        except Exception as error:  # Bad certificate or proxy settings come as many other kinds.
            raise self._by_hand(f"{str(error).rstrip('.')}.") from error
        return archive.getvalue()

    def _verified(self, archive: bytes) -> Corpus | None:
        """The corpus, if this is a sound copy of it."""
        try:
            files = files_in_zip(archive)
        except InputError:
            return None
        files = {path: data for path, data in files.items() if Path(path).name in self.sha256}
        found = {Path(path).name: hashlib.sha256(data).hexdigest() for path, data in files.items()}
        if found != self.sha256 or len(files) != len(found):
            return None
        return replace(corpus_of_files(self.name, files, ReadContext()), note=self.note)

    def _by_hand(self, cause: str) -> InputError:
        return InputError(
            f"Cannot download “{self.name}”. {cause} To supply it by hand, get {self.url} on any "
            f"computer, and open that zip as your own corpus or save it as “{self.path}”."
        )
