"""Awkward joint problems: python -m tests.benchmarks.joint_soundness [COUNT]"""

import sys

from tests.benchmarks.soundness import check
from tests.joint_problems import awkward, verdict


def ordinary(seed):
    return verdict(awkward(seed))


def extreme(seed):
    return verdict(awkward(seed, extreme=True))


def large(seed):
    return verdict(awkward(seed, large=True))


def main(count):
    refuted = check(ordinary, count, "CVXPY, on ordinary tables")
    refuted += check(extreme, count // 2, "CVXPY, on extreme ones")
    refuted += check(large, count // 20, "CVXPY, on large ones")
    if refuted:
        sys.exit(f"Refuted: {', '.join(refuted)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
