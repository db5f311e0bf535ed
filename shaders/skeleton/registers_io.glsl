// How the problems of registers.glsl get in and out.
#ifdef BY_COLUMNS
#define LINE_COUNT int(LINES)
#else
#define LINE_COUNT (STAGED ? int(LINES) : args.rows)
#endif
#ifdef ONLY_LOWER
const bool LOWER = true;
#else
const bool LOWER = false;
#endif

uint firstBatch() { return gl_WorkGroupID.y * PROBLEMS; }
uint ownBatch() { return min(firstBatch() + problem, args.batches - 1); }
Address memberOf(bool inB) { return located(inB ? args.b : args.a, ownBatch(), FLAG(inB ? OUTPUT_TABLE : TABLES)); }

// Element j of a line is held[r][PAD + j], also where it is one of B's.
bool isInB(int line, int j, bool stores) {
#if defined(BY_COLUMNS)
    return OTHERS > 0 && line >= COLS;
#elif defined(INVERTS)
    return stores;
#else
    return SIDES > 0 && j >= COLS;
#endif
}

// From a line to the next, and along one. An inverse's matrices are given transposed.
ivec2 stepsOf(bool inB) {
#if defined(BY_COLUMNS) || defined(INVERTS)
    return inB ? args.bSteps.yx : args.aSteps.yx;
#else
    return inB ? args.bSteps : args.aSteps;
#endif
}

// An element above the diagonal that is not in use stands for the one on it.
int offsetOf(int line, int j, bool inB) {
    if (LOWER && !inB) line = max(line, j);
    if (inB && SIDES > 0) j -= int(COLS);
    else if (inB && OTHERS > 0) line -= int(COLS);
    return line * stepsOf(inB).x + j * stepsOf(inB).y;
}

uint slotOf(uint problem, int line, int j) { return problem * SLOT + line + j * (ALONG ? LINES | 1 : LINES); }

// An invocation moves the same element of several problems. A member at address 0 is not stored.
void stage(bool stores) {
    const uint ELEMENTS = LINES * (LENGTH + SIDES), ABREAST = (ELEMENTS + GROUP - 1) / GROUP * GROUP / ELEMENTS, ROUNDS = (PROBLEMS + ABREAST - 1) / ABREAST;
    // None, unless the problems are staged.
    const uint PARTS = (ELEMENTS + GROUP - 1) / GROUP * ((SLOT + 0xffff) / 0x10000);
    T loaded[PARTS + 1][ROUNDS];
    // All loads start before the first is awaited.
    UNROLL(pass, 2) if (pass == 1 || !stores) UNROLL(part, PARTS) {
        // The stores work their places out again, or those would take registers all along.
        uint index = part * GROUP + invocation * (stores ? OPAQUE_ONE : 1), first = min(index / ELEMENTS, ABREAST - 1), within = index % ELEMENTS;
        bool along = ALONG && (SIDES == 0 || within < LINES * LENGTH);
        int line = int(along ? within / LENGTH : within % LINES), j = int(along ? within % LENGTH : within / LINES);
        bool inB = isInB(line, j, stores), used = index < ABREAST * ELEMENTS && (!LOWER || inB || line >= j);
        int offset = offsetOf(line, j, inB);
        UNROLL(round, ROUNDS) {
            bool whole = (round + 1) * ABREAST <= PROBLEMS;
            uint nth = whole ? round * ABREAST + first : min(round * ABREAST + first, PROBLEMS - 1);
            Address matrix = members[uint(inB) * PROBLEMS + nth];
            if (pass == 0) loaded[part][round] = load(offsetBy(matrix, offset));
            else if (!stores) memory[slotOf(nth, line, j)] = loaded[part][round];
            else if (used && matrix != 0) store(offsetBy(matrix, offset), memory[slotOf(nth, line, j)]);
        }
    }
}

// An offset that runs along the line, unlike products with the step, is not kept in registers from the loads to the stores.
void readLine(uint r, int line, Address a, Address b) {
    bool inB = isInB(line, 0, false);
    int offset = offsetOf(line, 0, inB);
    UNROLL(j, LENGTH) {
        held[r][PAD + j] = LOWER && j >= (r + 1) * TEAM ? T(0) : load(offsetBy(inB ? b : a, offset));
        offset += stepsOf(inB).y + (LOWER && j >= line ? stepsOf(inB).x : 0);
    }
    UNROLL(j, SIDES) held[r][WIDTH + j] = load(offsetBy(b, offsetOf(line, int(LENGTH + j), true)));
}

int targetOf(uint j) {
#ifdef INVERTS
    return int(NOTE(j));
#else
    return int(j);
#endif
}

void writeLine(uint r, int line, Address a, Address b) {
    bool inB = isInB(line, 0, true);
    int offset = offsetOf(line, 0, inB), step = stepsOf(inB).y * int(OPAQUE_ONE);
    if ((inB ? b : a) != 0) UNROLL(j, LENGTH) {
        if (!LOWER || j < (r + 1) * TEAM && line >= j) store(offsetBy(inB ? b : a, offset + targetOf(j) * step), held[r][PAD + j]);
    }
    if (b != 0) UNROLL(j, SIDES) store(offsetBy(b, offsetOf(line, int(LENGTH + j), true)), held[r][WIDTH + j]);
}

void readProblems() {
    Address a = memberOf(false), b = memberOf(true);
    if (LISTED) members[2 * PROBLEMS + problem] = located(args.list, ownBatch(), FLAG(LIST_TABLE));
    if (STAGED) {
        members[problem] = a;
        members[PROBLEMS + problem] = b;
        barrier();
        stage(false);
        barrier();
    }
    EACH_HELD(r) {
        // What the problem lacks is a copy of its edge, so that no load waits for a test.
        int wanted = int(r * TEAM + teammate), line = STAGED && (r + 1) * TEAM <= LINES ? wanted : min(wanted, LINE_COUNT - 1);
        position[r] = line == wanted ? line : -1;
        UNROLL(j, PAD) held[r][j] = 0;
        if (STAGED) UNROLL(j, LENGTH + SIDES) held[r][PAD + j] = memory[slotOf(problem, line, int(j))];
        else readLine(r, line, a, b);
    }
    if (!STAGED || TEAM > 1) barrier();
}

// The workgroup shares out the entries of its problems' lists. Past the end it repeats the last.
#define EACH_ENTRY(nth) if (LISTED) UNROLL(nth, (PROBLEMS * COLS + GROUP - 1) / GROUP)
uint entryOf(uint nth) { return min(nth * GROUP + invocation, min(PROBLEMS, args.batches - firstBatch()) * COLS - 1); }
uint stepOf(uint nth) { return entryOf(nth) % COLS; }
uint noteOf(uint nth) { return entryOf(nth) / COLS * (COLS | 1) + stepOf(nth); }
Address listOf(uint nth) { return members[2 * PROBLEMS + entryOf(nth) / COLS]; }

// A problem that failed keeps its B.
void writeProblems() {
    bool exists = firstBatch() + problem < args.batches;
    if (exists && teammate == 0) storeInfo(ownBatch(), info);
    if (!STAGED) {
        Address a = memberOf(false), b = info == 0 ? memberOf(true) : 0;
        EACH_HELD(r) if (exists && position[r] >= 0) writeLine(r, position[r], a, b);
        return;
    }
    meet();
    if (!exists) members[problem] = 0;
    if (!exists || info != 0) members[PROBLEMS + problem] = 0;
    EACH_HELD(r) if (exists && position[r] >= 0) UNROLL(j, LENGTH + SIDES) memory[slotOf(problem, position[r], targetOf(j))] = held[r][PAD + j];
    barrier();
    stage(true);
}
