"""The exact solver for a `JointProblem`."""
