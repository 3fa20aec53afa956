"""Wide sparse problems, such as bags of words. Nothing here is imported by a dense fit.

    `solve` picks `ridge` or `lasso`. Both take `newton` steps, and are certified by the `problem`.

Every method is Newton's, on a smoothed objective where the real one has kinks. Dense matrices are
of bounded size, and a result is called optimal only by its duality gap or residual.
"""
