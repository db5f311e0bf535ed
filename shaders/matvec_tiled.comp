#version 450
#extension GL_GOOGLE_include_directive : require
// The partial sums of op(A)·x. A workgroup reads one stored tile once, and sums along its rows, down its columns, or both.
// y holds the partial sums, a slot after another. With FINAL a problem is one tile, and y is its own.
#define GROUP 128u
#define INPUTS_STAY
#include "skeleton/matvec.glsl"

// Columns of tiles go in pairs, from both ends of a triangle.
const uint PAIRED = OWN_FLAG << 1;

// An invocation has ROWS rows, LANES apart, and in each step COLUMNS columns. Eight rows of the widest type would spill on RDNA 3.
const uint LANES = SIZE == 16 ? 32 : 16, TEAMS = GROUP / LANES, ROWS = SIDE / LANES, COLUMNS = LANES / SIZE, STEP = TEAMS * COLUMNS;
// Shared memory holds the invocations' parts of the sums of HELD columns, and in the end those of the rows.
const uint PITCH = LANES + 1, HELD = 8192 / (LANES * SIZE), PARTS = max(HELD * PITCH, TEAMS * (SIDE + LANES));

// The vectors may be written, so they are not read as inputs.
BLOCK(ALIGNMENT) buffer Fresh { T value; };

shared T xOfColumn[SIDE], columnTotals[SIDE], parts[PARTS];

bool isTransposed() { return FLAG(FLIPS_BEFORE) && FLAG(FLIPS_AFTER); }
bool sumsRows() { return !isTransposed(); }
bool sumsColumns() { return FLAG(FLIPS_BEFORE | FLIPS_AFTER); }
// Such a diagonal is left out of the steps, and is a sum's last term.
bool hasOwnDiagonal() { return FLAG(UNIT_DIAGONAL) || sumsRows() && sumsColumns(); }

// The stored matrix's rows and columns, and its diagonals below and above that the steps take.
ivec2 size, band;
ivec2 corner;
uint lane, team;
T xOfRow[ROWS], rowSums[ROWS];

void take(uint r, bool stored, T a, T x, inout T columnSum) {
    if (sumsRows()) {
        T more = add(rowSums[r], mul(a, x));
        rowSums[r] = stored ? more : rowSums[r];
    }
    if (sumsColumns()) {
        T more = add(columnSum, mul(conjugated(a, FLAG(CONJUGATE | HERMITIAN)), xOfRow[r]));
        columnSum = stored ? more : columnSum;
    }
}

// Where an invocation stands among the rows that some columns store: so far into so many.
struct Stretch {
    uint into, count;
};

Stretch stretchOf(int j, int last) {
    int first = max(j - band.y, 0), end = j < size.y ? min(min(last, size.y - 1) + band.x + 1, size.x) : 0;
    return Stretch(corner.x + int(lane) - first, max(end - first, 0));
}

bool has(Stretch stretch, uint r) { return stretch.into + r * LANES < stretch.count; }

// An inner tile is stored whole. In others, a row that one of an invocation's columns stores lies within the matrix's memory in all.
void takeStep(Address matrix, bool inner, uint first) {
    int j = corner.y + int(first + team * COLUMNS), lastColumn = min(size.y, size.x + max(band.y, 0)) - 1;
    T loaded[COLUMNS][ROWS], x[COLUMNS], sums[COLUMNS];
    Address starts[COLUMNS];
    UNROLL(c, COLUMNS) {
        x[c] = xOfColumn[first + team * COLUMNS + c];
        sums[c] = T(0);
        starts[c] = offsetBy(matrix, columnStart(min(j + int(c), lastColumn), args.leading, args.flags) + corner.x + int(lane));
    }
    if (inner && !GUARD) {
        UNROLL(c, COLUMNS) UNROLL(r, ROWS) loaded[c][r] = load(starts[c] + r * LANES * SIZE);
        UNROLL(r, ROWS) UNROLL(c, COLUMNS) take(r, true, loaded[c][r], x[c], sums[c]);
    } else {
        Stretch ofAll = stretchOf(j, j + int(COLUMNS) - 1), ofEach[COLUMNS];
        UNROLL(r, ROWS) if (has(ofAll, r)) UNROLL(c, COLUMNS) loaded[c][r] = load(starts[c] + r * LANES * SIZE);
        UNROLL(c, COLUMNS) ofEach[c] = stretchOf(j + int(c), j + int(c));
        EACH(r, ROWS, if (has(ofAll, r)) UNROLL(c, COLUMNS) take(r, has(ofEach[c], r), loaded[c][r], x[c], sums[c]))
    }
    if (sumsColumns()) UNROLL(c, COLUMNS) parts[(first % HELD + team * COLUMNS + c) * PITCH + lane] = sums[c];
}

// Takes the steps from one column up to another, which are held together.
void takeColumns(Address matrix, bool inner, uint first, uint end) {
    [[dont_unroll]] for (uint column = first; column < end; column += STEP) takeStep(matrix, inner, column);
    if (!sumsColumns()) return;
    barrier();
    uint column = first + gl_LocalInvocationID.x;
    if (column < end) {
        T total = T(0);
        EACH(l, LANES, total = add(total, parts[column % HELD * PITCH + l]))
        columnTotals[column] = total;
    }
    barrier();
}

void storeSum(int tileRow, int tileColumn, T sum) {
    int i = tileRow * SIDE + int(gl_LocalInvocationID.x);
    if (i >= args.rows) return;
    uint batch = gl_WorkGroupID.y;
    Address at = advanced(offsetBy(located(args.y, batch, FLAG(OUTPUT_TABLE)), i * args.yStep), tileColumn - firstTile(tileRow), int64_t(args.rows) * SIZE);
    if (FLAG(FINAL)) {
        T beta = scalarValue(args.scalars[1], args.flags >> 1, batch);
        sum = blended(scalarValue(args.scalars[0], args.flags, batch), sum, beta, isZero(beta) ? T(0) : Fresh(at).value);
    }
    store(at, sum);
}

// The first of the tiles that meet the band in a column of them, and the one past their last.
ivec2 tilesIn(int column) { return ivec2(max(column - tilesOf(band.y), 0), min(column + tilesOf(band.x) + 1, tilesOf(size.x))); }

void main() {
    careful = true;
    size = isTransposed() ? ivec2(args.columns, args.rows) : ivec2(args.rows, args.columns);
    band = isTransposed() ? ivec2(args.above, args.below) : ivec2(FLAG(FLIPS_BEFORE) ? 0 : args.below, FLAG(FLIPS_AFTER) ? 0 : args.above);
    uint index = args.first + gl_WorkGroupID.x;
    ivec2 tile = ivec2(0, quotient(index, args.span, args.spanMagic)), tiles = tilesIn(tile.y);
    tile.x = tiles.x + int(index - uint(tile.y) * args.span);
    if (tile.x >= tiles.y) {
        int other = tilesOf(size.y) - 1 - tile.y;
        if (!FLAG(PAIRED) || other == tile.y) return;
        tile = ivec2(tilesIn(other).x + tile.x - tiles.y, other);
    }
    if (hasOwnDiagonal()) band -= band.y == 0 ? ivec2(0, 1) : ivec2(1, 0);

    corner = tile * SIDE;
    lane = gl_LocalInvocationID.x % LANES;
    team = gl_LocalInvocationID.x / LANES;
    Address matrix = located(args.a, gl_WorkGroupID.y, FLAG(TABLES)), vector = located(args.x, gl_WorkGroupID.y, FLAG(X_TABLE));
    UNROLL(r, ROWS) {
        xOfRow[r] = Fresh(offsetBy(vector, min(corner.x + int(lane + r * LANES), args.columns - 1) * args.xStep)).value;
        rowSums[r] = T(0);
    }
    // The workgroup is as wide as the tile.
    uint own = gl_LocalInvocationID.x;
    int ownColumn = min(corner.y + int(own), args.columns - 1);
    bool addsDiagonal = tile.x == tile.y && hasOwnDiagonal();
    T diagonal = load(offsetBy(matrix, addsDiagonal ? ownColumn + columnStart(ownColumn, args.leading, args.flags) : 0));
    xOfColumn[own] = Fresh(offsetBy(vector, ownColumn * args.xStep)).value;
    columnTotals[own] = T(0);
    barrier();

    // These columns of the tile meet the band.
    int first = max(corner.x - band.x - corner.y, 0), end = min(min(corner.x + SIDE + band.y, size.y) - corner.y, SIDE);
    bool inner = all(lessThanEqual(corner + SIDE, size)) && corner.x - corner.y + SIDE - 1 <= band.x && corner.y - corner.x + SIDE - 1 <= band.y;
    [[dont_unroll]] for (int at = first / int(STEP) * int(STEP); at < end; at += int(HELD)) takeColumns(matrix, inner, at, min(at + int(HELD), end));

    UNROLL(r, ROWS) parts[team * (SIDE + LANES) + lane + r * LANES] = rowSums[r];
    barrier();
    T ofRow = T(0), ofColumn = columnTotals[own];
    EACH(t, TEAMS, ofRow = add(ofRow, parts[t * (SIDE + LANES) + own]))
    if (tile.x == tile.y) ofRow = ofColumn = add(ofRow, ofColumn);
    if (addsDiagonal) ofRow = ofColumn = add(ofRow, mul(diagonalOf(diagonal, args.flags), xOfColumn[own]));
    ROLLED(way, 2) if (way == 0 ? sumsRows() : sumsColumns() && (tile.x != tile.y || !sumsRows())) {
        storeSum(way == 0 ? tile.x : tile.y, way == 0 ? tile.y : tile.x, way == 0 ? ofRow : ofColumn);
    }
}
