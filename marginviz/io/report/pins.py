"""The pinned fits, beside the report's own."""

from marginviz.explain.comparison_table import comparison_table
from marginviz.io.report.markup import Html, joined, note, paragraph, section, table, tag
from marginviz.scene.fit_state import FitState


def pins_section(state: FitState) -> Html:
    """A column for each fit, since there can be more figures than a page is wide."""
    if not state.scene.pins:
        return Html()
    compared = comparison_table(state)
    rows = [
        [
            heading,
            *(
                joined(
                    [fit.text(heading), tag("span", compared.change(fit, heading), kind="change")]
                )
                for fit in compared.fits
            ),
        ]
        for heading in compared.headings
    ]
    names = ["This report’s fit" if fit is compared.live else fit.name for fit in compared.fits]
    return section(
        "Other fits, for comparison",
        paragraph(
            "These fits were pinned along the way.",
            "In brackets is the change from each to this report’s fit." * bool(compared.live),
        ),
        table(["", *names], rows, kind="wide" * (len(names) > 4)),
        note("n is the number of rows that each was trained on.", *compared.notes),
    )
