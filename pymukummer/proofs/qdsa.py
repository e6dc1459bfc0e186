"""Claims on qDSA's formulas: identities for general points, and every case on the toy curve."""

from itertools import compress, product

from .. import kummer
from ..field import FQ, Vector, all_nonzero
from ..params import DUAL_THETA, GENERATOR, Element, Q
from ..schemes.qdsa import formulas as qdsa_formulas
from . import biquadratic
from .algebra import Algebra, require
from .claim import exhaustive, symbolic
from .lanes import TOY, LaneField, Lanes, columns
from .settings import quintic
from .surface import fast_point, inverse_L, to_general
from .toy import gather, require_same_point, require_zero, toy_group

# The pairs of coordinates are in the order of `residuals`.
_PAIRS = (0, 1), (2, 3), (0, 2), (1, 3), (0, 3), (1, 2)


@symbolic(excludes="τ = 0, K2 = 0, and a double root d", modulus=Q)
def qdsa_decompress_inverts_compress(A: Algebra) -> None:
    """For X on the surface, compress gives the a, b, τ and σ of qDSA's Algorithm 4, and decompress
    gives X back, whichever root the exponentiation finds."""
    X = A.variables(4, [FQ.value(x) for x in kummer.project(FQ, GENERATOR)])
    left, right = kummer.quartic(A, X)
    A.assume_zero(left - right)
    L = [sum(X[j] * qdsa_formulas.KAPPA_HAT[3 - (i ^ j)] for j in range(4)) for i in range(4)]
    a, b, d = L[0] / L[2], L[1] / L[2], L[3] / L[2]
    K2, K3 = qdsa_formulas.k2_and_k3(A, a, b, 1)
    R = K2 * d - K3
    for sigma, root in product((0, 1), (R, -R)):
        A.odd, A.square_roots = [R if sigma else -R], [root]
        *elements, tau, sign = qdsa_formulas.compress(A, X)
        A.require_equal(elements, (a, b), "a or b")
        require((tau, sign) == (1, sigma), "a bit is wrong")
        point, ok = qdsa_formulas.decompress(A, a, b, 1, sigma)
        require(ok, "a point is refused")
        A.require_proportional(point, X, "the point")


@symbolic(excludes="what biquadratic_forms_add excludes", modulus=Q)
def qdsa_check_follows_group_law(A: Algebra) -> None:
    """The six residuals are those of Flynn's biquadratic forms. So with U = ±(P + Q), V = ±(P - Q)
    and S all transformed by H, each is (Ui·Sj - Uj·Si)·(Vi·Sj - Vj·Si), up to a constant."""
    X, Y, S = fast_point(A), fast_point(A), A.variables(4)
    values = biquadratic.forms(quintic(A.curve), to_general(A, X), to_general(A, Y))
    forms = list(zip(biquadratic.ENTRIES, values, strict=True))
    M = [kummer.hadamard(tuple(row)) for row in inverse_L()]

    def B(n: int, m: int) -> Element:
        """Twice the form for Un·Vm + Um·Vn."""
        return sum(
            x * ((M[i][n] * M[j][m] + M[j][n] * M[i][m]) * (1 if i == j else 2))
            for (i, j), x in forms
        )

    m = DUAL_THETA
    # `residuals` multiplies the equations for two opposite pairs by the same constant.
    scales = [m[0] * m[j] - m[k] * m[l] for j, k, l in ((1, 2, 3), (2, 1, 3), (3, 1, 2))]
    expected = (
        (B(i, i) * S[j] ** 2 - 2 * B(i, j) * S[i] * S[j] + B(j, j) * S[i] ** 2) * scales[n // 2]
        for n, (i, j) in enumerate(_PAIRS)
    )
    residuals = qdsa_formulas.residuals(A, X, Y, kummer.hadamard(S))
    A.require_proportional(residuals, tuple(expected), "a residual")


@exhaustive(excludes="an S that H takes to a point with a zero coordinate")
def qdsa_check_accepts_nothing_else() -> None:
    """If those six products vanish, then S is U or V. A product vanishes if U or V has S's ratio
    of coordinates i and j, and of any two ways to group four coordinates by equal ratios that
    between them join every pair, one joins all four."""
    for by_U, by_V in product(product(range(4), repeat=4), repeat=2):
        if all(by_U[i] == by_U[j] or by_V[i] == by_V[j] for i, j in _PAIRS):
            require(len(set(by_U)) == 1 or len(set(by_V)) == 1, "another point passes")


@exhaustive(excludes="other fields")
def toy_qdsa_compression() -> None:
    """Modulo 43, for every a, b, τ and σ, decompress succeeds exactly when compress gives them for
    a point of the surface, and it returns that point."""
    surfaces = toy_group().surface, toy_group(is_twist=True).surface
    X: Vector = tuple(Lanes(x.values + y.values) for x, y in zip(*surfaces, strict=True))
    F = LaneField(len(X[0].values))
    encoding = qdsa_formulas.compress(F, X)
    point, ok = qdsa_formulas.decompress(F, *encoding)
    require_zero(ok ^ 1, 1, "a point is refused")
    require_same_point(F, point, X, 1, "the point")
    used = set(zip(*(x.values for x in encoding), strict=True))
    everything = list(product(range(TOY.q), range(TOY.q), (0, 1), (0, 1)))
    _, ok = qdsa_formulas.decompress(LaneField(len(everything)), *columns(everything))
    require_zero(ok ^ Lanes(e in used for e in everything), 1, "an encoding is misjudged")


@exhaustive(excludes="other fields")
def toy_qdsa_check_accepts() -> None:
    """Modulo 43, for every P and Q, check accepts ±(P + Q), and so ±(P - Q)."""
    for G in (toy_group(), toy_group(is_twist=True)):
        for i in (i for i, opposite in enumerate(G.negative) if i <= opposite):
            P, S = G.everywhere(G.surface, i), gather(G.surface, G.sums[i])
            require_zero(qdsa_formulas.check(G.field, P, G.surface, S) ^ 1, 1, "a sum is refused")


@exhaustive(excludes="other fields, and other P")
def toy_qdsa_check_refuses() -> None:
    """Modulo 43, for a P of each degree, every Q and every other S, check accepts only if H takes S
    and one of ±(P + Q) and ±(P - Q) to points that have a zero coordinate."""
    G = toy_group()
    halves = [i for i, opposite in enumerate(G.negative) if i <= opposite]
    Qs, Ss = zip(*product(halves, repeat=2), strict=True)
    F, is_plain = LaneField(len(Qs)), all_nonzero(G.field, *kummer.hadamard(G.surface))
    Q_points, (*S_points, S_is_plain) = gather(G.surface, Qs), gather((*G.surface, is_plain), Ss)
    for i in {D.degree: i for i, D in enumerate(G.points)}.values():
        P: Vector = tuple(F.constant(x.values[i]) for x in G.surface)
        accepted = qdsa_formulas.check(F, P, Q_points, tuple(S_points)).values
        for lane in compress(range(len(Qs)), accepted):
            sums = [G.sums[k][Qs[lane]] for k in (i, G.negative[i])]
            is_right = Ss[lane] in sums or G.negative[Ss[lane]] in sums
            is_plain_case = S_is_plain.values[lane] or all(is_plain.values[k] for k in sums)
            require(is_right or not is_plain_case, "another point passes")
