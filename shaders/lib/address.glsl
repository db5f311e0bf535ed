// Device addresses: where a batch starts, and the loads and stores.
#include "lib/packet.glsl"

#define Address uint64_t

// An element is aligned to its real part, and no further.
#if defined(TYPE_F64) || defined(TYPE_C128)
#define ALIGNMENT 8
#else
#define ALIGNMENT 4
#endif

// NVIDIA moves a readonly load past a store to the same address, so only kernels that write no input may say it.
#ifdef INPUTS_STAY
#define INPUT readonly
#else
#define INPUT
#endif

#define BLOCK(alignment) layout(buffer_reference, std430, buffer_reference_align = alignment)
#define MEMORY(Name, Type, alignment) \
    BLOCK(alignment) INPUT buffer Name##In { Type value; }; \
    BLOCK(alignment) writeonly buffer Name##Out { Type value; }

MEMORY(Packet, uvec4, 16);
MEMORY(Loose, uvec4, ALIGNMENT);
MEMORY(TwoWords, uvec2, ALIGNMENT);
MEMORY(HalfPacket, uvec2, 8);
MEMORY(Word, uint, 4);
MEMORY(Part, Real, REAL_SIZE);
#ifdef HALF
MEMORY(Short, uint16_t, 2);
#endif

BLOCK(8) readonly buffer Table { Address entry; };

// batch is the step between batches, or for a table of addresses the offset into each member.
struct Start {
    Address base;
    int64_t batch;
};

Address advanced(Address at, uint count, int64_t step) { return at + uint64_t(count) * uint64_t(step); }
Address strided(Start start, uint batch) { return advanced(start.base, batch, start.batch); }
Address member(Start start, uint batch) { return Table(start.base + uint64_t(8 * batch)).entry + uint64_t(start.batch); }

// Newer lavapipe runs a short branch, loads and all, though it is not taken. It skips one with another inside: hence the tests for 0 in this file.
Address tableEntry(Start start, uint batch) { return ON_CPU && start.base == 0 ? 0ul : Table(start.base + uint64_t(8 * batch)).entry; }

// The sum is made outside the condition: of one that is made inside, NVIDIA's driver spills the low word only if it carries.
Address located(Start start, uint batch, bool table) {
    return advanced(table ? tableEntry(start, batch) : start.base, table ? 1 : batch, start.batch);
}

// Divides n < 2^31 by a number whose magic the host has worked out.
uint quotient(uint n, uint divisor, uint magic) {
    uint high, low;
    umulExtended(n, magic, high, low);
    return (high + n) >> (findMSB(divisor - 1) + 1);
}

// Loads one element into the first place of a packet.
uvec4 loadOne(Address at) {
#if SIZE == 1
    // Not every device can load a byte.
    return uvec4(bitfieldExtract(WordIn(at & ~3ul).value, 8 * (int(at) & 3), 8), 0, 0, 0);
#elif SIZE == 2
    return uvec4(uint(ShortIn(at).value), 0, 0, 0);
#elif SIZE == 4
    return uvec4(WordIn(at).value, 0, 0, 0);
#elif SIZE == 8
    return uvec4(TwoWordsIn(at).value, 0, 0);
#else
    return LooseIn(at).value;
#endif
}

void storeOne(Address at, uvec4 one) {
#if SIZE == 2
    ShortOut(at).value = uint16_t(one.x);
#elif SIZE == 4 && !defined(TYPE_F32WIDE)
    WordOut(at).value = one.x;
#elif SIZE <= 8
    TwoWordsOut(at).value = one.xy;
#else
    LooseOut(at).value = one;
#endif
}

T load(Address at) { return element(loadOne(at), 0); }
void store(Address at, T x) { storeOne(at, alone(x)); }

void storeReal(Address at, Real x) {
#ifdef HALF
    store(at, x);
#else
    PartOut(at).value = x;
#endif
}

// A scalar argument's words are its value, or its address, its step and the dimension that it steps along.
Address scalarAddress(uvec4 words, uint batch) { return packUint2x32(words.xy) + uint64_t(batch) * words.z; }

// A narrow scalar is a real one for a complex kernel, or a 16-bit one for a 16-bit kernel.
T scalarValue(uvec4 words, uint flags, uint batch) {
    bool onDevice = (flags & DEVICE_SCALAR) != 0, narrow = (flags & NARROW_SCALAR) != 0;
    Address at = scalarAddress(words, batch);
#if defined(HALF)
    return !onDevice ? words.x : narrow ? load(at) : WordIn(at).value;
#elif defined(TYPE_I8)
    return !onDevice ? words.x : at == 0 ? 0 : WordIn(at).value;
#elif defined(COMPLEX)
    return !onDevice ? element(words, 0) : narrow ? Pair(PartIn(at).value, 0) : load(at);
#else
    return !onDevice ? element(words, 0) : at == 0 ? T(0) : load(at);
#endif
}
