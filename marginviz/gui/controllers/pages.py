"""The window's two pages, the plane and the text. The second is built when first wanted."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from marginviz.gui.panels.docks import ViewDock
from marginviz.gui.state.convention import in_remembered_convention
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.views.view import View
from marginviz.gui.widgets.layouts import settle_layouts
from marginviz.scene.scene import Scene

if TYPE_CHECKING:
    from marginviz.gui.text.page import TextPage


class Pages(QStackedWidget):
    """Each page has a workspace. The window's commands act on that of the page on show."""

    leaving_plane = Signal()
    turned = Signal()
    #: A scene has changed, or another is on show because the page has turned.
    scene_changed = Signal()
    #: The same for the fit on show.
    fit_changed = Signal()
    #: This scene's data has been typed in, and is nowhere else.
    typed = Signal(object)

    def __init__(self, workspace: Workspace, plane_page: QWidget) -> None:
        super().__init__()
        self._plane_page = plane_page
        self._text: TextPage | None = None
        #: By page: the plane's, and then the Text page's if that is built.
        self.workspaces: list[Workspace] = []
        self._add(plane_page, workspace)

    @property
    def on_text(self) -> bool:
        return self.currentIndex() > 0

    @property
    def workspace(self) -> Workspace:
        return self.workspaces[self.currentIndex()]

    @property
    def views(self) -> dict[str, View]:
        """Those of the page on show that have been made, by title."""
        found = self.window().findChildren(View)
        return {view.title: view for view in found if view.workspace is self.workspace}

    def view(self, title: str) -> View | None:
        dock = None if self.on_text else self.window().findChild(ViewDock, title)
        return dock.view if dock and title else self.views.get(title)

    @property
    def text(self) -> "TextPage":
        return self._text or self.build_text()

    def build_text(self, scene: Scene | None = None) -> "TextPage":
        # These imports would slow every launch.
        from marginviz.gui.text.page import TextPage
        from marginviz.scene.corpus_edits import corpus_scene

        workspace = Workspace(scene or in_remembered_convention(corpus_scene()), self)
        workspace.theme = self.workspace.theme
        self._text = page = TextPage(workspace)
        page.sidebar.corpus.typed.connect(self.typed)
        self._add(page, workspace)
        return page

    def open(self, scene: Scene, name: str) -> None:
        """Show a scene on the page for its kind, as an edit that can be undone there."""
        self.turn_to(scene.is_text)
        self.workspace.document.edit(scene, name)

    def turn_to(self, text: bool) -> None:
        if text:
            self.leaving_plane.emit()
        page = self.text if text else self._plane_page
        # Neither a hidden page nor one that is yet to be arranged may make the window larger.
        for each in filter(None, (self._plane_page, self._text)):
            each.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setCurrentWidget(page)
        self.turned.emit()
        settle_layouts()
        page.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        self.updateGeometry()
        self.scene_changed.emit()
        self.fit_changed.emit()

    def _add(self, page: QWidget, workspace: Workspace) -> None:
        self.workspaces.append(workspace)
        self.addWidget(page)
        workspace.document.changed.connect(self.scene_changed)
        workspace.throttle.fit_changed.connect(lambda: self._relay_fit(workspace))

    def _relay_fit(self, workspace: Workspace) -> None:
        if workspace is self.workspace:
            self.fit_changed.emit()
