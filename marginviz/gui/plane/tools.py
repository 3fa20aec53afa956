"""The mouse tools, and which of them is in hand."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from marginviz.gui.plane import gestures


@dataclass(frozen=True)
class Tool:
    """A tool with a `radius` works on an area. The others pick up a point that they hit."""

    title: str
    key: str
    hint: str
    gesture: type[gestures.Gesture]
    radius: float = 0
    adds: bool = False


ADD = Tool(
    "Add",
    "A",
    "Click to add a point, and right-click for the other class. "
    "Drag a point to move it, or the background to pan.",
    gestures.AddOrPan,
    adds=True,
)
SELECT = Tool(
    "Select",
    "S",
    "Drag a box round points, then drag, flip or delete them together. Shift adds more.",
    gestures.SelectBox,
)
BRUSH = Tool(
    "Brush",
    "B",
    "Drag to spray points. The right button sprays the other class.",
    gestures.Brush,
    gestures.BRUSH_RADIUS,
    adds=True,
)
ERASE = Tool(
    "Erase", "E", "Drag over points to delete them.", gestures.Erase, gestures.ERASER_RADIUS
)
TOOLS = (ADD, SELECT, BRUSH, ERASE)


class Toolbox(QObject):
    """The tool in hand, and the class (`sign`) that the left button adds."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool, self.sign = ADD, 1.0

    def set_tool(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def set_class(self, sign: float) -> None:
        self.sign = sign
        self.set_tool(self.tool if self.tool.adds else ADD)
