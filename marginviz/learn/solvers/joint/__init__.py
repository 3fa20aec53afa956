"""The exact solver for a `JointProblem`: Newton's method for the softmax, and an interior-point
method for the hinge. An array with an entry for each class has the classes along its first axis.
"""
