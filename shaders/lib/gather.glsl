// Loads packets from vectors of any alignment, step and length. PACKED promises that there is nothing to mend.

// The word that stands for elements past the end.
#ifndef PADDING
#define PADDING 0u
#endif

// Drops the first element of a packet of 16-bit ones, and appends the low half of next.
uvec4 shiftedByHalf(uvec4 packet, uint next) { return (packet >> 16) | (uvec4(packet.yzw, next) << 16); }

// Where V of count ≥ V contiguous elements start: at element first, or else the last V.
// So no load hides behind a bounds test, which would make each wait for the one before.
Address clamped(Address base, uint first, uint count) { return base + uint64_t(min(first, count - V) * SIZE); }

// Loads whole words, so 16-bit elements may need realigned afterwards.
uvec4 loadContiguous(Address at) {
    if (PACKED) return PacketIn(at).value;
    return LooseIn(SIZE == 2 ? at & ~3ul : at).value;
}

bool mayStraddleWords(Address base, uint count) { return !PACKED && SIZE == 2 && ((uint(base) | count * SIZE) & 2) != 0; }

uvec4 realigned(uvec4 words, Address base, uint first, uint count) {
    // Testing the address itself would keep it in registers since the first load.
    bool straddles = ((uint(base) ^ min(first, count - V) * SIZE) & 2) != 0;
    return mix(words, shiftedByHalf(words, loadOne(clamped(base + 16 - SIZE, first, count)).x), bvec4(straddles));
}

// Loads the elements that clamped picks, for any step and count.
// Fewer than V elements come last, after repeats of the first.
uvec4 loadStrided(Address base, int64_t step, uint first, uint count) {
    uvec4 packet = uvec4(0);
    Address at = advanced(base, min(first, max(count, V) - V), step);
    UNROLL(i, V) {
        place(packet, i, loadOne(at));
        at += uint64_t(i + count >= V ? step : 0);
    }
    return packet;
}

// Moves element first of a loaded packet to the front, and pads the end.
uvec4 trimmed(uvec4 packet, uint first, uint count) {
    if (!PACKED) {
        uint excess = (max(first + V, count) - count) * SIZE;
        if (SIZE <= 8 && (excess & 8) != 0) packet = uvec4(packet.zw, PADDING, PADDING);
        if (SIZE <= 4 && (excess & 4) != 0) packet = uvec4(packet.yzw, PADDING);
        if (SIZE <= 2 && (excess & 2) != 0) packet = shiftedByHalf(packet, PADDING);
    }
    return first < count ? packet : uvec4(PADDING);
}
