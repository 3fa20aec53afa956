"""Degenerate, far-flung, wide, weighted problems: python -m tests.benchmarks.soundness [COUNT]"""

import sys
from collections import Counter

from threadpoolctl import threadpool_limits

from tests.benchmarks.measuring import heading, row
from tests.far_problems import far_verdict
from tests.problems import verdict
from tests.weighted_problems import weighted_verdict
from tests.wide_problems import wide_problem


def wide_verdict(seed):
    return verdict(seed, wide_problem)


def main(count):
    refuted = check(verdict, count, "CVXPY") + check(far_verdict, count // 2, "Among other lines")
    refuted += check(wide_verdict, count // 10, "CVXPY, with many features")
    refuted += check(weighted_verdict, count, "CVXPY, with weights and several classes")
    if refuted:
        sys.exit(f"Refuted: {', '.join(refuted)}")


def check(judge, count, title):
    with threadpool_limits(1):
        verdicts = [judge(seed) for seed in range(count)]
    heading("Our status", title, "Problems", words=2)
    for kind, number in sorted(Counter(verdicts).items()):
        row(*kind, f"{number:,}")
    return [f"{judge.__name__}({k})" for k, (_, said) in enumerate(verdicts) if said == "REFUTES"]


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10_000)
