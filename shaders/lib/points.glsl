// Deals the units of a three-dimensional block to the invocations, UNITS to each. A FLAT block has no third dimension.
uint unitIndex(uint nth) { return (gl_WorkGroupID.x * UNITS + nth) * GROUP + gl_LocalInvocationID.x; }

// Units past the end repeat the last, so that no load hides behind a bounds test.
uvec3 pointAt(uint unit) {
    unit = min(unit, args.units - 1);
    uint column = quotient(unit, args.columnUnits, args.columnMagic);
    uint batch = FLAT ? 0 : quotient(column, args.columns, args.batchMagic);
    return uvec3(unit - column * args.columnUnits, column - batch * args.columns, batch);
}

uvec3 pointOf(uint nth) { return pointAt(unitIndex(nth)); }

#ifdef STEPS_OF
uint64_t offsetOf(uint operand, uvec3 point) {
    ivec2 steps = STEPS_OF(operand);
    // RADV does not see that a product of widened ints needs only one multiplication.
    ivec2 high, low;
    imulExtended(ivec2(point.xy), steps, high, low);
    return packUint2x32(uvec2(low.x, high.x)) + packUint2x32(uvec2(low.y, high.y));
}
#endif
