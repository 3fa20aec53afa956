"""The manual's pages, which come with the package, in a window beside the main one."""

import re
from collections.abc import Iterator

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import (
    QDesktopServices,
    QImage,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from marginviz.data.bundled import bundled
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import column, row

PAGES = (
    *("tutorial", "window", "tables", "choosing", "comparing", "influence", "dual", "text"),
    *("teaching", "lesson-format", "exports", "report", "scenes", "mathematics", "interface"),
    *("installing", "performance", "architecture"),
)
_SIZE, _PICTURE_WIDTH = QSize(1020, 740), 680


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("marginviz manual")
        self._texts = [bundled(f"docs/{name}.md").read_text(encoding="utf-8") for name in PAGES]
        self._shown: QTextDocument | None = None
        self.search = QLineEdit(placeholderText="Find a word", clearButtonEnabled=True)
        self.contents, self.page, self.note = (
            QListWidget(),
            QTextBrowser(),
            label("", "note", wrap=True),
        )
        for widget, name in ((self.search, "Find"), (self.contents, "Pages"), (self.page, "Page")):
            widget.setAccessibleName(name)
        self.contents.addItems([text.partition("\n")[0].lstrip("# ") for text in self._texts])
        self.contents.setWordWrap(True)
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.page.setOpenLinks(False)
        layout = row(
            column(self.search, self.contents, self.note, spacing=6), self.page, spacing=10
        )
        layout.setContentsMargins(10, 10, 10, 10)
        layout.setStretch(1, 1)
        for part in (self.search, self.contents, self.note):
            part.setFixedWidth(15 * self.fontMetrics().height())
        self.setLayout(layout)
        self.resize(self.screen().availableSize().boundedTo(_SIZE))
        self.contents.currentRowChanged.connect(self._show)
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._find_next)
        self.contents.setCurrentRow(0)

    def _show(self, index: int) -> None:
        if index < 0:
            return
        # Finished before it is shown: Qt loses paragraphs if formats change during its layout.
        document = QTextDocument(self.page)
        document.setDefaultFont(self.page.font())
        document.setMarkdown(self._texts[index])
        document.setDocumentMargin(16)
        for block in _blocks(document):
            _space(block)
        for name in re.findall(r"!\[.*?\]\((.*?)\)", self._texts[index]):
            self._add_picture(document, name)
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                self._rule(table)
        self.page.setDocument(document)
        if self._shown:
            self._shown.deleteLater()
        self._shown = document
        document.pageCount()  # This finishes the layout, so that any place can be scrolled to.
        self.page.find(self.search.text())

    def _add_picture(self, document: QTextDocument, name: str) -> None:
        picture, ratio = QImage(str(bundled(f"docs/{name}"))), self.devicePixelRatioF()
        width = round(ratio * min(_PICTURE_WIDTH, picture.width()))
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(ratio)
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), picture)

    def _rule(self, table: QTextTable) -> None:
        look = table.format()
        look.setCellPadding(5)
        look.setBorder(1)
        look.setBorderCollapse(True)
        look.setBorderBrush(self.palette().mid())
        look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
        look.setTopMargin(8)
        look.setBottomMargin(8)
        table.setFormat(look)

    def _follow(self, link: QUrl) -> None:
        name = link.path().removesuffix(".md")
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif name and name not in PAGES:
            self.note.setText(f"“{link.path().lstrip('./')}” is in the source code.")
        else:
            if name:
                self.search.clear()
                self.contents.setCurrentRow(PAGES.index(name))
            self._scroll_to(link.fragment())

    def _scroll_to(self, anchor: str) -> None:
        """Qt gives Markdown's headings no anchors."""
        document = self.page.document()
        for block in _blocks(document):
            slug = re.sub(r"[^\w -]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == anchor:
                top = document.documentLayout().blockBoundingRect(block).top()
                self.page.verticalScrollBar().setValue(round(top))
                return

    def _filter(self, words: str) -> None:
        found = [k for k, text in enumerate(self._texts) if words.casefold() in text.casefold()]
        for index in range(len(PAGES)):
            self.contents.setRowHidden(index, index not in found)
        hint = "Enter finds the next on this page." if found else "No page has that. Try one word."
        self.note.setText(hint if words else "")
        if found and self.contents.currentRow() not in found:
            self.contents.setCurrentRow(found[0])
        elif words:
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self._find_next()

    def _find_next(self) -> None:
        if not self.page.find(self.search.text()):
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find(self.search.text())


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _space(block: QTextBlock) -> None:
    if (look := block.blockFormat()).headingLevel():
        look.setTopMargin(18)
        look.setBottomMargin(6)
        QTextCursor(block).setBlockFormat(look)
