"""The exact methods for a dense X.

`solve` settles the limiting cases, `column_generation` which features ℓ1 can do without, and
`continuation` the far rows, in the coordinates of a `basis`. A smooth loss then goes to `newton`,
whose steps under ℓ1 come from `feature_sign`. The hinge becomes a `program`, which `interior_point`
solves on a `working_set` of the points, unless `active_set` can pivot there from a guess.
`zero_one` is the sweep for the 0-1 loss.
"""
