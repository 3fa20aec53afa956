"""The exact methods for a dense X with few columns.

`solve` settles the limiting cases, and `continuation` the far rows, in the coordinates of a
`basis`. A smooth loss then goes to `newton`. The hinge becomes a `program`, which `interior_point`
solves on a `working_set` of the points. `zero_one` is the sweep for the 0-1 loss.
"""
