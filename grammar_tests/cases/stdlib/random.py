import random
def seeded(seed, draw, count=4):
    generator = random.Random(seed)
    return [draw(generator) for _ in range(count)]
def shuffled(generator):
    items = list(range(10))
    generator.shuffle(items)
    return items
random.seed(7)
state = random.getstate()
# Each line is an expression.
random.random(), random.randint(1, 6), random.setstate(state), random.random()
[seeded(seed, lambda r: r.random(), 1) for seed in (0, -5, 2**100, 1.5, 10**7000 // 7)], seeded(1, lambda r: r.random(), 700)[-1]
seeded(1, lambda r: (r.getrandbits(5), r.getrandbits(70), r.randrange(10**30), r.randrange(9, 0, -3), r.randint(-2**62, 2**62), r.choice("abc")))
seeded(2, shuffled, 2), seeded(3, lambda r: (r.sample(range(10), 4), r.sample(range(1000), 7), r.sample("ab", 3, counts=[2, 4])), 2)
seeded(4, lambda r: (r.choices("abc", k=3), r.choices("abc", [1, 0, 5.5], k=3), r.choices("ab", cum_weights=[1, 3])))
seeded(5, lambda r: (r.uniform(1, 9), r.triangular(0, 10, 2), r.gauss(5, 2), r.normalvariate(), r.lognormvariate(0, 1), r.expovariate(2)))
seeded(6, lambda r: (r.gammavariate(0.5, 2), r.gammavariate(1, 2), r.gammavariate(9, 2), r.betavariate(2, 3), r.paretovariate(3), r.weibullvariate(1, 2)))
seeded(7, lambda r: (r.binomialvariate(20, 0.1), r.binomialvariate(1000, 0.7), r.binomialvariate()), 30)
random.randint(5, 1)
random.randrange(0)
random.choice([])
random.sample([1], 2)
random.sample({1}, 1)
random.choices("a", [0])
