// Correctly rounded division. Drivers' quotients differ, so theirs is only an estimate, put right in integers.

// Divides the significands of two normal numbers, giving a number in (1/2, 2) and the sign of its error.
Real significandQuotient(Real a, Real b, out Signed excess) {
    Real divisor = significand(b), y = withField(b, BIAS);
    uint doubled = uint(withField(a, BIAS) < y);
    // NVIDIA makes a precise 1/y a long routine.
    float inverseRoot = inversesqrt(uintBitsToFloat((uint(y >> (MANTISSA - 23)) & 0x7fffff) | 0x3f800000));
    precise float roughInverse = inverseRoot * inverseRoot;
    precise Float inverse = Float(roughInverse);
#ifdef DOUBLE
    inverse *= 2.0 - asFloat(y) * inverse;
    inverse *= 2.0 - asFloat(y) * inverse;
#endif
    // The quotient is in [1, 2). Its estimate's bits count it to a few units, even from just outside.
    Real q = hardwareMul(withField(a, BIAS + doubled), asReal(inverse));
    q = withTop(q, top(q) - top(ONE - IMPLICIT));

    // So the remainder fits a Real, where the high parts cancel. Its top word gives the units, or one less.
    uint dividend = uint(significand(a)) << (TOP_MANTISSA + doubled);
    precise float unitsOff = float(int(dividend - top(q * divisor))) * (roughInverse * (1.0 / (1 << TOP_MANTISSA)));
    q += Real(Signed(int(floor(unitsOff))));
    // No quotient lies halfway, and the dividend has no bits below its top word.
    q += Real((top((2 * q + 1) * divisor) - 2 * dividend) >> 31);
    excess = Signed(withTop(Real(0), dividend) - q * divisor);
    return withTop(q, top(q) + ((BIAS - 1 - doubled) << TOP_MANTISSA));
}

// Unless careful, this is right only for moderate operands and a b that is not 0, and suspects the others.
Real divide(Real a, Real b) {
    Real quotientSign = withTop(Real(0), (top(a) ^ top(b)) & top(SIGN));
    Signed excess;
    if (!careful) {
        Real q = significandQuotient(bounded(a), bounded(b), excess);
        q = withTop(q, top(q) + (top(a) & top(INF)) - (top(b) & top(INF)));
        if (isZero(a)) q = 0;
        return withTop(q, top(q) | top(quotientSign));
    }
    if (isNaN(Pair(a, b)) || isZero(Pair(a, b)) || !isFinite(a) && !isFinite(b)) return NAN;
    if (isZero(b) || !isFinite(a)) return quotientSign | INF;
    if (isZero(a) || !isFinite(b)) return quotientSign;
    int aExponent, bExponent;
    Real q = significandQuotient(split(a, aExponent), split(b, bExponent), excess);
    return quotientSign | composed(q, aExponent - bExponent, excess);
}

Pair divide(Pair a, Real b) { return Pair(divide(a.x, b), divide(a.y, b)); }

Real squaredModulus(Pair x) { return add(mul(x.x, x.x), mul(x.y, x.y)); }

// Both are scaled as high as their products allow, so that small parts keep
// their bits. For moderate operands that would change nothing.
Pair divide(Pair x, Pair y) {
    const int HIGHEST = REAL_SIZE == 4 ? 60 : 500;
    int xExponent, yExponent;
    if (careful) {
        if (isFinite(x) && !isFinite(y) && !isNaN(y)) return Pair(0);
        xExponent = exponentOf(x);
        yExponent = exponentOf(y);
        x = scaled(x, HIGHEST - xExponent);
        y = scaled(y, HIGHEST - yExponent);
    }
    Pair q = divide(mul(watched(x), conjugated(watched(y), true)), squaredModulus(y));
    return careful ? Pair(scaled(q.x, xExponent - yExponent, true), scaled(q.y, xExponent - yExponent, true)) : q;
}
