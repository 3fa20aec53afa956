"""The proof that the hinge's optimum is w = 0, where no line beats naming the larger class.

Then that whole class lies on its margin line, and no working set is small. The proof is an α for
it that balances the smaller class's full pull. Shares of the form 1 / (1 + exp(−v·row)) stay within
their bounds by themselves, and Newton's method finds the v in a few passes.
"""

from dataclasses import replace

import numpy as np

from marginviz.learn.cancel import checkpoint
from marginviz.learn.solvers.dense.program import CERTIFIED, PrimalDualPair, Program
from marginviz.learn.solvers.newton_step import solve_damped

_MOST_STEPS = 16
#: A step that would change a typical point's log odds by more is shortened to this.
_LONGEST_STEP = 3.0


def optimum_without_line(program: Program) -> PrimalDualPair | None:
    """None if w = 0 is not shown to be optimal. The last unknown must be b."""
    count = program.points
    y, costs = program.rows[-1, :count], program.high[:count]
    u, alpha = np.zeros(len(program.quadratic)), np.zeros(len(program.target))
    u[-1] = np.sign(y @ costs)
    larger = y * u[-1] > 0
    alpha[:count] = np.where(larger, 0.0, costs)
    needed = program.quadratic * u - program.rows @ alpha
    rows, costs = program.rows[:, :count].compress(larger, axis=1), costs[larger]
    if not 0 < (share := needed[-1] * u[-1] / (total := costs.sum())) < 1:
        return None
    odds = np.full(len(costs), np.log(share / (1 - share)))
    for _ in range(_MOST_STEPS):
        checkpoint()
        shares = 1 / (1 + np.exp(-odds))
        pull = costs * shares
        if np.abs(miss := needed - rows @ pull).max() <= 1e-13 * total:
            alpha[:count][larger] = pull
            found = program.certify(u, alpha)
            return replace(found, freedom=0) if found.within(CERTIFIED / 1e3) else None
        step = solve_damped((rows * (pull * (1 - shares))) @ rows.T, miss) @ rows
        odds += step * (_LONGEST_STEP / max(step.std(), _LONGEST_STEP))
    return None
