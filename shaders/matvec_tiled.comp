#version 450
#extension GL_GOOGLE_include_directive : require
// The partial sums of op(A)·x. A workgroup reads one stored tile once, and sums along its rows, down its columns, or both.
// y holds the partial sums, a slot after another.
#define GROUP 128u
#define INPUTS_STAY
#include "skeleton/matvec.glsl"

// An invocation has ROWS rows, LANES apart, and in each step COLUMNS columns. Eight rows of the widest type would spill on RDNA 3.
const uint LANES = SIZE == 16 ? 32 : 16, TEAMS = GROUP / LANES, ROWS = SIDE / LANES, COLUMNS = LANES / SIZE, STEP = TEAMS * COLUMNS;
const uint PITCH = LANES + 1;

shared T xOfColumn[SIDE], columnTotals[SIDE], columnParts[2 * STEP * PITCH], rowParts[TEAMS * (SIDE + LANES)];

bool isTransposed() { return FLAG(FLIPS_BEFORE) && FLAG(FLIPS_AFTER); }
bool sumsRows() { return !isTransposed(); }
bool sumsColumns() { return FLAG(FLIPS_BEFORE | FLIPS_AFTER); }

// The stored matrix's rows and columns, and its diagonals below and above.
ivec2 size, band;
ivec2 corner;
uint lane, team;
T xOfRow[ROWS], rowSums[ROWS];

struct Column {
    Address at;
    int j, first, last;
};

// A column without elements points at (0, 0), which is always stored.
Column columnAt(Address matrix, int j) {
    int first = max(j - band.y, 0), last = min(j + band.x, size.x - 1);
    if (j >= size.y || first > last) return Column(matrix, j, 0, -1);
    return Column(offsetBy(matrix, columnStart(j, args.leading, args.flags)), j, first, last);
}

int rowAt(uint r) { return corner.x + int(lane + r * LANES); }

void take(uint r, bool stored, bool diagonal, T loaded, T x, inout T columnSum) {
    T a = diagonal ? diagonalOf(loaded, args.flags) : loaded;
    if (sumsRows()) rowSums[r] = add(rowSums[r], stored ? mul(a, x) : T(SIGN));
    // A symmetric matrix's diagonal counts once.
    stored = stored && (!diagonal || isTransposed());
    if (sumsColumns()) columnSum = add(columnSum, stored ? mul(conjugated(a, FLAG(CONJUGATE | HERMITIAN)), xOfRow[r]) : T(SIGN));
}

void takeAtEdge(uint r, Column column, T loaded, T x, inout T columnSum) {
    take(r, rowAt(r) >= column.first && rowAt(r) <= column.last, rowAt(r) == column.j, loaded, x, columnSum);
}

// An inner tile is stored whole, and is off the diagonal.
void takeStep(Address matrix, bool inner, uint first, uint parts) {
    int j = corner.y + int(first + team);
    T loaded[COLUMNS][ROWS], x[COLUMNS], sums[COLUMNS];
    UNROLL(c, COLUMNS) {
        x[c] = xOfColumn[first + team + c * TEAMS];
        sums[c] = T(0);
    }
    if (inner && !GUARD) {
        UNROLL(c, COLUMNS) {
            Address at = offsetBy(matrix, columnStart(j + int(c * TEAMS), args.leading, args.flags) + rowAt(0));
            UNROLL(r, ROWS) loaded[c][r] = load(at + r * LANES * SIZE);
        }
        UNROLL(r, ROWS) UNROLL(c, COLUMNS) take(r, true, false, loaded[c][r], x[c], sums[c]);
    } else {
        Column columns[COLUMNS];
        UNROLL(c, COLUMNS) columns[c] = columnAt(matrix, j + int(c * TEAMS));
        UNROLL(r, ROWS) UNROLL(c, COLUMNS) loaded[c][r] = load(offsetBy(columns[c].at, max(min(rowAt(r), columns[c].last), columns[c].first)));
        EACH(r, ROWS, UNROLL(c, COLUMNS) takeAtEdge(r, columns[c], loaded[c][r], x[c], sums[c]))
    }
    if (!sumsColumns()) return;

    UNROLL(c, COLUMNS) columnParts[(parts + team + c * TEAMS) * PITCH + lane] = sums[c];
    barrier();
    if (gl_LocalInvocationID.x < STEP) {
        T total = T(0);
        EACH(l, LANES, total = add(total, columnParts[(parts + gl_LocalInvocationID.x) * PITCH + l]))
        columnTotals[first + gl_LocalInvocationID.x] = total;
    }
}

void storePartial(int tileRow, int tileColumn, uint index, T sum) {
    int i = tileRow * SIDE + int(index);
    Address slot = advanced(strided(args.y, gl_WorkGroupID.y), tileColumn - firstTile(tileRow), int64_t(args.rows) * SIZE);
    if (i < args.rows) store(offsetBy(slot, i), sum);
}

void main() {
    careful = true;
    size = isTransposed() ? ivec2(args.columns, args.rows) : ivec2(args.rows, args.columns);
    band = isTransposed() ? ivec2(args.above, args.below) : ivec2(FLAG(FLIPS_BEFORE) ? 0 : args.below, FLAG(FLIPS_AFTER) ? 0 : args.above);
    uint index = args.first + gl_WorkGroupID.x;
    ivec2 tile = ivec2(0, quotient(index, args.span, args.spanMagic));
    tile.x = max(tile.y - tilesOf(band.y), 0) + int(index - uint(tile.y) * args.span);
    if (tile.x > min(tile.y + tilesOf(band.x), tilesOf(size.x) - 1)) return;

    corner = tile * SIDE;
    lane = gl_LocalInvocationID.x % LANES;
    team = gl_LocalInvocationID.x / LANES;
    Address matrix = located(args.a, gl_WorkGroupID.y, FLAG(TABLES)), vector = located(args.x, gl_WorkGroupID.y, FLAG(X_TABLE));
    UNROLL(r, ROWS) {
        xOfRow[r] = load(offsetBy(vector, min(rowAt(r), args.columns - 1) * args.xStep));
        rowSums[r] = T(0);
    }
    // The workgroup is as wide as the tile.
    uint own = gl_LocalInvocationID.x;
    xOfColumn[own] = load(offsetBy(vector, min(corner.y + int(own), args.columns - 1) * args.xStep));
    columnTotals[own] = T(0);
    barrier();

    uint steps = (uint(min(size.y - corner.y, SIDE)) + STEP - 1) / STEP;
    bool inner = tile.x != tile.y && all(lessThanEqual(corner + SIDE, size)) && corner.x - corner.y + SIDE - 1 <= band.x && corner.y - corner.x + SIDE - 1 <= band.y;
    ROLLED(s, steps) takeStep(matrix, inner, s * STEP, s % 2 * STEP);

    UNROLL(r, ROWS) rowParts[team * (SIDE + LANES) + lane + r * LANES] = rowSums[r];
    barrier();
    bool both = tile.x == tile.y && sumsRows() && sumsColumns();
    T total = both ? columnTotals[own] : T(0);
    EACH(t, TEAMS, total = add(total, rowParts[t * (SIDE + LANES) + own]))
    if (sumsRows()) storePartial(tile.x, tile.y, own, total);
    if (sumsColumns() && !both) storePartial(tile.y, tile.x, own, columnTotals[own]);
}
