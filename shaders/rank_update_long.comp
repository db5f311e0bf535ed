#version 450
#extension GL_GOOGLE_include_directive : require
// The update of a triangle with long columns. An invocation has two aligned packets of one, wherever that starts.
// Each two neighbours write a whole sector, since a part of one costs the cache a read.
#define IN_ONE_ROW false
#include "skeleton/update.glsl"

const int SECTOR = 32 / SIZE;

int invocationsFor(int rows) { return 2 * int(uint(rows + 3 * SECTOR - 2) / (2 * SECTOR)); }

void main() {
    ivec2 own = placeInPairs();
    int j = own.y, rows = FLAG(UPPER) ? j + 1 : args.n - j;
    if (own.x >= invocationsFor(rows)) {
        own.x -= invocationsFor(rows);
        // The middle column has no other.
        if (2 * j + 1 == args.n) return;
        rows = args.n + 1 - rows;
        j = args.n - 1 - j;
    }
    int step = invocationsFor(rows), top = FLAG(UPPER) ? 0 : j;
    if (own.x >= step) return;

    Address column = offsetBy(matrix, columnStart(j, args.leading, args.flags) + top);
    int firsts[2];
    bool whole[2];
    ivec2 at[UNITS];
    T a[UNITS];
    UNROLL(p, 2) {
        firsts[p] = (own.x + int(p) * step) * int(V) - int(uint(column) / SIZE % SECTOR);
        whole[p] = firsts[p] >= 0 && firsts[p] + int(V) <= rows && uint(column) % SIZE == 0;
        UNROLL(v, V) at[p * V + v] = ivec2(top + clamp(firsts[p] + int(v), 0, rows - 1), j);
        uvec4 packet;
        if (whole[p]) packet = PacketIn(offsetBy(column, firsts[p])).value;
        else UNROLL(v, V) place(packet, v, loadOne(offsetBy(column, at[p * V + v].x - top)));
        UNROLL(v, V) a[p * V + v] = element(packet, v);
    }
    if (update(a, at)) UNROLL(p, 2) {
        Address first = offsetBy(column, firsts[p]);
        uvec4 packet;
        UNROLL(v, V) place(packet, v, alone(a[p * V + v]));
        if (whole[p]) PacketOut(first).value = packet;
        else UNROLL(v, V) if (uint(firsts[p] + int(v)) < rows) store(first + v * SIZE, a[p * V + v]);
    }
}
