"""The solvers that a model can name."""

from marginviz.learn.solvers.iterative.gradient import GradientDescent
from marginviz.learn.solvers.iterative.perceptron import PerceptronAlgorithm
from marginviz.learn.solvers.iterative.smo import SequentialMinimal
from marginviz.learn.solvers.iterative.stochastic import StochasticDescent
from marginviz.learn.solvers.solver import ExactSolver, Solver

SOLVERS: dict[str, type[Solver]] = {
    solver.name: solver
    for solver in (
        ExactSolver,
        GradientDescent,
        StochasticDescent,
        PerceptronAlgorithm,
        SequentialMinimal,
    )
}
