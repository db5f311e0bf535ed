// What the QR kernels share. A column has alpha on the diagonal, and below is the largest top word of the parts under that.

uint topOf(T x) { return top(largestPart(x)); }

// A column is scaled by a power of two, so that its squares neither overflow nor vanish.
int exponentOfColumn(T alpha, uint below) { return clampedField(withTop(Real(0), max(below, topOf(alpha)))); }

// R gets the diagonal, and the scaled column times the inverse is the reflector.
struct Reflector {
    T diagonal, inverse, weight;
};

// The squares are those of the scaled elements under the diagonal.
Reflector reflectorOf(T alpha, uint below, Real squares) {
    int exponent = exponentOfColumn(alpha, below);
    T first = mul(normalizer(exponent), alpha);
    Real beta = root(magnitude(add(squares, squaredModulus(first)))) | (~realPart(first) & SIGN);
    T lead = sub(first, fromReal(beta));
    if (below == 0 && isZero(squares) && isReal(alpha)) return Reflector(alpha, T(0), T(0));
    return Reflector(fromReal(mul(beta, fieldBits(exponent))), reciprocal(lead), mul(reciprocal(negated(beta)), lead));
}

// The factor that scales element (i, j) of [A B], or once solved undoes that in R, X and the residuals.
Real leastSquaresScale(ivec2 shifts, int i, int j, int cols, bool solved) {
    int given = j < cols ? shifts.x : shifts.y, undone = j < cols ? (i <= j ? -shifts.x : 0) : (i < cols ? shifts.x : 0) - shifts.y;
    return fieldBits(BIAS + (solved ? undone : given));
}
