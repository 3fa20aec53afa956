"""The plane on show. A view of many features stands still during a drag, and glides after it."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation, Signal

from marginviz.gui.state.document import Document
from marginviz.gui.state.live_fit import LiveFit
from marginviz.scene.fit_state import NoFitReason
from marginviz.scene.projection import BlendedProjection, ColumnProjection, Projection

_GLIDE_MS = 350


class LiveProjection(QObject):
    """`current` maps the rows of the fit that is on show, and of the scene that is being edited."""

    #: The fit on show has changed, or its plane.
    changed = Signal()

    def __init__(self, document: Document, live: LiveFit, *, glides: bool) -> None:
        super().__init__(document)
        self._document, self._live, self._glides = document, live, glides
        self._state = live.state
        self.current: Projection = ColumnProjection(("", ""))
        #: Whether it was made for an earlier fit than the one on show.
        self.is_held = False
        self._glide = QVariantAnimation(self)
        self._glide.setStartValue(0.0)
        self._glide.setEndValue(1.0)
        self._glide.setDuration(_GLIDE_MS)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._advance)
        if not live.state.scene.is_text:
            self.current = live.state.projection
            live.changed.connect(self._follow)
            document.released.connect(self._follow)

    @property
    def is_gliding(self) -> bool:
        return isinstance(self.current, BlendedProjection)

    def arrive(self) -> None:
        """End a glide now."""
        self._advance(1.0)

    def _follow(self) -> None:
        state, before, was_held = self._live.state, self._state, self.is_held
        continues = state.scene.source.continues(before.scene.source)
        waits = self._document.mouse_down or state.obstacle is NoFitReason.PENDING
        if state is before or (continues and waits and self.current.caption):
            self.is_held = state is not before
            self.changed.emit()
            return
        self._state, self.is_held, old, new = state, False, self.current, state.projection
        # A slider or a descent already moves the axes a little at a time.
        is_sudden = was_held or (self._document.gesture is None and state.run is None)
        turns = continues and old.follows_fit and new.follows_fit and before.fit is not None
        if isinstance(old, BlendedProjection) and turns:
            self._show(old.start, new, old.share)
        elif turns and is_sudden and self._glides:
            self._show(old, new, 0.0)
            self._glide.start()
        else:
            self._show(old, new, 1.0)

    def _advance(self, share: float) -> None:
        if isinstance(blend := self.current, BlendedProjection):
            self._show(blend.start, blend.end, share)

    def _show(self, start: Projection, end: Projection, share: float) -> None:
        self.current = end
        if share < 1:
            self.current = BlendedProjection(end.axis_names, start, end, share, caption=end.caption)
        else:
            self._glide.stop()
        self.changed.emit()
