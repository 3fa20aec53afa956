"""A corpus from the user's file, folder or zip, or from typed lines."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path, PurePosixPath

from marginviz.data.file_bytes import Archive, decompressed, documents_among, is_zip, read_contents
from marginviz.data.readers.arff import is_arff, read_arff
from marginviz.data.readers.context import Progress, ReadContext
from marginviz.data.readers.dispatch import binary_reader
from marginviz.data.readers.grid import Grid, TextColumn
from marginviz.data.readers.text import Text
from marginviz.data.readers.workbook import read_sheets, read_workbook
from marginviz.data.table import ReadOptions
from marginviz.data.text.corpus import (
    MOST_BYTES,
    MOST_TEXTS,
    Corpus,
    check_bytes,
    check_texts,
    class_count_error,
)
from marginviz.data.text.labelling import Labelling, NoLabels, label_lines, label_rows, wordiness
from marginviz.learn.cancel import checkpoint
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted

#: What counts as text inside a folder or a zip. A file given outright may have any name.
_TEXT_SUFFIXES = (".txt", ".tsv", ".csv", ".tab", ".dat", ".data", ".pos", ".neg", ".arff")
#: For an Open dialog, which should also offer all files.
CORPUS_SUFFIXES = (*_TEXT_SUFFIXES, ".xlsx", ".xls", ".ods", ".parquet", ".gz", ".zip")
#: A quoted text may run over several lines.
_MOST_LINES = 4 * MOST_TEXTS
_MOST_LISTED = 5


def read_corpus(
    path: Path, progress: Callable[[float], None] | None = None, options: ReadOptions | None = None
) -> Corpus:
    """Read a file, folder or zip, or raise an `InputError` that says why not.

    `progress` hears fractions that rise to 1. `marginviz.learn.cancel` can stop the load.
    """
    name, context = (
        path.resolve().name,
        ReadContext(options or ReadOptions(), Progress.heard_by(progress)),
    )
    with context.reading_of(f"“{name}”"):
        if path.is_dir():
            files = _files_in_folder(path)
        else:
            data = decompressed(read_contents(path, MOST_BYTES, check_bytes), MOST_BYTES + 1)
            check_bytes(len(data))
            is_archive = is_zip(data) and not binary_reader(data)
            files = files_in_zip(data) if is_archive else {path.name: data}
        corpus = corpus_of_files(name, files, context)
    context.finished()
    return corpus


def read_typed(typed: str) -> Corpus:
    """A line per text, with its label first or last, after a tab, a comma or a space."""
    with (context := ReadContext()).reading_of("the typed sentences"):
        check_bytes(len(typed))
        return _of_lines(
            "Typed sentences", {"": _lines(Text.of_string(typed, context))}, context.options
        )


def files_in_zip(data: bytes) -> dict[str, bytes]:
    archive = Archive(data)
    names = _texts_among(archive.sizes)
    check_bytes(sum(archive.sizes[name] for name in names))
    return {name: archive.read(name, MOST_BYTES) for name in names}


def corpus_of_files(name: str, files: Mapping[str, bytes], context: ReadContext) -> Corpus:
    """Labels come from the rows. Failing that, two folders or two files are the classes."""
    lines = {}
    for done, (path, data) in enumerate(files.items()):
        context.splitting.report(done / len(files))
        if len(files) == 1 and (reader := binary_reader(data)):
            if reader is read_workbook:
                return _corpus(name, _of_workbook(data, context))
            return _corpus(name, _of_grid(reader(data, context)), "row {:,}".format)
        text = Text.of(data, context)
        if len(files) == 1 and is_arff(text.opening()):
            return _corpus(name, _of_grid(read_arff(text, context)))
        lines[path] = _lines(text)
    try:
        return _of_lines(name, lines, context.options)
    except NoLabels:
        if (unlabelled := _by_place(name, lines)) is None:
            raise
        return unlabelled


def _files_in_folder(folder: Path) -> dict[str, bytes]:
    paths = (path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    files, size = {}, 0
    for name in _texts_among(paths):
        files[name] = read_contents(folder / name, MOST_BYTES, check_bytes)
        check_bytes(size := size + len(files[name]))
    return files


def _texts_among(paths: Iterable[str]) -> list[str]:
    texts = []
    for path in paths:
        checkpoint()
        if PurePosixPath(path).suffix.lower() in ("", *_TEXT_SUFFIXES):
            texts += documents_among([path])
            check_texts(len(texts))
    if not texts:
        raise InputError("It holds no text files. They should end in .txt, .tsv or .csv.")
    return documents_among(texts)


def _lines(text: Text) -> list[str]:
    lines = list(islice(text.lines(Progress()), _MOST_LINES + 1))
    check_texts(len(lines), _MOST_LINES)
    return lines


def _of_workbook(data: bytes, context: ReadContext) -> Labelling:
    with closing(read_sheets(data, context)) as sheets:
        for sheet in sheets:
            check_texts(len(rows := list(islice(sheet, _MOST_LINES + 1))), _MOST_LINES)
            with suppress(NoLabels):
                return label_rows(rows, context.options.header)
    raise InputError("It has no sheet with a column of texts and one of two labels. Add them.")


def _of_grid(grid: Grid) -> Labelling:
    """A format that names its columns, and may declare the label."""
    check_texts(count := len(grid.columns[0]) if grid.columns else 0, _MOST_LINES)
    columns = [
        [name, *(cells if isinstance(cells, TextColumn) else map("{:.15g}".format, cells))]
        for name, cells in zip(grid.names, grid.columns, strict=True)
    ]
    if grid.label is not None:
        columns = [columns.pop(grid.label), max(columns, key=wordiness, default=[])]
    lines = [0, *(range(1, count + 1) if grid.lines is None else grid.lines)]
    return label_rows([(line, cells) for line, *cells in zip(lines, *columns, strict=False)], True)


def _of_lines(name: str, files: Mapping[str, list[str]], options: ReadOptions) -> Corpus:
    starts = [0, *accumulate(map(len, files.values()))]
    check_texts(starts[-1], _MOST_LINES)
    lines = [line for each in files.values() for line in each]
    if not any(map(str.strip, lines)):
        raise class_count_error([])

    def place(index: int) -> str:
        file = bisect_right(starts, index - 1) - 1
        where = f" of {PurePosixPath(list(files)[file]).name}" if len(files) > 1 else ""
        return f"line {index - starts[file] + (options.skip_rows or 0):,}{where}"

    return _corpus(name, label_lines(lines, options), place)


def _corpus(
    name: str, found: Labelling, place: Callable[[int], str] = "line {:,}".format
) -> Corpus:
    rows, strays = found.labelled, found.strays
    corpus = Corpus.of(name, [row.text for row in rows], [row.label for row in rows])
    notes = []
    if (header := found.header) and header.line:
        notes.append(f"The header is {place(header.line)}, with the labels under “{header.label}”.")
    elif header:
        notes.append(f"The texts are under “{header.text}”, and the labels under “{header.label}”.")
    if strays:
        places = ", ".join(place(row.line) for row in strays[:_MOST_LISTED])
        more = f" and {len(strays) - _MOST_LISTED:,} more" if len(strays) > _MOST_LISTED else ""
        notes.append(
            f"Left out {counted(len(strays), 'row')} without a text or one of the two labels: "
            f"{places}{more}."
        )
    return replace(corpus, note=" ".join(notes), skipped=len(strays))


def _by_place(name: str, files: Mapping[str, list[str]]) -> Corpus | None:
    paths, contents = list(map(PurePosixPath, files)), files.values()
    folders = [path.parent.name for path in paths]
    if len(paths) == 2:
        first, second = paths
        choices = folders, [first.stem, second.stem], [first.suffix[1:], second.suffix[1:]]
        labels = next((pair for pair in choices if pair[0] != pair[1] and all(pair)), folders)
        found = [
            (line, label) for label, lines in zip(labels, contents, strict=True) for line in lines
        ]
        note = "Each line is a text, and each file a class."
    elif len(set(folders)) > 1 and all(folders):
        found = [("".join(lines), folder) for folder, lines in zip(folders, contents, strict=True)]
        note = "Each file is a text, and each folder a class."
    else:
        return None
    found = [(text.strip(), label) for text, label in found if text.strip()]
    return replace(Corpus.of(name, [t for t, _ in found], [label for _, label in found]), note=note)
