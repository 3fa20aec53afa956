"""A report for someone who did not make the fit: one HTML file, which fetches and runs nothing.

It opens with how well the model does, and with any reason for doubt. See docs/report.md.
"""

from importlib.metadata import version

from marginviz.data.bundled import bundled
from marginviz.io.report.findings import Progress, find
from marginviz.io.report.markup import Html, image, tag
from marginviz.io.report.model import Typesetter, model_section, weights_section
from marginviz.io.report.pins import pins_section
from marginviz.io.report.results import cautions, opening, results_section, trials
from marginviz.io.report.rows import data_section, influence_section, listed
from marginviz.learn.prose import isolated
from marginviz.scene.fit_state import FitState
from marginviz.scene.scene import Scene

#: The browser holds the file to its promise, whatever is in it.
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def default_title(scene: Scene) -> str:
    source = scene.source
    if scene.is_text:
        return f"Classifying the texts of {isolated(source.name)}"
    return f"Predicting {isolated(source.label_name)} in {isolated(source.name)}"


def report_html(
    state: FitState, title: str, picture: bytes, typeset: Typesetter, progress: Progress
) -> str:
    """`picture` is a PNG of the plane, or of the texts' scores."""
    scene, title = state.scene, title.strip() or default_title(state.scene)
    figure, model = _figure(state, picture), model_section(state, typeset)
    if state.fit:
        findings = find(state, progress)
        found = trials(state, findings)
        body = [
            *(opening(state, found), cautions(state, found), figure),
            *(results_section(state, findings, found), model, weights_section(state)),
            influence_section(state, findings.influence),
        ]
    else:
        absent = "So there are no results, weights or influential rows to report."
        verdict = tag(
            "p", tag("b", "There is no fit. "), f"{state.message} {absent}", kind="verdict"
        )
        body = [verdict, cautions(state, []), figure, model]
    heading = tag("header", tag("h1", title, dir="auto"), tag("p", _subject(scene)))
    footer = tag("footer", f"Made with marginviz {version('marginviz')}.")
    page = tag("main", heading, *body, pins_section(state), data_section(state), footer)
    return f"<!DOCTYPE html>\n{tag('html', _head(title), tag('body', page), lang='en-GB')}"


def _head(title: str) -> Html:
    style = Html(bundled("assets/report.css").read_text(encoding="utf-8"))
    return tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", **{"http-equiv": "Content-Security-Policy"}, content=_POLICY),
        Html('<meta name="viewport" content="width=device-width, initial-scale=1">'),
        tag("title", title),
        tag("style", style),
    )


def _subject(scene: Scene) -> str:
    source = scene.source
    what = "Sorting texts by their words"
    if not scene.is_text:
        what = f"Predicts {isolated(source.label_name)} from {listed(source.feature_names, 4)}"
    model = "a line set by hand" if scene.hand else scene.model.description
    return f"{what} · {isolated(source.name)} · {model}"


def _figure(state: FitState, picture: bytes) -> Html:
    scene = state.scene
    said = ["Each mark is a text, placed by its score." if scene.is_text else "Each mark is a row."]
    if scene.source.holdout:
        said.append("Hollow ones were held out for testing.")
    if state.fit and not scene.is_binary and scene.split:
        problem = scene.split.title(scene.source.class_names)
        said.append(f"This shows {problem}, while the figures are of all the classes.")
    elif state.fit and state.fit.has_line and scene.is_planar and scene.display.shows("boundary"):
        said.append("The model changes its answer at the dark line.")
    caption = " ".join(said)
    return tag("figure", image(picture, "png", caption), tag("figcaption", caption))
