"""How rows of features, and a classifier of them, appear on the plane."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

from marginviz.learn.arrays import Floats
from marginviz.learn.classifier import Classifier


@dataclass(frozen=True)
class Projection(ABC):
    """A place is a pair of coordinates on the plane."""

    axis_names: tuple[str, str]

    @abstractmethod
    def project(self, X: Floats) -> Floats:
        """The place of each row."""

    @abstractmethod
    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        """Rows at these places: new ones, or those of X moved there within the plane."""

    @abstractmethod
    def restrict(self, classifier: Classifier) -> Classifier:
        """The same score, as a function of places."""


class ColumnProjection(Projection):
    """The two chosen columns are all the features, and each is an axis."""

    def project(self, X: Floats) -> Floats:
        return X

    def unproject(self, places: Floats, X: Floats | None = None) -> Floats:
        return places

    def restrict(self, classifier: Classifier) -> Classifier:
        return classifier
