"""What a release is asked: Python calls, with the names of `answers.NAMES`, and command lines.

Descents are short, since a long one magnifies rounding and ends elsewhere on another processor.
"""

from itertools import product

CONVEX = ("perceptron", "hinge", "squared-hinge", "logistic", "exponential", "squared")
LOSSES = ("zero-one", *CONVEX)
REGULARISERS = ("none", "l1", "l2")
BIASES = ("free", "penalised")
SCALES = ("none", "standard", "range")
VIEWS = ("plane", "loss", "descent", "landscape", "path", "points", "compare")
GENERATED = (
    "separable",
    "overlapping",
    "outlier",
    "imbalanced",
    "badly-scaled",
    "circles",
    "moons",
)

#: Scenes for the release to save, and the arguments of `render` that describe each.
SCENES = {
    "one-against-rest": "fruit.csv --positive Birne --loss squared-hinge --C 4 --scale range",
    "descent": "marks.csv --loss logistic --solver gd --learning-rate 0.01 --steps 12",
    "curved": "marks.csv --kernel poly --degree 3 --gamma 0.3 --scale standard --lambda 0.2",
    "from-a-start": "--lesson extra.toml --step 1",
}


def grid(data, **choices):
    for values in product(*choices.values()):
        options = (f"{name}={value!r}" for name, value in zip(choices, values, strict=True))
        yield f"fit({data}, {', '.join(options)})"


def calls():
    yield from grid("X, mixed, C=2.5", loss=LOSSES, regulariser=REGULARISERS, bias=BIASES)
    yield from grid("X, apart, lam=0.3", loss=LOSSES, regulariser=REGULARISERS)
    yield from grid("X, mixed, C=3.3", loss=LOSSES, scale=SCALES[1:], bias=BIASES)
    yield from grid("X3, mixed, C=1.7", loss=LOSSES, regulariser=("l1", "l2"))
    for labels in ("apart", "mixed"):
        yield from grid(f"X, {labels}, C=inf", regulariser=REGULARISERS, bias=BIASES)
        for strength in ("C=0", "lam=0", "lam=inf", "C=0.001", "C=1000"):
            yield from grid(f"X, {labels}, {strength}", loss=("hinge", "logistic"))
        yield from grid(f"X, {labels}, solver='perceptron'", steps=(3, 40), scale=SCALES)
    yield from grid("X, apart, C=inf", scale=SCALES[1:])
    for solver in ("gd", "sgd"):
        short = f"X, mixed, solver={solver!r}, steps=7"
        yield from grid(f"{short}, learning_rate=0.013", loss=CONVEX, regulariser=REGULARISERS)
        yield from grid(short, loss=LOSSES)
        yield from grid(f"{short}, learning_rate=0.013, lam=2", bias=BIASES, scale=SCALES[1:])
        yield from grid(f"{short}, learning_rate=0.002", kernel=("poly", "rbf"))
    yield from grid("X, mixed, solver='sgd', steps=20, learning_rate=0.03", seed=(0, 1, 99))
    yield from grid("X, mixed, C=2.5", kernel=("poly", "rbf"), loss=LOSSES)
    yield from grid("X, mixed, kernel='poly'", degree=(1, 3), gamma=(0.2, 2), bias=BIASES)
    yield from grid("X, mixed, kernel='rbf', C=inf", gamma=(0.2, 2), scale=SCALES)
    yield from grid("X, mixed, loss='logistic'", kernel=("poly", "rbf"), regulariser=["l1"])
    for labels in LABELS:
        yield f"fit(X, {labels}).predict([[0, 1], [4, 0]])"
    for options in ("C=1", "scale='range'", "kernel='poly'", "kernel='rbf', scale='standard'"):
        yield f"fit(X, mixed, {options}).decision_function([[0, 1], [4, 0], [2, 2]])"
        yield f"fit(X, mixed, {options}).predict(X)"
    for options in BAD_OPTIONS:
        yield f"fit(X, mixed, {options})"
    yield from OTHER_CALLS.strip().splitlines()


LABELS = (
    "apart > 0",
    "(apart > 0).astype(int)",
    "apart * -2.5",
    "apart.tolist()",
    "apart[:, None]",
    "np.where(apart > 0, 'cat', 'dog')",
    "np.where(apart > 0, '10', '9')",
    "np.where(apart > 0, 'Yes', 'no')",
    "np.where(apart > 0, 'b', 'a').astype(object)",
    "pd.Series(np.where(apart > 0, 'b', 'a'), dtype='category')",
)

BAD_OPTIONS = (
    *(
        f"{name}='nonsense'"
        for name in ("loss", "regulariser", "bias", "scale", "solver", "kernel")
    ),
    *(f"{name}={bad}" for name in ("C", "lam", "gamma") for bad in ("-1", "nan", "1e31", "'1'")),
    *(f"{name}={bad}" for name in ("steps", "seed", "degree") for bad in ("-1", "1.5")),
    *(f"learning_rate={bad}" for bad in ("0", "-1", "inf")),
    "degree=0",
    "gamma=0",
    "C=1, lam=1",
    "C=inf, loss='logistic'",
    "C=inf, solver='gd'",
)

OTHER_CALLS = """
fit(X, mixed)
fit(X, mixed, 'logistic')
fit(X, mixed, 'squared', 'l1')
fit(X, mixed, 'squared-hinge', 'l2', 10)
fit(y=mixed, X=X, C=None, lam=None, learning_rate=None, steps=None)
fit(X, mixed, C=np.float32(0.5), seed=np.int64(3))
fit(X.tolist(), tuple(mixed))
fit(pd.DataFrame(X, columns=['a', 'b']), pd.Series(mixed))
fit(X[:, 0], mixed)
fit(X[:, :1], apart, C=inf)
fit(X * [1, 100], mixed, 'logistic')
fit([[0, 0], [2, 0]], [0, 1], C=inf)
fit([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1], solver='perceptron')
fit(X, apart, solver='perceptron', learning_rate=0.5)
fit(X, mixed, solver='gd', steps=0)
fit(X, mixed, 'squared', solver='gd', learning_rate=0.005, steps=100)
fit(X, mixed, 'squared', solver='gd', learning_rate=10, steps=500)
fit(X[:, 0], apart).predict([0, 5])
fit(X, mixed).predict(X3)
fit(X, mixed).decision_function([[0, nan]])
fit(X, mixed[:-1])
fit(X, np.ones(9))
fit(X, np.where(mixed > 0, 1, nan))
fit(X, [None, *mixed[1:]])
fit(X * nan, mixed)
fit(X * inf, mixed)
fit(X * 1j, mixed)
fit([['a', 'b'], ['c', 'd']], [0, 1])
fit([[1, 2], [3]], [0, 1])
fit([], [])
show(X, mixed[:-1])
show(X, mixed, loss='nonsense')
"""


def commands(scenes):
    """`scenes` are the names of the scene files that are kept."""
    for name in ("", "fit ", "render ", "text ", "lessons "):
        yield f"{name}--help"
    for source in ("iris", "penguins", "and", "xor", *GENERATED):
        yield f"fit {source} --json"
    for loss, regulariser in product(LOSSES, REGULARISERS):
        yield f"fit marks.csv --loss {loss} --regulariser {regulariser} --C 3 --json"
    for loss in LOSSES:
        yield f"render marks.csv --loss {loss} --lambda 0.4 -o out.csv"
    for options in MODELS.strip().splitlines():
        yield f"fit {options} --json"
        yield f"render {options} -o out.csv"
    for scene in scenes:
        yield f"fit {scene} --json"
        yield f"render {scene} -o out.csv"
    for view in VIEWS:
        yield f"render bare.txt --solver gd --steps 5 --view {view} --size 300x200 -o out.png"
    for lesson, steps in (("version-1.toml", range(1, 6)), ("extra.toml", (1, 2))):
        for step, suffix in product(steps, ("csv", "marginviz")):
            yield f"render --lesson {lesson} --step {step} -o out.{suffix}"
    yield from OTHER_COMMANDS.strip().splitlines()
    yield from REFUSED_COMMANDS.strip().splitlines()


MODELS = """
river.tsv --x warmth --y depth --label trout
river.tsv --x 3 --y 2 --label 5 --positive no
marks.csv --bias penalised --scale standard
marks.csv --scale range --lambda 0.05
marks.csv --C 0
marks.csv --C inf
marks.csv --lambda inf
marks.csv --kernel poly --degree 3 --gamma 0.1
marks.csv --kernel rbf --gamma 0.4 --C inf
marks.csv --solver gd --learning-rate 0.003 --steps 9
marks.csv --solver sgd --learning-rate 0.003 --steps 15 --seed 4
fruit.csv --positive Birne
fruit.csv --positive Apfel --negative Kirsche --C inf
fruit.csv --positive Birne --negative Apfel
bare.txt --C inf
bare.txt --solver perceptron
bare.txt --loss logistic --lambda 0
sparse.libsvm --C 7
descent.marginviz --solver exact --loss hinge --C 5 --x sleep --y hours
"""

OTHER_COMMANDS = """
--version
lessons
fit iris
fit IRIS --C=10 --json
fit iris --x 'sepal length' --y 'petal width' --positive virginica --negative versicolor --loss logistic --json
fit moons --seed 5 --loss squared --json
fit and --solver perceptron --json
fit xor --C inf --json
render -o out.marginviz
render moons --seed 5 --loss logistic --lambda 2 --bias penalised -o out.marginviz
render bare.txt -o out.png
render bare.txt --output out.svg
render bare.txt --size 400X300 -o OUT.PDF
render bare.txt -o out.py
render bare.txt --solver gd --steps 3 --size 150x100 -o out.gif
render --lesson slack --size 300x200 -o out.png
render --lesson 1 --step 2 -o out.svg
render --lesson version-1.toml --size 300x200 -o out.png
render --lesson version-1.toml --step 6 --size 300x200 -o out.png
render --lesson extra.toml --step 3 -o out.svg
render --lesson extra.toml --step 4 -o out.svg
render --lesson version-1.toml --step 4 --C 0.3 -o out.csv
text --C 0.7 --json
text reviews --C 0.3 --seed 2 --json
text notes.csv
text notes.csv --json
text notes.csv --C 9 0.7 --seed 3 --json
text notes.csv --features counts --C 0.7 3 --cv --json
text notes.csv --features tfidf --C 0.7 30 --json
text notes.csv --features tfidf --cv --seed 1 --json
"""  # noqa: E501

REFUSED_COMMANDS = """
--nonsense
lessons extra
fit
fit nonsense
fit absent.csv
fit absent.marginviz
fit empty
fit one-class.csv
fit marks.csv --x absent
fit marks.csv --x 9
fit marks.csv --x passed
fit marks.csv --positive absent
fit marks.csv --positive yes --negative yes
fit iris --loss nonsense
fit iris --C -1
fit iris --C nan
fit iris --C 1 --lambda 1
fit iris --C inf --loss logistic
fit iris --steps 1.5
fit iris --learning-rate 0
fit iris --kernel poly --degree 0
fit iris --kernel rbf --regulariser l1
render iris
render iris -o out.nonsense
render iris -o absent/out.csv
render marks.csv -o marks.csv
render iris --view loss -o out.csv
render iris --view nonsense -o out.png
render iris --size 300x200 -o out.csv
render iris --size 5x5 -o out.png
render iris --size wide -o out.png
render iris --step 1 -o out.png
render iris --lesson slack -o out.png
render --lesson nonsense -o out.png
render --lesson version-1.toml --step 0 -o out.png
render --lesson version-1.toml --step 7 -o out.png
text absent.csv
text notes.csv --C -1
text notes.csv --seed -1
text notes.csv --features nonsense
"""
