// The correctly rounded square root of a positive normal number: an estimate, put right in integers.
Real squareRoot(Real x) {
    int exponent = field(x) - BIAS, odd = exponent & 1;
    precise Float reduced = asFloat(x - fieldBits(exponent - odd));
    precise Float inverse = Float(inversesqrt(float(reduced)));
#ifdef DOUBLE
    inverse *= 1.5 - 0.5 * reduced * inverse * inverse;
    inverse *= 1.5 - 0.5 * reduced * inverse * inverse;
#endif
    Signed root = Signed(clamp(hardwareMul(asReal(reduced), asReal(inverse)), ONE, ONE + IMPLICIT) - ONE + IMPLICIT);

    // The estimate is a few units off, so the remainder fits the low word.
    Signed excess = Signed((significand(x) << (MANTISSA + odd)) - Real(root) * Real(root));
    while (excess > root || excess <= -root) {
        Signed step = sign(excess);
        excess -= 2 * step * root + 1;
        root += step;
    }
    return Real(root) - IMPLICIT + ONE + fieldBits(exponent >> 1);
}
