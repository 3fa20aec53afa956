"""The data: where it comes from, how it was edited, and which of its rows matter most."""

from collections.abc import Iterator, Sequence

from marginviz.explain.changes import describe_change, summarise_changes
from marginviz.explain.influence import summarise_influence
from marginviz.io.report.markup import Html, bar, joined, note, paragraph, section, table, tag
from marginviz.io.report.results import row_noun
from marginviz.learn.influence import Influence
from marginviz.learn.prose import counted, isolated, number, quoted
from marginviz.scene.fit_state import FitState
from marginviz.scene.source import TableSource

_MOST_NAMED, _MOST_CHANGES, _MOST_INFLUENTIAL = 30, 50, 10
#: With more features than this, a row's values are not listed beside it.
_MOST_VALUES = 3


def data_section(state: FitState) -> Html:
    scene = state.scene
    edits = "" if scene.is_text else _edits(scene.table_source)
    return section("The data", table([], _facts(state), kind="words"), edits)


def influence_section(state: FitState, influence: Influence | str) -> Html:
    scene, noun = state.scene, row_noun(state)
    title = f"The most influential {noun}s"
    if isinstance(influence, str):
        return section(title, paragraph(influence))
    training, strongest = scene.training, influence.strongest(_MOST_INFLUENTIAL)
    features = scene.source.feature_names
    features = () if scene.is_text or len(features) > _MOST_VALUES else features
    rows = [
        [
            scene.source.training_row_name(int(k)),
            isolated(training.class_names[training.labels[k]]),
            *(number(training.X[k, j], 4) for j in range(len(features))),
            f"{influence.flips[k]:,}",
            number(influence.values[k]),
            bar(influence.values[k] / influence.values[strongest[0]]),
        ]
        for k in strongest
    ]
    headings = [noun.capitalize(), "Class", *map(isolated, features), "Flips", "Influence", ""]
    return section(
        title,
        paragraph(
            f"Influence is how far the scores move, as a root mean square, when one {noun}",
            "is left out and the model is fitted again. Flips are the predictions that change.",
            "Both are those of the optimum, and not of the line on show."
            * bool(state.fit and state.fit.optimum),
        ),
        table(headings, rows) if rows else "",
        note(summarise_influence(influence, f"training {noun}")),
    )


def listed(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    others = f" and {len(names) - most:,} more" * (len(names) > most)
    return ", ".join(map(isolated, names[:most])) + others


def _facts(state: FitState) -> Iterator[tuple[str, str]]:
    scene, noun = state.scene, row_noun(state)
    source, dataset = scene.source, scene.dataset
    size = f"{isolated(source.name)}, with {counted(len(source.contents), noun)}."
    if scene.is_text:
        texts = scene.corpus_source
        yield "Source", f"{size} {texts.corpus.note}"
        kind = texts.options.kind.title
        yield "Features", f"{kind}, over {counted(len(texts.dictionary), 'term')}."
    else:
        rows = scene.table_source
        yield (
            "Source",
            f"{size} {'It is built into marginviz.' * bool(rows.recipe)}",
        )
        yield "Features", listed(source.feature_names)
        if rows.columns.weight is not None:
            yield "Row weights", isolated(rows.table.columns[rows.columns.weight].name)
    sizes = zip(source.class_names, dataset.class_sizes, strict=True)
    classes = ", ".join(f"{quoted(name)} ({counted(count, noun)})" for name, count in sizes)
    yield "Classes", classes if scene.is_text else f"{isolated(source.label_name)}: {classes}"
    if holdout := source.holdout:
        held = counted(len(dataset) - source.training_size, noun)
        split = f"{holdout.share:.0%} of each class, drawn with seed {holdout.seed}"
        yield "Test set", f"{held} ({split}). The other {source.training_size:,} train the model."
    else:
        yield "Test set", "None."
    if source.skipped_count:
        yield "Left out", source.skipped_note or f"{counted(source.skipped_count, noun)}."
    if (others := len(source.contents) - len(dataset) - source.skipped_count) > 0:
        yield "Not chosen", f"{counted(others, noun)} of other classes."


def _edits(source: TableSource) -> Html:
    count = len(source.changes)
    described = (
        describe_change(source, source.changes[k]) for k in range(min(count, _MOST_CHANGES))
    )
    rows = [
        [each.row, each.kind + ", in the test set" * each.is_test_row, each.detail]
        for each in described
    ]
    return joined(
        [
            tag("h3", "Edits"),
            paragraph(summarise_changes(source)),
            table(["Row", "Change", "Values"], rows, kind="words") if rows else "",
            note(f"The first {_MOST_CHANGES} of {count:,} are listed." * (count > _MOST_CHANGES)),
        ]
    )
