#version 450
#extension GL_GOOGLE_include_directive : require
#include "skeleton/gemv.glsl"

// Eight separate 16-bit stores cost a batch of small matrices a ninth of its speed.
#define PACKED_Y (PACKED && ROWS > 1 && FLAG(PACKED_OUTPUT))

void updateRows(Address at, uint rows, T alpha, Acc total, T beta) {
    T y[ROWS];
    uvec4 packet;
    if (PACKED_Y) {
        packet = PacketIn(at).value;
        UNROLL(r, ROWS) y[r] = element(packet, r);
    } else {
        uvec4 old[ROWS];
        if (WIDE_Y) UNROLL(r, ROWS) old[r] = loadY(advanced(at, min(r, rows - 1), args.result.step), true);
        else UNROLL(r, ROWS) old[r] = loadY(advanced(at, min(r, rows - 1), args.result.step), false);
        UNROLL(r, ROWS) y[r] = valueOfY(old[r]);
    }
    UNROLL(r, ROWS) y[r] = updated(alpha, total.rows[r], beta, y[r]);
    if (PACKED_Y) {
        UNROLL(r, ROWS) place(packet, r, alone(y[r]));
        PacketOut(at).value = packet;
    } else {
        UNROLL(r, ROWS) if (r < rows) storeY(advanced(at, r, args.result.step), y[r]);
    }
}

void update(Address at, Problem problem, T alpha, Acc total, T beta) {
    uint rows = min(ROWS, args.rows - problem.row);
    if (GUARD) {
        ROLLED(r, rows) {
            storeY(at, updated(alpha, total.rows[0], beta, valueOfY(loadY(at, WIDE_Y))));
            rotate(total, total.rows[0]);
            at += uint64_t(args.result.step);
        }
    } else {
        updateRows(at, rows, alpha, total, beta);
    }
}
