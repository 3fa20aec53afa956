"""HTML in which every string is text, unless it was made here."""

import base64
import html
from collections.abc import Iterable, Sequence

from marginviz.learn.prose import printable


class Html(str):
    """Markup. Joining it to another string gives plain text again, which is the safe way round."""

    __slots__ = ()


def joined(parts: Iterable[str]) -> Html:
    return Html("".join(p if isinstance(p, Html) else html.escape(printable(p)) for p in parts))


def tag(name: str, *content: str, kind: str = "", **attributes: str) -> Html:
    """`kind` is its class. An element without content or attributes is left out."""
    inside = joined(content)
    if not (inside or attributes or name in ("td", "th")):
        return inside
    given = {"class": kind, **attributes} if kind else attributes
    spelt = "".join(f' {key}="{html.escape(printable(value))}"' for key, value in given.items())
    if name in ("img", "meta"):
        return Html(f"<{name}{spelt}>")
    return Html(
        f"<{name}{spelt}>{inside}</{name}>" + "\n" * (name not in ("b", "span", "td", "th"))
    )


def section(title: str, *content: str) -> Html:
    return tag("section", tag("h2", title), *content)


def paragraph(*sentences: str) -> Html:
    return tag("p", " ".join(filter(None, sentences)))


def note(*sentences: str) -> Html:
    return tag("p", " ".join(filter(None, sentences)), kind="note")


def image(data: bytes, kind: str, description: str) -> Html:
    """`kind` is "png" or "svg+xml"."""
    address = f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
    return tag("img", src=address, alt=description)


def table(
    headings: Sequence[str], rows: Iterable[Sequence[str]], caption: str = "", *, kind: str = ""
) -> Html:
    """The first cell of a row names it. The others are figures, unless the `kind` is "words"."""
    head = tag("tr", *(tag("th", each, scope="col") for each in headings))
    body = (
        tag("tr", tag("th", name, scope="row"), *(tag("td", cell) for cell in cells))
        for name, *cells in rows
    )
    whole = tag(
        "table", tag("caption", caption), tag("thead", head), tag("tbody", *body), kind=kind
    )
    return tag("div", whole, kind="table")


def bar(share: float, *, signed: bool = False, in_colour: bool = False) -> Html:
    """Of a length from 0 to 1, or if it is `signed`, from −1 to 1 about the middle.

    Its colours are those of two classes.
    """
    length = abs(share) * (50 if signed else 100)
    start = (50 - length * (share < 0)) * signed
    kind = ("negative" if share < 0 else "positive") if in_colour else "plain"
    fill = tag("span", kind=kind, style=f"margin-left:{start:.1f}%;width:{length:.1f}%")
    return tag("span", fill, kind="bar signed" if signed else "bar")
