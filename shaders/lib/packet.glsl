// Elements in and out of packets. 16-bit types and i8 are widened to f32 here, and rounded here.
#include "lib/types.glsl"

#if defined(HALF) && defined(BITS_ONLY)
uint widened(uint word, uint upper) { return (word >> (16 * upper)) & 0xffff; }
uint narrowed(uint x) { return x; }
#elif defined(TYPE_BF16)
uint widened(uint word, uint upper) { return upper != 0 ? word & 0xffff0000u : word << 16; }
uint narrowed(uint x) { return isNaN(x) ? 0x7fc0 : (x + 0x7fff + ((x >> 16) & 1)) >> 16; }
#elif defined(TYPE_F16)
uint widened(uint word, uint upper) { return asReal(unpackHalf2x16(word)[upper]); }

// packHalf2x16 truncates on AMD. Adding a number 2^13 times as large rounds to 11 bits instead.
uint narrowed(uint x) {
    const uint LEAST_NORMAL = (BIAS - 14) << MANTISSA, OVERFLOW = (BIAS + 16) << MANTISSA;
    uint size = min(magnitude(x), OVERFLOW);
    uint binade = max(size & INF, LEAST_NORMAL), large = binade + (13 << MANTISSA);
    precise float sum = asFloat(size) + asFloat(large);
    uint rounded = asReal(sum) - large + ((binade - LEAST_NORMAL) >> 13);
    return isNaN(x) ? 0x7e00 : rounded | ((x >> 16) & 0x8000);
}
#endif

T element(uvec4 packet, uint i) {
#if defined(HALF)
    return widened(packet[i / 2], i % 2);
#elif defined(TYPE_I8)
    return asReal(float(bitfieldExtract(int(packet[i / 4]), int(8 * (i % 4)), 8)));
#elif defined(TYPE_F32WIDE)
    uint x = packet[i], size = x & 0x7fffffff;
    if (GUARD && size - 1 < 0x7fffff) {
        const Real SUBNORMAL_UNIT = Real(BIAS - 149) << MANTISSA;
        precise double exact = double(size) * asFloat(SUBNORMAL_UNIT);
        return asReal(exact) | (Real(x >> 31) << 63);
    }
    return asReal(double(uintBitsToFloat(x)));
#elif defined(TYPE_F32)
    return packet[i];
#elif defined(TYPE_C64)
    return i == 0 ? packet.xy : packet.zw;
#elif defined(TYPE_F64)
    return packUint2x32(i == 0 ? packet.xy : packet.zw);
#else
    return Pair(packUint2x32(packet.xy), packUint2x32(packet.zw));
#endif
}

// The bits of x as the first element of a packet, the others being 0.
uvec4 alone(T x) {
#if defined(HALF)
    return uvec4(narrowed(x), 0, 0, 0);
#elif defined(TYPE_F32) || defined(TYPE_I8)
    return uvec4(x, 0, 0, 0);
#elif defined(TYPE_C64)
    return uvec4(x, 0, 0);
#elif defined(TYPE_C128)
    return uvec4(unpackUint2x32(x.x), unpackUint2x32(x.y));
#else
    return uvec4(unpackUint2x32(x), 0, 0);
#endif
}

// Copies the first element of one to place i. Places are filled in order.
void place(inout uvec4 packet, uint i, uvec4 one) {
#if SIZE == 1
    packet[i / 4] = i % 4 == 0 ? one.x : packet[i / 4] | (one.x << (8 * (i % 4)));
#elif SIZE == 2
    packet[i / 2] = i % 2 == 0 ? one.x : packet[i / 2] | (one.x << 16);
#else
    UNROLL(word, SIZE / 4) packet[i * SIZE / 4 + word] = one[word];
#endif
}
