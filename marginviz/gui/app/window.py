"""The main window, which only puts the pages, panels and menus together."""

from PySide6.QtCore import QByteArray, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow

from marginviz.gui.app.lesson_panel import LessonPanel
from marginviz.gui.app.menu_bar import MenuBar
from marginviz.gui.app.stage import Parts, Stage
from marginviz.gui.app.status_line import StatusLine
from marginviz.gui.controllers.appearance import Appearance
from marginviz.gui.controllers.lesson import LessonController
from marginviz.gui.controllers.pages import Pages
from marginviz.gui.controllers.save import SaveController
from marginviz.gui.panels.docks import Docks
from marginviz.gui.panels.plane_panel import PlanePanel
from marginviz.gui.panels.readouts import Readouts
from marginviz.gui.panels.sidebar import Sidebar
from marginviz.gui.plane.tools import ADD, Toolbox
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.layouts import boxed, row
from marginviz.gui.widgets.preferences import preferences
from marginviz.io.scene_file import SceneFile
from marginviz.scene.scene import Scene, opening_scene

_GEOMETRY, _ARRANGEMENT = "window/geometry", "window/arrangement"
_SIZE = QSize(1366, 768)
#: Room for the title bar and borders, whose size is not known before the window is shown.
_FRAME = QSize(4, 40)


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, scene: Scene, file: SceneFile | None = None) -> None:
        super().__init__()
        #: The plane's. That of the page on show is `pages.workspace`.
        self.workspace = workspace = Workspace(opening_scene() if scene.is_text else scene, self)
        self.toolbox = Toolbox(self)
        self.sidebar, self.plane_panel = Sidebar(workspace), PlanePanel(workspace, self.toolbox)
        self.plane = self.plane_panel.plane
        self.pages = Pages(workspace, boxed(row(self.sidebar, self.plane_panel, spacing=0)))
        self.stage = Stage(self.pages)
        #: The workspace of the page whose controls are on the stage.
        self._staged: Workspace | None = None
        self.setCentralWidget(boxed(row(self.pages, self.stage, spacing=0)))
        self.readouts = Readouts(workspace)
        self.docks = Docks(workspace, self, self.readouts)
        if scene.is_text:
            self.pages.setCurrentWidget(self.pages.build_text(scene))
        self.status = StatusLine(self.pages)
        self.statusBar().addWidget(boxed(row(self.status)), 1)
        self.statusBar().setSizeGripEnabled(False)
        self.save_controller = SaveController(self.pages, file)
        self.appearance = Appearance(self.pages, self)
        self.lesson_controller = LessonController(self.pages, self.save_controller.unsaved_changes)
        self.menus = MenuBar(
            workspace,
            self.toolbox,
            self.plane_panel,
            self.docks,
            self.pages,
            self.appearance,
            self.save_controller,
            self.lesson_controller,
        )
        self.setMenuBar(self.menus)
        self.addToolBar(self.menus.toolbar)
        self.lesson_panel = LessonPanel(self.lesson_controller, self.menus.lessons, self)
        self.stage.furnish(self.lesson_panel, self.menus.all)
        self.stage.menu.add("&Stop presenting\tEsc", lambda: self.appearance.set_presenting(False))
        self._connect()
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.appearance.apply()
        self._restore_layout()
        self.pages.turn_to(scene.is_text)
        self._focus_page()

    def stop(self, *, discard: bool = False) -> None:
        """End all background work. Unless discarded, what is unsaved is offered next time."""
        for workspace in self.pages.workspaces:
            workspace.stop()
        self.save_controller.autosave.stop(discard=discard)
        self.lesson_controller.draft.stop(discard=discard)

    def offer_recovery(self) -> None:
        self.save_controller.offer_recovery()
        self.lesson_controller.draft.offer_recovery()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.appearance.set_presenting(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasUrls() or event.mimeData().hasText():
            # Never a move, after which a spreadsheet would delete its cells.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.menus.file.open_mime_data(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            if not (self.lesson_controller.draft.may_close() and self.save_controller.may_close()):
                event.ignore()
                return
            self._save_layout()
        self.appearance.set_presenting(False)
        self.stop(discard=self.isVisible())
        self.docks.close_floating()
        super().closeEvent(event)
        self.closed.emit()

    @property
    def _stage_parts(self) -> Parts:
        if self.pages.on_text:
            return {**self.pages.text.parts, "status": [self.status]}
        return {
            **self.sidebar.parts,
            "formula": [self.plane_panel.formula],
            "figures": [self.readouts],
            "bars": [self.plane_panel.bars],
            "status": [self.status],
        }

    def _connect(self) -> None:
        self.save_controller.status_message.connect(self.status.show_message)
        self.lesson_controller.draft.status_message.connect(self.status.show_message)
        self.menus.export.status_message.connect(self.status.show_message)
        self.plane.menu_requested.connect(self.menus.edit.point_menu.popup)
        self.lesson_controller.changed.connect(
            lambda: self.plane.banner.set_muted(bool(self.lesson_controller.lesson))
        )
        # The views and the Text page together would force the window wider.
        self.pages.leaving_plane.connect(lambda: self.docks.set_shown(False))
        self.pages.turned.connect(self._follow_page)
        self.appearance.presenting_changed.connect(self._follow_page)
        self.docks.wanted_elsewhere.connect(self.stage.show_view)
        self.lesson_controller.left.connect(self._set_up_stage)
        self.lesson_controller.step_started.connect(self._follow_step)

    def _follow_step(self) -> None:
        """A step begins with the Add tool, and with the keys out of any list or field."""
        self.toolbox.set_tool(ADD)
        self.toolbox.set_class(1)
        self._show_step_view()
        self._show_task_settings()
        self._set_up_stage()
        self._focus_page()

    def _focus_page(self) -> None:
        (self.pages.text if self.pages.on_text else self.plane).setFocus()

    def _show_task_settings(self) -> None:
        if step := self.lesson_controller.step:
            sidebar = self.pages.text.sidebar if self.pages.on_text else self.sidebar
            sidebar.tidy({each.name for each in step.task.conditions} if step.task else set())

    def _show_step_view(self) -> None:
        if (step := self.lesson_controller.step) and step.view in self.pages.workspace.scene.views:
            assert step.view
            (self.pages.text.show_view if self.pages.on_text else self.docks.show)(step.view)

    def _follow_page(self) -> None:
        on_text, presenting = self.pages.on_text, self.appearance.presenting
        was_staged, self._staged = self._staged, self.pages.workspace if presenting else None
        if presenting:
            self.docks.set_shown(False)
        if self._staged is not was_staged:
            self.stage.borrow(self._stage_parts if presenting else {})
        if on_text:
            self.pages.text.set_presenting(presenting)
            self.menus.what_if.sweeper.set_running(False)
        self.status.set_narrow(presenting)
        for widget in (self.sidebar, self.menus.toolbar, self.statusBar()):
            widget.setVisible(not presenting)
        self.docks.set_shown(not (on_text or presenting))
        self.lesson_panel.keep_place()
        self.menus.refresh()
        if self._staged is not was_staged:
            self._set_up_stage()
            self._focus_page()
            self._show_step_view()

    def _set_up_stage(self) -> None:
        step = self.lesson_controller.step
        self.stage.set_up(step.staged_controls if step else None, step.view if step else None)

    def _save_layout(self) -> None:
        if not self.isFullScreen():
            preferences().setValue(_GEOMETRY, self.saveGeometry())
            preferences().setValue(_ARRANGEMENT, self.docks.arrangement())

    def _restore_layout(self) -> None:
        geometry, arrangement = (preferences().value(key) for key in (_GEOMETRY, _ARRANGEMENT))
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            self.resize(_SIZE.boundedTo(self.screen().availableSize() - _FRAME))
            # Wayland does not say how much of the screen its panels take.
            if self.size() != _SIZE and QGuiApplication.platformName().startswith("wayland"):
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.docks.arrange()
        if isinstance(arrangement, QByteArray):
            self.docks.restore(arrangement)
        self.lesson_panel.keep_place()
