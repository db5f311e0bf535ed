// A team of invocations works on one problem: a matrix A, with some columns of B to its right. The workgroup reads its
// problems into shared memory once, and writes them once. A problem that is too large for that is worked on in place.
// A kernel defines `int work()`, which returns LAPACK's info. All its loops around a sync or an exchange are uniform.
#include "lib/teams.glsl"

layout(constant_id = 1) const bool IN_PLACE = false;

const uint CAPACITY = 28160 / SIZE, AT_ONCE = 4;

shared T memory[IN_PLACE ? 1 : CAPACITY];

uint firstBatch, slotStart;
int teammate, width;
bool exists;
Address a, b, list;

#define TEAM (1 << args.logTeam)
#define DOWNS (1 << args.logDowns)
#define ACROSSES (1 << (args.logTeam - args.logDowns))
// The team shares out a line, or the rows and the columns of a block.
#define LINE(i, from, end) SHARED_OUT(i, from, end, teammate, TEAM)
#define ROWS(i, from, end) SHARED_OUT(i, from, end, teammate & (DOWNS - 1), DOWNS)
#define COLUMNS(j, from, end) SHARED_OUT(j, from, end, teammate >> args.logDowns, ACROSSES)
#define LEVELS(distance, lanes) [[dont_unroll]] for (uint distance = 1; distance < uint(lanes); distance *= 2)

// An odd pitch spreads a row over the banks too.
uint placeOf(int i, int j) { return uint(i + j * (args.rows | 1)); }
int firstOther() { return int(gl_WorkGroupID.x) * args.chunk; }
bool conjugates(bool inB) { return FLAG(inB ? CONJUGATE << 1 : CONJUGATE); }

Address addressOf(Address matrix, bool inB, int i, int j) {
    ivec2 steps = inB ? args.bSteps : args.aSteps;
    return offsetBy(matrix, i * steps.x + (inB ? firstOther() + j - args.cols : j) * steps.y);
}

T at(int i, int j) {
    bool inB = j >= args.cols;
    return IN_PLACE ? conjugated(Common(addressOf(inB ? b : a, inB, i, j)).value, conjugates(inB)) : memory[slotStart + placeOf(i, j)];
}

void put(int i, int j, T x) {
    bool inB = j >= args.cols;
    if (!IN_PLACE) memory[slotStart + placeOf(i, j)] = x;
    else if (exists) Common(addressOf(inB ? b : a, inB, i, j)).value = conjugated(x, conjugates(inB));
}

void sync() {
    if (IN_PLACE) memoryBarrierBuffer();
    barrier();
}

// Takes multiples of row k out of some rows, in some columns. The multipliers are in column k, or if mirrored in row k.
void eliminate(int k, int fromRow, int endRow, int fromColumn, int endColumn, bool mirrored) {
    if (fromColumn < endColumn) ROWS(i, fromRow, endRow) {
        T multiplier = conjugated(mirrored ? at(k, i) : at(i, k), mirrored);
        COLUMNS(j, fromColumn, endColumn) put(i, j, lessProduct(at(i, j), multiplier, at(k, j)));
    }
    sync();
}

// Divides a part of column k, or of row k.
void divideLine(T by, int k, int from, int end, bool row) {
    if (from + teammate >= end) return;
    Divisor divisor = divisorOf(by);
    LINE(other, from, end) {
        ivec2 place = row ? ivec2(k, other) : ivec2(other, k);
        put(place.x, place.y, divided(at(place.x, place.y), divisor));
    }
}

// Solves for B with a triangle of A, or if mirrored with the conjugate transpose of the other.
void substitute(bool upper, bool unit, bool mirrored) {
    STEPS(done, args.cols) {
        int k = upper ? args.cols - 1 - done : done;
        // The identity's later columns start with zeros, which stay.
        int end = FLAG(IDENTITY) && !upper ? args.cols + k + 1 : width;
        if (!unit) divideLine(conjugated(at(k, k), mirrored), k, args.cols, end, true);
        sync();
        eliminate(k, upper ? 0 : k + 1, upper ? k : args.cols, args.cols, end, mirrored);
    }
}

int firstZeroOnDiagonal() {
    int info = 0;
    STEPS(k, min(args.rows, args.cols)) if (info == 0 && isZero(at(k, k))) info = k + 1;
    return info;
}

// Moves A or B between the device's memory and shared memory. Neighbouring invocations take neighbours in the first.
void transfer(bool inB, bool stores) {
    int from = inB ? args.cols : 0, columns = inB ? width - from : args.cols;
    bool turned = (inB ? args.bSteps : args.aSteps).x != 1;
    int along = turned ? columns : args.rows, each = args.rows * columns, count = each * int(min(GROUP >> args.logTeam, args.batches - firstBatch));
    uint perLine = inverseOf(max(along, 1)), perProblem = inverseOf(max(each, 1));
    Start start = inB ? args.b : args.a;
    // Loads go several at a time, so that they wait together.
    uint atOnce = stores ? 1 : AT_ONCE;
    SHARED_OUT(first, 0, count, int(invocation), int(atOnce * GROUP)) {
        T loaded[AT_ONCE];
        uint places[AT_ONCE];
        UNROLL(u, AT_ONCE) if (u < atOnce) {
            int index = min(first + int(u * GROUP), count - 1), problem = over(index, perProblem), within = index - problem * each, line = over(within, perLine);
            ivec2 place = turned ? ivec2(line, from + within - line * along) : ivec2(within - line * along, from + line);
            bool used = first + int(u * GROUP) < count && (inB || !FLAG(LOWER_ONLY) || place.x >= place.y);
            Address address = addressOf(located(start, firstBatch + problem, FLAG(inB ? OUTPUT_TABLE : TABLES)), inB, place.x, place.y);
            places[u] = used ? problem * args.slot + placeOf(place.x, place.y) : ~0u;
            loaded[u] = fromReal(place.x == firstOther() + place.y - from ? ONE : Real(0));
            if (!stores && used && !(inB && FLAG(IDENTITY))) loaded[u] = load(address);
            // A problem that failed keeps its B.
            if (stores && used && (!inB || mail[problem].x == 0)) store(address, conjugated(memory[places[u]], conjugates(inB)));
        }
        UNROLL(u, AT_ONCE) if (!stores && places[u] != ~0u) memory[places[u]] = conjugated(loaded[u], conjugates(inB));
    }
}

int work();

void main() {
    careful = true;
    fuses = !GUARD && FLAG(FUSES);
    invocation = INVOCATION;
    teammate = int(invocation) & (TEAM - 1);
    firstBatch = gl_WorkGroupID.y * GROUP >> args.logTeam;
    uint problem = invocation >> args.logTeam, batch = min(firstBatch + problem, args.batches - 1);
    exists = firstBatch + problem < args.batches;
    slotStart = problem * args.slot;
    width = args.cols + min(args.chunk, args.others - firstOther());
    a = located(args.a, batch, FLAG(TABLES));
    b = located(args.b, batch, FLAG(OUTPUT_TABLE));
    list = located(args.list, batch, FLAG(LIST_TABLE));
    if (!IN_PLACE) ROLLED(operand, 2) transfer(operand == 1, false);
    sync();

    int info = work();
    if (exists && teammate == 0 && gl_WorkGroupID.x == 0) storeInfo(batch, info);
    if (IN_PLACE) return;
    if (teammate == 0) mail[problem].x = info;
    sync();
    ROLLED(operand, 2) if (operand == 1 || FLAG(FACTORS)) transfer(operand == 1, true);
}
