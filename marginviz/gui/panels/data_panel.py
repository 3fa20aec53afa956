"""The data set, and what to take from it."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QGridLayout, QWidget

from marginviz.data.builtin import DATA_SETS, Recipe
from marginviz.data.column_selection import ColumnSelection
from marginviz.gui.panels.column_selector import ColumnSelector
from marginviz.gui.state.workspace import Workspace
from marginviz.gui.widgets.controls import ComboBox, Slider, button, link
from marginviz.gui.widgets.labels import label, tip
from marginviz.gui.widgets.layouts import boxed, column, row
from marginviz.gui.widgets.theme import styled, text_width
from marginviz.learn.errors import InputError
from marginviz.learn.prose import counted
from marginviz.scene import edits
from marginviz.scene.source import TableSource, built_in_source

#: For the loss of only this many, the columns to blame are named in the tooltip alone.
_FEW_ROWS = 2
_CHANGES = "List what differs from the data as it was opened. Each change can be taken back."
_SIZES = [4, 10, 20, 30, 50, 100, 200, 300, 500, 1000, 2000, 5000, 10_000, 100_000, 1_000_000]


def load_built_in(workspace: Workspace, name: str) -> None:
    """Generated sets keep the size, noise and seed of the one before."""
    recipe = replace(workspace.scene.table_source.recipe or Recipe(name), name=name)
    scene = edits.with_source(workspace.scene, built_in_source(recipe))
    workspace.document.edit(scene, f"load {DATA_SETS[name].title}")


class DataPanel(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shown: TableSource | None = None
        self.data_set = ComboBox("Data set", "Real measurements, generated clouds, or nothing.")
        self.picker = ColumnSelector()
        self.size_slider = Slider("Size", "How many points to generate.", 0, len(_SIZES) - 1)
        self.noise_slider = Slider("Noise", "How much the classes scatter.", 0, 20)
        self.size_slider.setPageStep(1)
        self.noise_slider.setPageStep(2)
        self.reseed = button("New sample", "Draw other points by the same rule.", self._reseed)
        self._size, self._noise = label("", "note"), label("", "note")
        self.skipped = label("", "note", wrap=True)
        self.problem = label("", "problem", wrap=True)
        grid = QGridLayout()
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        styled(self, lambda: grid.setColumnMinimumWidth(0, text_width("100,000 points")))
        for line, pair in enumerate(
            [(self._size, self.size_slider), (self._noise, self.noise_slider)]
        ):
            for place, widget in enumerate(pair):
                grid.addWidget(widget, line, place)
        grid.addWidget(self.reseed, 2, 0, 1, 2)
        self._generator = boxed(grid)
        heading = label("Data", "heading")
        self.details = boxed(column(self.picker, self._generator, self.skipped, self.problem))
        self.changes = link("Changes", _CHANGES, lambda: workspace.view_requested.emit("Changes"))
        self.setLayout(column(row(heading, None, self.changes), self.data_set, self.details))
        self.data_set.chosen.connect(lambda name: load_built_in(workspace, name) if name else None)
        self.picker.chosen.connect(self._choose)
        self.size_slider.slid.connect(lambda k, drag: self._generate(drag, size=_SIZES[k]))
        self.noise_slider.slid.connect(lambda k, drag: self._generate(drag, noise=k / 20))
        workspace.throttle.scene_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        old, source = self._shown, self._workspace.scene.table_source
        self._shown = source
        self.problem.hide()
        count = len(source.changes) if source.originals and source.originals.count else 0
        self.changes.setText(counted(count, "change"))
        self.changes.setVisible(count > 0)
        if old and source.continues(old) and source.columns == old.columns:
            self.picker.follow(source.table)
        else:
            self._show_choices(old, source)
        if not (old and source.keeps_rows_of(old) and len(source.dataset) == len(old.dataset)):
            self._show_skipped(source)

    def _show_choices(self, old: TableSource | None, source: TableSource) -> None:
        recipe, table = source.recipe, source.table
        own = [] if recipe else [(None, table.name, table.name)]
        self.data_set.set_options(
            [*own, *((k, d.title, d.description) for k, d in DATA_SETS.items())]
        )
        self.data_set.display(recipe and recipe.name)
        if recipe and not (old and old.recipe == recipe):
            usual = built_in_source(replace(recipe, size=4))  # Only its columns matter.
            self.picker.remember(usual.table, usual.columns)
        with_axes = recipe is None or len(table.columns) - self._workspace.scene.has_row_weights > 3
        self.picker.display(table, source.columns, with_axes=with_axes)
        several = not self._workspace.scene.is_binary
        self.picker.setVisible(
            with_axes or several or len(table.columns[source.columns.label].classes) > 2
        )
        self._generator.setVisible(recipe is not None and DATA_SETS[recipe.name].generated)
        if recipe:
            self._size.setText(counted(recipe.size, "point"))
            self._noise.setText(f"noise {recipe.noise:g}")
            self.size_slider.display(sum(size < recipe.size for size in _SIZES))
            self.noise_slider.display(round(20 * recipe.noise))

    def _show_skipped(self, source: TableSource) -> None:
        skipped = len(source.skipped)
        blame = f". {source.gaps_note}" if skipped > _FEW_ROWS else ""
        noun = "incomplete row" if skipped == source.skipped_count else "row"
        self.skipped.setText(f"{counted(source.skipped_count, noun)} left out{blame}")
        self.skipped.setToolTip(tip(source.skipped_note))
        self.skipped.setVisible(source.skipped_count > 0)

    def _choose(self, choice: ColumnSelection) -> None:
        """The column of weights stays, unless it fails one of the rows that now come in."""
        scene, problem = self._workspace.scene, ""
        try:
            choice.check_weights(scene.table_source.table)
        except InputError as error:
            choice, problem = replace(choice, weight=None), f"The row weights are off. {error}"
        self._workspace.document.edit(edits.with_choice(scene, choice), "choose columns")
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _reseed(self) -> None:
        recipe = self._workspace.scene.table_source.recipe
        self._generate(None, seed=recipe.seed + 1 if recipe else 0)

    def _generate(self, gesture: object, **changes: Any) -> None:
        scene = self._workspace.scene
        if scene.table_source.recipe:
            source = built_in_source(replace(scene.table_source.recipe, **changes))
            self._workspace.document.edit(
                edits.with_source(scene, source), "generate points", gesture
            )
