// Turns the sums that an invocation holds into its part of D. Each step is done for all of them, so that the loads overlap.
// A kernel defines HELD; ROW_STEP, the rows from one of W sums to the next; and IS_WHOLE(operand), whether those are moved at once.
// After including this it defines placeOf.
uvec4 held[HELD];

// The first row and the column of W sums, from the corner of what they are part of.
uvec2 placeOf(uint nth);

Address resultAddress(uint operand, Address matrix, uint row, uint column) {
    return matrix + (uint64_t(column) * args.leading[operand] + row) * resultSize(operand);
}

uvec4 loadC(Address matrix, uvec2 at, bool whole, bool narrow) {
    uint column = min(at.y, args.n - 1);
    if (whole) return loadResults(resultAddress(C, matrix, min(at.x, args.m - W), column), true, narrow);
    uvec4 c = uvec4(0);
    UNROLL(i, W) {
        uint row = min(at.x + i * ROW_STEP, args.m - 1);
        setResult(c, i, meantAt(uvec2(row, column), resultAt(loadResults(resultAddress(C, matrix, row, column), false, narrow), 0)));
    }
    return c;
}

void addC(uvec2 corner, Address matrix, T beta, bool whole, bool narrow) {
    UNROLL(h, HELD) held[h] = plusBeta(held[h], beta, loadC(matrix, corner + placeOf(h), whole, narrow));
}

void storeRun(Address matrix, uvec2 at, uvec4 results, bool whole, bool narrow) {
    Address first = resultAddress(D, matrix, at.x, at.y);
    UNROLL(i, W) if (i == 0 || !whole) {
        uvec2 own = at + uvec2(i * ROW_STEP, 0);
        bool written = isWritten(own);
        if (written && own.x < args.m && own.y < args.n) {
            storeResults(first + uint64_t(i * ROW_STEP * resultSize(D)), whole ? results : oneResult(meantAt(own, resultAt(results, i))), whole, narrow);
        }
    }
}

void storeD(uvec2 corner, Address matrix, bool whole, bool narrow) {
    UNROLL(h, HELD) storeRun(matrix, corner + placeOf(h), held[h], whole, narrow);
}

// Calls with constant arguments, so that the choice is made once.
#ifdef HALF
#define WITH_WIDTH(call, operand, whole) { if (isNarrow(operand)) call(whole, true); else call(whole, false); }
#else
#define WITH_WIDTH(call, operand, whole) call(whole, false);
#endif
#define WITH_FORM(call, operand) { if (IS_WHOLE(operand)) WITH_WIDTH(call, operand, true) else WITH_WIDTH(call, operand, false) }

// Where k is cut into chunks, D has a matrix for each.
void storeHeld(uvec2 corner, uint batch) {
    T alpha = scalar(0, batch), beta = scalar(1, batch);
    if (keepsC(alpha, beta)) return;
    Address c = matrixOf(C, batch), d = matrixOf(D, gl_WorkGroupID.y);
    if (!isUnit(alpha)) UNROLL(h, HELD) held[h] = timesAlpha(held[h], alpha, beta);
#define ADD_C(whole, narrow) addC(corner, c, beta, whole, narrow)
#define STORE_D(whole, narrow) storeD(corner, d, whole, narrow)
    if (!isNothing(beta)) WITH_FORM(ADD_C, C)
    WITH_FORM(STORE_D, D)
}
