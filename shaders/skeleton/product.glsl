// What the kernels of D = alpha·A·B + beta·C share: the arguments, and the way from a sum to D.
// internal/kernel/gemm_order.go explains the order of a sum.
#define NEVER_WATCH
#include "lib/arithmetic.glsl"

// These are the first of a bit for each operand. A turned operand's rows are contiguous.
// In an aligned one, every line is whole units, each aligned to its size.
const uint TABLE = 1 << 15, TURNED = 1 << 19, ALIGNED = 1 << 21;
// C holds f32, as WIDE_OUTPUT says of D.
const uint WIDE_C = 1 << 25;

const uint A = 0, B = 1, C = 2, D = 3;

layout(push_constant) uniform Arguments {
    uvec4 scalars[2];
    Start starts[4];
    // The elements from one line to the next.
    uvec4 leading;
#ifdef SIZES
    SIZES;
#else
    uint m, n, k;
#endif
    uint flags;
} args;

// The terms of a chunk, which are a multiple of 64, follow the flags.
#define CHUNK (((args.flags >> 26) + 1) * 64)

Address matrixOf(uint operand, uint batch) { return located(args.starts[operand], batch, FLAG(TABLE << operand)); }

// Arithmetic is on 16 bytes at a time: W numbers of type T.
#if SIZE < 4
#define T_SIZE 4
#else
#define T_SIZE SIZE
#endif
const uint W = 16 / T_SIZE;

#ifdef DOUBLE
#define Floats dvec2
Floats floatsOf(uvec4 bits) { return Floats(packDouble2x32(bits.xy), packDouble2x32(bits.zw)); }
uvec4 bitsOf(Floats x) { return uvec4(unpackDouble2x32(x.x), unpackDouble2x32(x.y)); }
#else
#define Floats vec4
Floats floatsOf(uvec4 bits) { return uintBitsToFloat(bits); }
uvec4 bitsOf(Floats x) { return floatBitsToUint(x); }
#endif

// PARTS floats make a T.
#ifdef COMPLEX
const uint PARTS = 2;
T numberAt(Floats x, uint i) { return T(asReal(x[2 * i]), asReal(x[2 * i + 1])); }
#define SET_NUMBER(floats, i, number) { T set = number; floats[2 * (i)] = asFloat(set.x); floats[2 * (i) + 1] = asFloat(set.y); }
#else
const uint PARTS = 1;
T numberAt(Floats x, uint i) { return asReal(x[i]); }
#define SET_NUMBER(floats, i, number) { floats[i] = asFloat(number); }
#endif

// Loads W inputs from an address that is aligned to all of them.
uvec4 loadInputs(Address at) {
#if SIZE == 1
    return uvec4(WordIn(at).value, 0, 0, 0);
#elif SIZE == 2
    return uvec4(HalfPacketIn(at).value, 0, 0);
#else
    return PacketIn(at).value;
#endif
}

Floats widenedInputs(uvec4 loaded, uint operand) {
    Floats x;
    UNROLL(i, W) SET_NUMBER(x, i, conjugated(element(loaded, i), FLAG(CONJUGATE << operand)));
    return x;
}

// Short sums of i8 products are exact in f32, whose multiply-add is faster than an integer's. From here on they are integers.
#ifdef TYPE_I8
uvec4 finished(Floats sum) { return uvec4(ivec4(sum)); }
T resultAt(uvec4 results, uint i) { return results[i]; }
T plus(T a, T b) { return a + b; }
T times(T scalar, T x) { return scalar * x; }
bool isNothing(T scalar) { return scalar == 0; }
bool isUnit(T scalar) { return scalar == 1; }
const T NEUTRAL = 0;
#else
uvec4 finished(Floats sum) { return bitsOf(sum); }
T resultAt(uvec4 results, uint i) {
#ifdef HALF
    return results[i];
#else
    return element(results, i);
#endif
}
T plus(T a, T b) { return add(a, b); }
// A complex 1 leaves an Inf in one part alone.
T times(T scalar, T x) { return mul(scalar, x, isOne(scalar)); }
bool isNothing(T scalar) { return isZero(scalar); }
bool isUnit(T scalar) { return isOne(scalar); }
const T NEUTRAL = T(SIGN);
#endif

void setResult(inout uvec4 results, uint i, T x) {
#if T_SIZE == 4
    results[i] = x;
#else
    place(results, i, alone(x));
#endif
}

// Results come W at a time if whole, and otherwise one. Those of 16-bit inputs may be narrow.
#ifdef HALF
bool isNarrow(uint operand) { return !FLAG(operand == C ? WIDE_C : WIDE_OUTPUT); }
#else
bool isNarrow(uint operand) { return false; }
#endif
uint resultSize(uint operand) { return isNarrow(operand) ? 2 : T_SIZE; }

uvec4 loadResults(Address at, bool whole, bool narrow) {
#ifdef HALF
    if (narrow) {
        uvec4 loaded = whole ? loadInputs(at) : loadOne(at);
        return uvec4(element(loaded, 0), element(loaded, 1), element(loaded, 2), element(loaded, 3));
    }
#endif
    return whole ? PacketIn(at).value : T_SIZE == 4 ? uvec4(WordIn(at).value, 0, 0, 0) : loadOne(at);
}

void storeResults(Address at, uvec4 results, bool whole, bool narrow) {
#ifdef HALF
    if (narrow) {
        if (whole) HalfPacketOut(at).value = uvec2(narrowed(results.x) | (narrowed(results.y) << 16), narrowed(results.z) | (narrowed(results.w) << 16));
        else store(at, results.x);
        return;
    }
#endif
    if (whole) PacketOut(at).value = results;
    else if (T_SIZE == 4) WordOut(at).value = results.x;
    else storeOne(at, results);
}

uvec4 oneResult(T x) {
    uvec4 results = uvec4(0);
    setResult(results, 0, x);
    return results;
}

#include "skeleton/structure.glsl"

T scalar(uint nth, uint batch) { return conjugated(scalarValue(args.scalars[nth], args.flags >> nth, batch), nth == 0 && FLAG(CONJUGATE_ALPHA)); }

// alpha·sum, ready for beta·c to be added unless beta is zero. Beside a zero alpha the inputs count as unread.
uvec4 timesAlpha(uvec4 sums, T alpha, T beta) {
    uvec4 results = sums;
    UNROLL(i, W) setResult(results, i, isNothing(alpha) ? (isNothing(beta) ? T(0) : NEUTRAL) : times(alpha, resultAt(sums, i)));
    return results;
}

uvec4 plusBeta(uvec4 scaled, T beta, uvec4 c) {
    uvec4 results = scaled;
    UNROLL(i, W) setResult(results, i, plus(resultAt(scaled, i), times(beta, resultAt(c, i))));
    return results;
}

#define MAY_READ_C (FLAG(DEVICE_SCALAR << 1) || !isNothing(scalarValue(args.scalars[1], 0, 0)))
