#version 450
#extension GL_GOOGLE_include_directive : require
// The work of matvec.comp, or with SOLVES that of triangle.comp on a vector, with their bits, for one shape of small triangle or narrow band.
// A piece is a whole problem, or a stretch of a long band's rows. A team of SPAN invocations copies what PASSES pieces store into shared memory.
#define GROUP_IS_CONSTANT
#define NEVER_GUARDED
#include "skeleton/matvec.glsl"
#include "lib/pivot.glsl"

layout(constant_id = 2) const uint SPAN = 1;
layout(constant_id = 3) const uint PASSES = 1;
// The stored matrix's diagonals, and the columns that a piece has of it.
layout(constant_id = 4) const int BELOW = 0;
layout(constant_id = 5) const int ABOVE = 0;
layout(constant_id = 6) const int COLUMNS = 1;
// The flags that are in FLAGS, and then those named below.
layout(constant_id = 7) const uint MODE = 0;
// So many invocations solve a problem.
layout(constant_id = 8) const uint LANES = 1;
// In shared memory: the elements of a piece's matrix, those before the first one and after the last, and those of a piece's x.
layout(constant_id = 9) const int SLOTS = 1;
layout(constant_id = 10) const int MARGIN = 0;
layout(constant_id = 11) const int X_SLOTS = 1;

const uint FLIPS = MODE >> 4 & 3;
const uint FLAGS = ((MODE & 63) * GROWS) | ((MODE >> 6 & 1) * CONJUGATE) | ((MODE >> 7 & 3) * DEVICE_SCALAR);
const bool SOLVES = (MODE & 1 << 9) != 0, STRETCHES = (MODE & 1 << 10) != 0, TRIANGLE = (MODE & 1 << 11) != 0;
// The columns have no gaps between them. A and x are pointer arrays; y is.
const bool TIGHT = (MODE & 1 << 12) != 0, INPUT_TABLES = (MODE & 1 << 13) != 0, Y_TABLE = (MODE & 1 << 14) != 0;
const bool MIRRORED = FLIPS - 1 < 2, TRANSPOSED = FLIPS == 3;

const int HEIGHT = BELOW + ABOVE + 1, PITCH = HEIGHT | 1, ELEMENTS = TRIANGLE ? HEIGHT * (HEIGHT + 1) / 2 : HEIGHT * COLUMNS;
// A row of op(A) has so many terms before the diagonal, and after. A stretch's columns, and its x, start before its rows.
const int BEFORE = MIRRORED ? HEIGHT - 1 : TRANSPOSED ? ABOVE : BELOW, AFTER = MIRRORED ? HEIGHT - 1 : TRANSPOSED ? BELOW : ABOVE;
const int EARLY = STRETCHES && !TRANSPOSED ? BELOW : 0, EARLY_X = STRETCHES ? BEFORE : 0, X_MARGIN = TRIANGLE ? 0 : HEIGHT;
const uint ROUNDS = (ELEMENTS + SPAN - 1) / SPAN, X_ROUNDS = STRETCHES ? 3 : 1;
const uint TEAMS = GROUP / SPAN, PIECES = TEAMS * PASSES, ROWS = (SPAN + LANES - 1) / LANES;
const uint MOST_PASSES = 4, MOST_LOADS = 17 * V, MOST_ROWS = 8;

shared T vectors[int(PIECES) * X_SLOTS + 2 * X_MARGIN], matrices[int(PIECES) * SLOTS + 2 * MARGIN];
shared Real scales[SOLVES ? int(PIECES) * X_SLOTS : 1];

struct Piece {
    bool exists;
    uint batch;
    int firstRow;
    Address a, x;
};

Piece pieceAt(uint nth) {
    uint wanted = args.first + gl_WorkGroupID.x * PIECES + nth, index = min(wanted, args.batches - 1);
    uint batch = STRETCHES ? quotient(index, args.span, args.spanMagic) : index;
    int firstRow = STRETCHES ? int((index - batch * args.span) * SPAN) : 0;
    return Piece(wanted == index, batch, firstRow, located(args.a, batch, INPUT_TABLES), located(args.x, batch, INPUT_TABLES));
}

// Both count from a piece's first row. A triangle is packed, and a band's columns are PITCH apart.
int slotOf(uint piece, int i, int j) {
    int column = TRIANGLE ? columnStart(j, ABOVE == 0 ? HEIGHT : 0, ABOVE == 0 ? SHRINKS : GROWS) : (j + EARLY) * PITCH + ABOVE - j;
    return MARGIN + int(piece) * SLOTS + column + i;
}

int xAt(uint piece, int j) { return X_MARGIN + int(piece) * X_SLOTS + EARLY_X + j; }

// Element (i, j) of op(A). Outside the matrix it is some other one.
T elementOf(uint piece, int i, int j, bool flipped) {
    return conjugated(matrices[mix(slotOf(piece, i, j), slotOf(piece, j, i), flipped)], (FLAGS & CONJUGATE) != 0 || (FLAGS & HERMITIAN) != 0 && flipped);
}

// Those of a piece's elements go to the invocations in turn.
int elementAt(int lane, int round) {
    int nth = lane + round * int(SPAN);
    return (round + 1) * int(SPAN) <= ELEMENTS ? nth : min(nth, ELEMENTS - 1);
}

// In full storage a round takes two columns of a triangle instead, one from each end. This is where lane 0 would stand in either.
ivec2 placeAt(int round, bool second) {
    ivec2 at = second ? ivec2(HEIGHT - round) : ivec2(0, round);
    return ABOVE == 0 ? at : HEIGHT - 1 - at;
}

int rowsOn(int lane) { return ABOVE == 0 ? lane : -lane; }

int slotInRound(uint piece, int lane, int round) {
    ivec2 first = placeAt(round, false), second = placeAt(round, true);
    if (TRIANGLE && !TIGHT) return slotOf(piece, rowsOn(lane), 0) + mix(slotOf(0, first.x, first.y), slotOf(0, second.x, second.y), lane < round);
    uint nth = elementAt(lane, round);
    return MARGIN + int(piece) * SLOTS + int(TRIANGLE ? nth : nth + nth / HEIGHT * (PITCH - HEIGHT));
}

T fetched(Piece piece, int lane, int round) {
    ivec2 first = placeAt(round, false), second = placeAt(round, true);
    int ofLaneZero = mix(first.x + first.y * args.leading, second.x + second.y * args.leading, lane < round);
    if (TRIANGLE && !TIGHT) return load(offsetBy(offsetBy(piece.a, rowsOn(lane)), ofLaneZero));
    int nth = elementAt(lane, round), start = TRIANGLE ? 0 : ABOVE, leading = TIGHT ? HEIGHT - 1 : args.leading;
    bool mayBeOutside = !TRIANGLE && (STRETCHES || round == 0 || (round + 1) * int(SPAN) > ELEMENTS - HEIGHT);
    if (TIGHT && !mayBeOutside && (round + 1) * int(SPAN) <= ELEMENTS) return load(offsetBy(piece.a, lane - start) + round * SPAN * SIZE);
    uint offset = nth - start + (piece.firstRow - EARLY) * (leading + 1) + int(uint(nth) / HEIGHT) * (leading + 1 - HEIGHT);
    // Past the ends of a band, its last element stands in.
    ivec2 size = TRANSPOSED ? ivec2(args.columns, args.rows) : ivec2(args.rows, args.columns);
    int lastColumn = min(size.y, size.x + ABOVE) - 1, last = min(lastColumn + BELOW, size.x - 1) + lastColumn * leading;
    return load(offsetBy(piece.a, int(mayBeOutside ? min(offset, uint(last)) : offset)));
}

T plusTerm(T sum, uint piece, int i, int j, bool flipped, bool diagonal, bool exists) {
    T a = elementOf(piece, i, j, flipped), onDiagonal = diagonalOf(a, FLAGS), more = add(sum, mul(diagonal ? onDiagonal : a, vectors[xAt(piece, j)]));
    return exists ? more : sum;
}

T sumOf(uint piece, int i, int firstRow) {
    // Lavapipe would drop a known zero, and keep a first term of -0.
    T sum = T(OPAQUE_ONE - 1);
    if (TRIANGLE) UNROLL(k, HEIGHT) {
        int j = int(k);
        sum = plusTerm(sum, piece, i, j, MIRRORED ? isFlipped(i, j, FLAGS) : TRANSPOSED, i == j, MIRRORED || (AFTER == 0 ? j <= i : j >= i));
    }
    if (!TRIANGLE) UNROLL(k, BEFORE + AFTER + 1) {
        int d = int(k) - BEFORE;
        sum = plusTerm(sum, piece, i, i + d, isFlipped(0, d, FLAGS), d == 0, uint(firstRow + i + d) < args.columns);
    }
    return sum;
}

// An unknown has terms in so many rows after its own.
const int REACH = BEFORE + AFTER;

int ordered(int i) { return AFTER > 0 ? int(SPAN) - 1 - i : i; }

// Each pivot replaces its element of the diagonal.
void invertDiagonal(uint piece, int i) {
    Pivot pivot = Pivot(fromReal(ONE), ONE);
    if ((FLAGS & UNIT_DIAGONAL) == 0) pivot = pivotOf(elementOf(piece, i, i, false));
    matrices[slotOf(piece, i, i)] = pivot.factor;
    scales[piece * X_SLOTS + i] = pivot.scale;
}

Pivot pivotAt(uint piece, int i) { return Pivot(matrices[slotOf(piece, i, i)], scales[piece * X_SLOTS + i]); }

// One invocation takes a narrow band's rows in turn, with the latest unknowns in registers.
void solveAlone(uint piece) {
    T latest[MOST_ROWS];
    UNROLL(d, MOST_ROWS) latest[d] = T(0);
    ROLLED(done, SPAN) {
        int i = ordered(int(done));
        T x = vectors[xAt(piece, i)];
        UNROLL(d, MOST_ROWS) if (d < REACH) {
            T less = sub(x, mul(elementOf(piece, i, ordered(int(done + d) - REACH), TRANSPOSED), latest[d]));
            x = done + d >= REACH ? less : x;
        }
        vectors[xAt(piece, i)] = x = applied(pivotAt(piece, i), x, (FLAGS & UNIT_DIAGONAL) != 0);
        UNROLL(d, MOST_ROWS) latest[d] = d + 1 < REACH ? latest[(d + 1) % MOST_ROWS] : x;
    }
}

// Spelt out, complex steps would outgrow the instruction cache.
#ifdef COMPLEX
#define EACH_LANE(l) ROLLED(l, LANES)
#define REACHES(s, j) (int((s - r) * LANES) < int(LANES) + REACH)
#else
#define EACH_LANE(l) UNROLL(l, LANES)
#define REACHES(s, j) (int(s * LANES) <= j + REACH && int(s * LANES + LANES) > j + 1)
#endif

// A lane keeps every LANES-th element of x in registers. This finds the unknowns that the lanes have in place r.
void solveFor(uint r, bool works, uint piece, int lane, inout T x[MOST_ROWS]) {
    const int LAST = int(SPAN) - 1;
    int own = ordered(min(int(r * LANES) + lane, LAST));
    Pivot pivot;
    if (works) pivot = pivotAt(piece, own);
    EACH_LANE(l) if (r * LANES + l < SPAN) {
        int j = int(r * LANES + l);
        if (works && lane == l) vectors[xAt(piece, own)] = applied(pivot, x[r], (FLAGS & UNIT_DIAGONAL) != 0);
        if (LANES > 1) barrier();
        if (works) {
            T unknown = vectors[xAt(piece, ordered(j))];
            UNROLL(s, MOST_ROWS) if (s >= r && s < ROWS && REACHES(s, j)) {
                int i = SPAN % LANES == 0 ? int(s * LANES) + lane : min(int(s * LANES) + lane, LAST);
                T more = sub(x[s], mul(elementOf(piece, ordered(i), ordered(j), TRANSPOSED), unknown));
                x[s] = TRIANGLE || i - j <= REACH ? more : x[s];
            }
        }
    }
}

void solveTogether() {
    uint piece = gl_LocalInvocationID.x / LANES;
    int lane = int(gl_LocalInvocationID.x % LANES);
    T x[MOST_ROWS];
    UNROLL(r, MOST_ROWS) if (r < ROWS) x[r] = vectors[xAt(min(piece, PIECES - 1), ordered(min(int(r * LANES) + lane, int(SPAN) - 1)))];
    barrier();
    UNROLL(r, MOST_ROWS) if (r < ROWS) solveFor(r, piece < PIECES, piece, lane, x);
}

#define EACH_PASS(p) UNROLL(p, MOST_PASSES) if (p < PASSES)

void main() {
    careful = true;
    uint team = gl_LocalInvocationID.x / SPAN, lane = gl_LocalInvocationID.x % SPAN;
    Piece pieces[MOST_PASSES];
    T loaded[MOST_LOADS], xs[MOST_PASSES][3];
    EACH_PASS(p) pieces[p] = pieceAt(p * TEAMS + team);
    UNROLL(u, MOST_LOADS) if (u < PASSES * ROUNDS) loaded[u] = fetched(pieces[u / ROUNDS], int(lane), int(u % ROUNDS));
    EACH_PASS(p) UNROLL(r, 3) if (r < X_ROUNDS && r * SPAN < X_SLOTS) {
        xs[p][r] = load(offsetBy(pieces[p].x, clamp(pieces[p].firstRow - EARLY_X + int(lane + r * SPAN), 0, args.columns - 1) * args.xStep));
    }
    UNROLL(u, MOST_LOADS) if (u < PASSES * ROUNDS) matrices[slotInRound(u / ROUNDS * TEAMS + team, int(lane), int(u % ROUNDS))] = loaded[u];
    EACH_PASS(p) UNROLL(r, 3) if (r < X_ROUNDS && lane + r * SPAN < X_SLOTS) vectors[xAt(p * TEAMS + team, int(lane + r * SPAN) - EARLY_X)] = xs[p][r];
    barrier();

    if (SOLVES) {
        ROLLED(p, PASSES) invertDiagonal(p * TEAMS + team, int(lane));
        if (TRIANGLE || REACH > MOST_ROWS) {
            solveTogether();
        } else {
            barrier();
            if (gl_LocalInvocationID.x < PIECES) solveAlone(gl_LocalInvocationID.x);
        }
        barrier();
    }
    EACH_PASS(p) {
        uint piece = p * TEAMS + team, batch = pieces[p].batch;
        int i = pieces[p].firstRow + int(lane);
        if (pieces[p].exists && (TRIANGLE || i < args.rows)) {
            Address at = offsetBy(located(args.y, batch, Y_TABLE), i * args.yStep);
            T result = vectors[xAt(piece, int(lane))];
            if (!SOLVES) {
                T alpha = scalarValue(args.scalars[0], FLAGS, batch), beta = scalarValue(args.scalars[1], FLAGS >> 1, batch), old = T(0);
                if (!isZero(beta)) old = load(at);
                result = blended(alpha, sumOf(piece, int(lane), pieces[p].firstRow), beta, old);
            }
            store(at, result);
        }
    }
}
