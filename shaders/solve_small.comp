#version 450
#extension GL_GOOGLE_include_directive : require
// triangle.comp's solve, with its bits, for one shape of small problem: A·D = alpha·B, or where B is the triangle, D·B = alpha·A.
// An invocation keeps one column of D in registers, or on the right side one row.
#define OWN true
#include "skeleton/staged.glsl"
#include "lib/pivot.glsl"

const uint ORDER = K, PIVOTS = PER_GROUP * ORDER;

shared Real scales[PER_GROUP * (ORDER | 1)];

// An upper triangle is taken backwards.
uint ordered(uint i) { return hasFirstTerms() ? i : ORDER - 1 - i; }

// These go by the left side.
uint placeIn(View view, uint row, uint column) { return isPartial(A) ? slotAt(view, row, column) : slotAt(view, column, row); }
uint scaleAt(uint i) { return problem * (ORDER | 1) + i; }

// Each pivot replaces its element of the diagonal, where a unit one already has ones.
void invertDiagonals(View triangle) {
    [[dont_unroll]] for (uint nth = gl_LocalInvocationIndex; nth < PIVOTS; nth += GROUP) {
        problem = nth / ORDER;
        uint i = nth % ORDER;
        Pivot pivot = pivotOf(slots[slotAt(triangle, i, i)]);
        slots[slotAt(triangle, i, i)] = pivot.factor;
        scales[scaleAt(i)] = pivot.scale;
    }
    barrier();
}

T x[ORDER];

// Element (i, k) of the triangle, in the order of the unknowns, is at first + i·down + k·across.
void substitute(uint first, uint down, uint across) {
    UNROLL(k, ORDER) {
        bool unit = HAS(SPECIAL_DIAGONAL);
        T unknown = x[k] = applied(unit ? Pivot(fromReal(ONE), ONE) : Pivot(slots[first + k * (down + across)], scales[scaleAt(ordered(k))]), x[k], unit);
        UNROLL(i, ORDER) if (i > k) x[i] = withProduct(x[i], slots[first + i * down + k * across], unknown, true);
    }
}

uint orderedPlace(View triangle, uint i, uint k) { return placeIn(triangle, ordered(i), ordered(k)); }

void main() {
    careful = true;
    View a, b, d;
    stageInputs(a, b, d);
    View triangle = isPartial(A) ? a : b, given = isPartial(A) ? b : a;
    if (!HAS(SPECIAL_DIAGONAL)) invertDiagonals(triangle);

    uint columns = isPartial(A) ? N : M, column = gl_LocalInvocationIndex % columns;
    problem = gl_LocalInvocationIndex * OPAQUE_ONE / columns; // as in registers.glsl
    // The unknowns before this one are zeros.
    uint first = IDENTITY ? ordered(column) : 0;
    if (problem < PER_GROUP) {
        T alpha = scalar(0, firstProblem() + problem);
        // With a zero that it knows, a compiler drops the products, and their signs with them.
        T zero = T(OPAQUE_ONE - 1);
        UNROLL(i, ORDER) x[i] = IDENTITY ? zero | fromReal(i == first ? ONE : Real(0)) : slots[placeIn(given, ordered(i), column)];
        if (!IDENTITY && !isOne(alpha)) UNROLL(i, ORDER) x[i] = mul(alpha, x[i], isReal(alpha));
        uint corner = orderedPlace(triangle, 0, 0);
        substitute(corner, orderedPlace(triangle, 1, 0) - corner, orderedPlace(triangle, 0, 1) - corner);
        if (isZero(alpha)) first = ORDER;
    }
    barrier();
    if (problem < PER_GROUP) UNROLL(i, ORDER) slots[placeIn(d, ordered(i), column)] = i < first ? T(0) : x[i];
    barrier();
    EACH_ROUND(round, ROUNDS_D) {
        Unit unit = unitAt(d, round);
        if (unit.exists) storeResults(addressOf(D, d, unit), stagedResults(d, unit), PACKED, false);
    }
}
