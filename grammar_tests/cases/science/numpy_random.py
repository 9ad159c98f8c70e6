import numpy as np

DRAWS = [
    ("random", ()), ("uniform", (2, 5)), ("normal", (10, 2)), ("standard_normal", ()), ("lognormal", (0, 0.5)), ("exponential", (3,)),
    ("gamma", (0.4, 2)), ("gamma", (3.5,)), ("beta", (0.5, 0.7)), ("beta", (2, 9)), ("chisquare", (3,)), ("f", (4, 9)), ("standard_t", (5,)),
    ("standard_cauchy", ()), ("weibull", (1.5,)), ("pareto", (3,)), ("laplace", (1, 2)), ("logistic", (1, 2)), ("gumbel", (1, 2)),
    ("triangular", (0, 1, 5)), ("binomial", (10, 0.3)), ("binomial", (900, 0.8)), ("binomial", (10**7, 0.4)), ("binomial", (5, 0)), ("poisson", (3,)), ("poisson", (250,)),
    ("geometric", (0.5,)), ("geometric", (0.02,)), ("negative_binomial", (4, 0.3)), ("multinomial", (200, [0.2, 0.5, 0.3])), ("dirichlet", ([1, 2, 0.5],)),
]
for make in (np.random.RandomState, np.random.default_rng):
    for name, parameters in DRAWS:
        draw = getattr(make(7), name)
        # Enough samples to reach the rare branches, after which any slip shows in the next one.
        print(name, round(float(np.sum(draw(*parameters, size=3000))), 6), repr(np.round(draw(*parameters), 10)))
    stream = make(2024)
    print(stream.choice(10), stream.choice(["a", "b", "c"], 4), stream.choice(9, (2, 2), replace=False), repr(stream.choice([1.5, 2.5])))
    print(stream.choice(3, 5, p=[0.1, 0.6, 0.3]), stream.choice(5, 4, False, [0.5, 0.2, 0.1, 0.1, 0.1]), stream.choice(20000, 600, False)[:3])
    items, grid = list("abcdef"), np.arange(8).reshape(4, 2)
    stream.shuffle(items)
    stream.shuffle(grid)
    print(items, grid.tolist(), stream.permutation(6), stream.permutation([1.5, 2, 3]), stream.normal([0, 100], [1, 5], (2, 2)), type(stream.random()))

np.random.seed(42)
rng = np.random.default_rng(42)

# Each line is an expression.
np.random.rand(2), np.random.randn(1, 2), np.random.randint(10), np.random.randint(-5, 5, 4), np.random.randint(2**40, size=2), np.random.randint([1, 10], 20)
rng.integers(10), rng.integers(1, 6, 5, endpoint=True), rng.random(), rng.integers(2**40, size=2), rng.integers(0, 2**32, 2), rng.integers([1, 10], 20)
rng.choice(np.arange(6).reshape(3, 2), 2), rng.permuted(np.arange(6).reshape(2, 3), axis=1), rng.permutation(np.eye(3), axis=1)
np.random.RandomState([1, 2, 3]).rand(), np.random.default_rng([1, 2, 3, 4, 5]).random(), np.random.default_rng(2**80).random(), np.random.default_rng(0).random()
np.random.seed(-1)
np.random.randint(5, 5)
np.random.normal(0, -1)
np.random.choice(3, 4, replace=False)
np.random.choice(2, p=[0.5, 0.6])
np.random.choice([])
rng.binomial(5, 1.5)
