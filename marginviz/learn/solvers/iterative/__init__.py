"""The solvers that take steps, which can be played and replayed."""
