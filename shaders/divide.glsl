// Correctly rounded division. Drivers' quotients differ, so theirs is only an estimate, put right in integers.

// Divides the significands of two normal numbers, giving a number in (1/2, 2) and the sign of its error.
Real significandQuotient(Real a, Real b, out Signed excess) {
    Real dividend = significand(a), divisor = significand(b);
    Real x = dividend - IMPLICIT + ONE, y = divisor - IMPLICIT + ONE;
    bool belowOne = dividend < divisor;
    x += belowOne ? IMPLICIT : Real(0);
    dividend += belowOne ? dividend : Real(0);
    // NVIDIA makes a precise 1/y a long routine.
    float inverseRoot = inversesqrt(uintBitsToFloat(uint(y >> MANTISSA - 23) & 0x7fffff | 0x3f800000));
    precise float roughInverse = inverseRoot * inverseRoot;
    precise Float inverse = Float(roughInverse);
#ifdef DOUBLE
    inverse *= 2.0 - asFloat(y) * inverse;
    inverse *= 2.0 - asFloat(y) * inverse;
#endif
    // Adding 4 puts an estimate on either side of 1 or 2 in one binade, where its bits count it.
    const Real FOUR = ONE + 2 * IMPLICIT;
    Real q = hardwareAdd(hardwareMul(x, asReal(inverse)), FOUR) - FOUR << 2;

    // The estimate is a few units off, so the remainder fits the low word.
    excess = Signed((dividend << MANTISSA) - q * divisor);
    precise float unitsOff = float(int(excess >> MANTISSA - 23)) * roughInverse * (1.0 / 8388608.0);
    Signed units = Signed(int(floor(unitsOff)));
    excess -= units * Signed(divisor);
    bool roundsUp = 2 * excess > Signed(divisor);
    excess -= roundsUp ? Signed(divisor) : Signed(0);
    return q + Real(units) + Real(roundsUp) - IMPLICIT + (belowOne ? ONE - IMPLICIT : ONE);
}

// Unless careful, this is right only for moderate operands and a b that is not 0, and suspects the others.
Real divide(Real a, Real b) {
    Real quotientSign = (a ^ b) & SIGN;
    Signed excess;
    if (!careful) {
        Real q = significandQuotient(bounded(a), bounded(b), excess) + (a & INF) - (b & INF);
        return quotientSign | (isZero(a) ? Real(0) : q);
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
