// y = alpha·Σ a·x + beta·y. OPTION conjugates a. A zero scalar's operands count as unread.
#define GROUP 128u
#define TWO_INPUTS
#define UPDATES_RESULT
#define Term T
#include "sum.glsl"

T term(T a, T x) { return mul(conjugated(a, FLAG(OPTION)), x); }

#ifdef HALF
#define WIDE_Y FLAG(WIDE_OUTPUT)
#else
#define WIDE_Y false
#endif

// Loading is apart from widening, which has to wait for it.
uvec4 loadY(Address at, bool wide) { return wide ? uvec4(WordIn(at).value) : loadOne(at); }
T valueOfY(uvec4 bits) { return WIDE_Y ? T(bits.x) : element(bits, 0); }

void storeY(Address at, T y) {
    if (WIDE_Y) WordOut(at).value = uint(realPart(y));
    else store(at, y);
}

uvec4 fetchedY;

void fetchResult(Address at) { fetchedY = loadY(at, WIDE_Y); }

T updated(T alpha, Sum sum, T beta, T y) {
    if (isZero(beta)) y = T(0);
    else if (!isOne(beta)) y = mul(beta, y);
    if (isZero(alpha)) return y;
    T product = mul(alpha, rounded(sum));
    return isZero(beta) ? product : add(product, y);
}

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

void finish(Acc total, Problem problem) {
    T alpha = scalarValue(args.scalars[0], args.flags, problem.batch);
    T beta = scalarValue(args.scalars[1], args.flags >> 1, problem.batch);
    if (isZero(alpha) && isOne(beta)) return;
    Address at = resultAddress(problem);
    careful = true;
#ifdef COLUMN_SUMS
    storeY(at, updated(alpha, total.rows[0], beta, valueOfY(FETCHES_RESULT ? fetchedY : loadY(at, WIDE_Y))));
#else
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
#endif
}
