"""How a file was read, as controls that overrule it: sheet, header, rows to skip and so on."""

import codecs
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from marginviz.data.readers import ReadOptions, ResolvedReadOptions
from marginviz.gui.widgets.controls import ComboBox
from marginviz.gui.widgets.labels import label
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.number_field import NumberField, whole

_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "spaces", "|": "bar"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western (1252)",
    "mac-roman": "Western (Mac)",
    "cp1250": "Central European (1250)",
    "cp1251": "Cyrillic (1251)",
    "cp1253": "Greek (1253)",
    "cp1254": "Turkish (1254)",
    "cp1255": "Hebrew (1255)",
    "cp1256": "Arabic (1256)",
    "cp1257": "Baltic (1257)",
    "cp874": "Thai (874)",
    "cp932": "Japanese (Shift JIS)",
    "gb18030": "Chinese (GB)",
    "big5": "Chinese (Big5)",
    "cp949": "Korean (949)",
}


class ReadingPanel(QWidget):
    """`options` holds only what the user has overruled."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.options = ReadOptions()
        headers = [(True, "names", ""), (False, "data", "")]
        self.boxes = {
            "sheet": ComboBox("Sheet", "The sheet that holds the table."),
            "header": ComboBox("First row", "Whether the first row names the columns.", headers),
            "separator": ComboBox("Separator", "What stands between two cells."),
            "encoding": ComboBox("Encoding", "Try another if letters or signs look wrong."),
        }
        self.skip_rows = NumberField(
            "Rows to skip",
            "The lines above the table, such as a title.",
            lambda count: self._overrule("skip_rows", whole(count)),
        )
        self.skip_rows.setMaximumWidth(80)
        self._captioned = {
            name: boxed(column(label(editor.accessibleName(), "note"), editor, spacing=1))
            for name, editor in (("skip_rows", self.skip_rows), *self.boxes.items())
        }
        order = "sheet", "skip_rows", "header", "separator", "encoding"
        self.setLayout(row(*(self._captioned[name] for name in order), None, spacing=10))
        for name, box in self.boxes.items():
            box.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
            box.setMaximumWidth(220)
            box.chosen.connect(partial(self._overrule, name))

    def display(self, reading: ResolvedReadOptions, *, failed: bool = False) -> None:
        """A reading that `failed` may not have got as far as the rows."""
        values = {name: getattr(reading, name) for name in self._captioned}
        values |= {k: value for k, value in vars(self.options).items() if value is not None}
        is_text = values["encoding"] is not None
        if is_text:
            values["encoding"] = codecs.lookup(values["encoding"]).name.removesuffix("-sig")
        sheets = {name: name for name in reading.sheets}
        for name, known in (
            ("sheet", sheets),
            ("separator", _SEPARATORS),
            ("encoding", _ENCODINGS),
        ):
            own = {} if values[name] in (None, *known) else {values[name]: values[name]}
            self.boxes[name].set_options((k, title, "") for k, title in (own | known).items())
        for name, box in self.boxes.items():
            box.display(values[name])
        self.skip_rows.display(values["skip_rows"] or 0)
        open_to_try = {"skip_rows", "header", *["separator"] * is_text} if failed else set()
        for name, widget in self._captioned.items():
            widget.setVisible(values[name] is not None or name in open_to_try)
        self._captioned["sheet"].setVisible(len(sheets) > 1)

    def _overrule(self, name: str, value: Any) -> None:
        # Another sheet has a layout of its own.
        kept = ReadOptions() if name == "sheet" else self.options
        self.options = replace(kept, **{name: value})
        self.changed.emit()
