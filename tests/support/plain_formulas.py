"""The formulas of docs/reference/attacks.md, with no pruning and no code of the estimators.

Each function returns gates under the default cost model, or infinity where the attack does not
apply. They are slow, and meant for small sets.
"""

from functools import cache
from itertools import count, product
from math import comb, inf, log2


def choose(a, b):
    return comb(a, b) if 0 <= b <= a else 0


def gates(q):
    return 2 * log2(q) ** 2 + log2(q)


def binomial_series(step, power, length, sign=-1):
    """(1 + sign t^step)^power, for a power of either sign."""
    series = [0] * length
    for i in range(0, (length - 1) // step + 1):
        size = choose(power, i) if power >= 0 else (-1) ** i * comb(i - power - 1, i)
        series[i * step] = sign**i * size
    return series


def times(*factors):
    result = factors[0]
    for other in factors[1:]:
        result = [sum(result[i] * other[d - i] for i in range(d + 1)) for d in range(len(result))]
    return result


def series(length, *pairs):
    return times(*(binomial_series(step, power, length) for step, power in pairs))


@cache
def degree(variables, equations):
    terms = series(2 * equations + 2, (2, equations), (1, -variables - 1))
    return next(d for d in count(1) if terms[d] <= 0)


def xl_with(variables, equations, g, q):
    free = variables - g
    d = degree(free, equations)
    return 3 * gates(q) * q**g * comb(free + d, d) ** 2 * comb(free + 2, 2)


@cache
def xl(variables, equations, q):
    guesses = range(max(0, variables - equations + 1), variables + 1)
    return min(xl_with(variables, equations, g, q) for g in guesses) if equations else 0


def reconciliation(p):
    return xl(p.v, p.m, p.q)


def direct(p):
    """Hashimoto's method."""
    m, q, variables = p.m, p.q, p.k * p.n
    costs = [
        q**l * (xl(m - a - l, m - a, q) + xl(a - 1, a - 1, q)) + (m - a - l + 1) * xl(a, a, q)
        for a in range(1, m + 1)
        for l in range(m - a + 1)
        if variables > max((a + 1) * (m - l - a + 1), a * (m - l) - (a - 1) ** 2 + l)
    ]
    return min([xl(m, m, q), *costs])


def wedge(p):
    v, m = p.v, p.m
    for a in range(2, p.o + 1):
        h = times(binomial_series(1, v + a, a + 1, 1), binomial_series(2, -m, a + 1, 1))[a]
        if h <= 1 and (a - 1) * m > 2 * v and 2 * m > v:
            return 3 * gates(p.q) * comb(v + 2, 2) * comb(v + a, a) ** 2
    return inf


def _shapes(p):
    yield p.v, p.o, p.m
    if 3 * p.o > p.n:
        o = min(p.o, 2 * p.v - 1)
        yield 2 * p.v - o, 2 * o - p.v, 3 * p.m - 2


def truncated_ring(p):
    best = inf
    for (v, o, m), e in product(_shapes(p), range(1, p.q.bit_length())):
        s = 2**e
        for a in range(1, o + 1):
            length = a * (s - 1) + 1
            whole, oil = (series(length, (s, size), (1, -size)) for size in (v + a, a))
            quotient = times(whole, series(length, (2, m), (2 * s, -m)))
            if d := next((d for d in range(2, length) if quotient[d] <= oil[d]), None):
                best = min(best, 3 * gates(p.q) * comb(v + a + 1, 2) * (whole[d] - oil[d] + 1) ** 2)
    return best


def schur_corank(v, m, a, b, period):
    length = a + 2

    def g(step):
        return series(length, (step, m), (step * (period or 1), -m if period else 0))

    x, y = (times(binomial_series(1, v + size, length, 1), g(2)) for size in (a, b))

    def coefficient(i, j):
        return sum(g(1)[t] * x[i - t] * y[j - t] for t in range(min(i, j) + 1))

    return coefficient(a, b) - coefficient(a + 1, b - 1)


def schur_macaulay(p):
    best = inf
    for (v, o, m), period in product(_shapes(p), (None, 2, 4)):
        for a, b in ((i, j) for i in range(2, o + 1) for j in range(i + 1)):
            corank = schur_corank(v, m, a, b, period)
            if schur_corank(v, m, a, b, None) > 1:
                continue
            if not (corank <= 0 and b >= 1 if period else corank <= 1 and (a - 1) * m >= 2 * v):
                continue
            rows = [
                (m * comb(v + a, a - w) * comb(v + b, b), comb(v + w, w))
                for w in (2, 4, 8, 16, 32)
                if w <= min(a, period or a)
            ] + [
                (comb(v + a, a + w) * comb(v + b, b - w), comb(a + w, w))
                for w in (1, 2, 4, 8, 16, 32)
                if w <= b
            ]
            rho = sum(number * weight for number, weight in rows) / sum(n for n, _ in rows)
            best = min(best, 3 * gates(p.q) * rho * (comb(v + a, a) * comb(v + b, b)) ** 2)
    return best


def just_guess(p):
    m, q, variables = p.m, p.q, p.k * p.n

    def r(x):
        return x * x + 5 * x - 2

    best = inf
    for g, solved in product(range(m + 1), repeat=2):
        linear = m - g - solved
        if (
            0 <= linear <= g
            and 2 * (variables - m) >= solved * (2 * (m - g) - solved - 1)
            and variables - 1 >= (linear - 1) * (m - g + 2)
        ):
            work = solved + sum(r(g + i) for i in range(solved)) + linear**2 * r(g + solved)
            work += 2 * linear**3 / 3 + (m * m + 3 * m - 1) * q * (1 - q**-g) / (q - 1)
            best = min(best, gates(q) * q**g * work)
    return best


def polynomial_xl(p):
    m, costs = p.m, []
    for g in range(1, m + 1):
        terms = series(2 * m + 3, (2, m), (1, g - m - 1))
        d = next(d for d in count(2) if terms[d] <= 1)
        size = sum(max(0, c) for c in series(d + 1, (2, m), (1, g - m)))
        once = g * g * size * comb(m - g + d, d) * comb(m + d, d)
        costs.append(once + p.q**g * (size**2 * comb(g + d, d) + size**2.81))
    return gates(p.q) * min(costs)


def rectangular_minrank(p):
    n, m, v = p.n, p.m, p.v

    def e(c, b):
        terms = (
            choose(c, v + i) * comb(n + i - 1, i) * comb(v + b - i, b - i) for i in range(b + 1)
        )
        return sum((-1) ** i * term for i, term in enumerate(terms))

    def cost(c):
        for b in count(1):
            if sum((-1) ** j * choose(m, j) * e(c, b - 2 * j) for j in range(b // 2 + 1)) <= 1:
                return 3 * gates(p.q) * (v + 1) ** 2 * (comb(c, v) * comb(v + b, b)) ** 2

    return min(map(cost, range(v + 1, m + 1)), default=inf)


@cache
def partitions(total, least=1):
    found = [(total,)] if total >= least else []
    for first in range(least, total // 2 + 1):
        found += [(first, *rest) for rest in partitions(total - first, first)]
    return found


def whipping(p, a):
    """(u, r, w) of the geometric attack's structural mode, or None if a is out of range."""
    u = 2 * p.k + a
    if p.round < 3:
        r = 2 * a + comb(a, 2)
        return (u, r, u + r) if a <= max(0, 2 * (p.n - p.m) - 4) else None
    if p.n - p.m < 2 or a > (p.k if p.n - p.m > 2 else 0):
        return None
    r = p.k * a - comb(a, 2)
    return u, r, min(p.m, r + 3 * p.k + 2 * a)


def geometric_allows(p, d, a, h, g, b0, l, blocks):
    """The attack's conditions. In the generic mode a is None and h is 0."""
    total, equations = sum(blocks), p.m - d
    pairs = (total**2 - sum(b * b for b in blocks)) // 2
    u, variables = 0, p.k * p.n
    if a is not None:
        if not whipping(p, a):
            return False
        u, _, w = whipping(p, a)
        variables -= u * (equations - h)
        if h < w or (d and g + h - u < 1):
            return False
    return (
        (d == 0 or p.round < 3)
        and equations == h + g + total + b0
        and 0 <= l <= b0
        and variables >= equations
        and b0 * (total + l + 1) <= variables - u + 1
        and b0 * total + pairs <= variables - equations + 1
    )


def geometric_points(p):
    for a in (None, *range(p.m)):
        if a is not None and not whipping(p, a):
            continue
        for h in (0,) if a is None else range(whipping(p, a)[2], p.m):
            for d, g, b0 in product(range(p.m - h), repeat=3):
                for blocks, l in product(partitions(p.m - h - d - g - b0), range(b0 + 1)):
                    if geometric_allows(p, d, a, h, g, b0, l, blocks):
                        yield d, a, h, g, b0, l, blocks


def geometric_at(p, d, a, h, g, b0, l, blocks):
    q, unit, equations = p.q, gates(p.q), p.m - d

    def ev(x):
        return x * x + 2 * x - 1

    def s(variables, rows=None):
        rows = rows or variables
        return min(xl(variables, rows, q), unit * q**variables * rows * ev(variables))

    def la(x, y):
        return x * max(y, 1) * max(1, min(x, y)) ** 0.81

    later = [sum(blocks[i + 1 :]) for i in range(len(blocks))]
    setup = b0 * s(sum(blocks) + l) + sum(b * s(t) for b, t in zip(blocks, later, strict=True) if t)
    inner = sum(map(s, blocks))
    if b0 > l:
        inner += s(b0 - l, b0 - l + g)
    else:
        inner += unit * (2 * b0**3 + b0**2 + g * (ev(b0) + 1) if b0 else g)
    if a is None:
        known = [g + t for t in later]
        sub = sum(
            2 * equations - 1 + bool(f) * (ev(f) + (equations - f) * (2 * f - 1)) for f in known
        )
        cost = setup + q**g * (inner + unit * sub)
    else:
        (u, r, w), e = whipping(p, a), q.bit_length() - 1
        z = h - w
        c, rows = e * (u - min(z, u)), e * (w - r)
        y = min(rows, c)
        binary = 0 if not r else 4 * max(1, log2(c - y)) * 2 ** (c - y) if c > y else e * r
        end = unit * la(z, u) + q ** (min(z, u) - z) * (la(rows, c) + 2 ** (y - rows) * binary)
        cost = setup + q ** (g + h - u) * inner + q ** (h - u) * end
    return cost * q**d / (d * (q - 1)) if d else cost


def geometric(p):
    return min((geometric_at(p, *point) for point in geometric_points(p)), default=inf)
