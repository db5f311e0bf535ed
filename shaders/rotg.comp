#version 450
#extension GL_GOOGLE_include_directive : require
// Finds the rotation that takes (a, b) to (r, 0). All the work is done near 1, and scaled back at the end.
#include "skeleton/perbatch.glsl"
#include "lib/root.glsl"

const uint A = 0, B = 1, C = 2, S = 3;

struct Rotation {
    T r, s;
    Real c;
};

#ifdef COMPLEX
Rotation rotation(Pair a, Pair b) {
    int aExponent = exponentOf(a), bExponent = exponentOf(b), larger = max(aExponent, bExponent);
    a = scaled(a, -aExponent);
    b = scaled(b, -bExponent);
    Real aSquared = squaredModulus(a), aModulus = squareRoot(aSquared);
    Real norm = squareRoot(add(scaled(aSquared, 2 * (aExponent - larger)), scaled(squaredModulus(b), 2 * (bExponent - larger))));
    Pair phase = divide(a, aModulus), r = mul(norm, phase);
    return Rotation(Pair(scaled(r.x, larger, true), scaled(r.y, larger, true)),
                    scaled(divide(mul(phase, conjugated(b, true)), norm), bExponent - larger),
                    scaled(divide(aModulus, norm), aExponent - larger));
}
#else
Rotation rotation(Real a, Real b) {
    Real larger = magnitude(a) > magnitude(b) ? a : b;
    int exponent = exponentOf(larger);
    Pair near = scaled(Pair(a, b), -exponent);
    Real r = (larger & SIGN) | squareRoot(squaredModulus(near));
    return Rotation(scaled(r, exponent, true), divide(near.y, r), divide(near.x, r));
}
#endif

void solve() {
    T a = load(addressOf(A)), b = load(addressOf(B));
    Rotation found = Rotation(a, T(0), ONE);
#ifdef COMPLEX
    if (isZero(a)) found = Rotation(b, Pair(ONE, 0), 0);
    else
#endif
    if (!isFinite(a) || !isFinite(b)) found = Rotation(T(NAN), T(NAN), NAN);
    else if (!isZero(b)) found = rotation(a, b);

    store(addressOf(A), found.r);
    storeReal(addressOf(C), found.c);
    store(addressOf(S), found.s);
#ifndef COMPLEX
    // b becomes the one number from which c and s can be recovered.
    store(addressOf(B), isZero(b) || magnitude(a) > magnitude(b) ? found.s : isZero(found.c) ? ONE : divide(ONE, found.c));
#endif
}
