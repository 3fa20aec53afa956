"""The stepping solvers, and their registry."""

from marginviz.learn.solvers.iterative.base import IterativeSolver
from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.learn.solvers.iterative.perceptron import PerceptronAlgorithm
from marginviz.learn.solvers.iterative.stochastic import StochasticDescent

ITERATIVE_SOLVERS: dict[str, type[IterativeSolver]] = {
    rule.name: rule for rule in (GradientDescent, StochasticDescent, PerceptronAlgorithm)
}
