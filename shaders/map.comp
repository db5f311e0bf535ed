#version 450
#extension GL_GOOGLE_include_directive : require
// Evaluates an expression at every point of a block, on a stack machine whose instructions are functions.
// The host rewrites the calls in program. Once the driver has inlined them, the stack is only registers.
// An operand has the build's type, or is wide: of the type that the build computes in.
#define GROUP 128u
#include "lib/arithmetic.glsl"
#include "lib/functions.glsl"

// Operands are whole, aligned packets at unit stride, but for those that BROADCAST one element.
layout(constant_id = 1) const bool PACKED = false;
// Sets of operands have a bit for each. The output is operand 0.
layout(constant_id = 2) const uint BROADCAST = 0;
layout(constant_id = 3) const uint WIDE = 0;
// An invocation has two units, and not one. A unit is V elements, or in the general variant one.
layout(constant_id = 4) const bool TWICE = false;
layout(constant_id = 5) const uint OPERANDS = 1;

const uint UNITS = TWICE ? 2 : 1, MOST_UNITS = 2, MOST_OPERANDS = 5;

// The words hold each operand's start and two steps, and then the constants. Those that do not fit are in the block.
const uint PUSHED_WORDS = 24, OPERAND_WORDS = 6;

layout(push_constant) uniform Arguments {
    Address block;
    uint units, columnUnits, columns, columnMagic, batchMagic;
    uint flags;
    uint words[PUSHED_WORDS];
} args;

BLOCK(4) readonly buffer Overflow { uint words[]; };

uint word(uint i) {
    if (i < PUSHED_WORDS) return args.words[min(i, PUSHED_WORDS - 1)];
    return Overflow(args.block).words[i - PUSHED_WORDS];
}

uint64_t twoWords(uint i) { return packUint2x32(uvec2(word(i), word(i + 1))); }

const bool FLAT = false;
#define STEPS_OF(operand) ivec2(word(operand * OPERAND_WORDS + 4), word(operand * OPERAND_WORDS + 5))
#include "lib/points.glsl"

Real stack[32], inputs[MOST_OPERANDS];
uint depth, nextConstant;

void push(Real x) { stack[depth++] = x; }
Real pop() { return stack[--depth]; }

// Orders numbers as integers, with the zeros equal.
Signed rankOf(Real x) { return Signed(x) < 0 ? Signed(SIGN - x) : Signed(x); }
Real truth(Real a, Real b, bool holds) { return holds && !isNaN(Pair(a, b)) ? ONE : Real(0); }
// Of two zeros, the negative one is the less.
bool precedes(Real a, Real b) { return Signed(a & b) < 0 ? a > b : Signed(a) < Signed(b); }

#define INPUT_OF(name, o) void name() { push(inputs[o]); }
#define UNARY(name, result) void name() { Real a = pop(); push(result); }
#define BINARY(name, result) void name() { Real b = pop(), a = pop(); push(result); }

INPUT_OF(opFirst, 1)
INPUT_OF(opSecond, 2)
INPUT_OF(opThird, 3)
INPUT_OF(opFourth, 4)

void opConstant() {
    push(REAL_SIZE == 4 ? Real(word(nextConstant)) : Real(twoWords(nextConstant)));
    nextConstant += REAL_SIZE / 4;
}

UNARY(opNeg, negated(a))
UNARY(opAbs, magnitude(a))
UNARY(opSqrt, anySquareRoot(a))
UNARY(opExp, exponential(a))
UNARY(opLog, logarithm(a))
UNARY(opTanh, hyperbolicTangent(a))
UNARY(opSigmoid, sigmoid(a))
BINARY(opAdd, add(a, b))
BINARY(opSub, sub(a, b))
BINARY(opMul, mul(a, b))
BINARY(opDiv, divide(a, b))
BINARY(opMin, isNaN(Pair(a, b)) ? NAN : precedes(a, b) ? a : b)
BINARY(opMax, isNaN(Pair(a, b)) ? NAN : precedes(a, b) ? b : a)
BINARY(opLess, truth(a, b, rankOf(a) < rankOf(b)))
BINARY(opLessEq, truth(a, b, rankOf(a) <= rankOf(b)))
BINARY(opEq, truth(a, b, rankOf(a) == rankOf(b)))
BINARY(opNotEq, ONE - truth(a, b, rankOf(a) == rankOf(b)))

void opSelect() {
    Real otherwise = pop(), then = pop();
    push(isZero(pop()) ? otherwise : then);
}

// Each instruction once, in the order of kernel.Op.
void program() {
    opFirst(); opSecond(); opThird(); opFourth(); opConstant();
    opNeg(); opAbs(); opSqrt(); opExp(); opLog(); opTanh(); opSigmoid();
    opAdd(); opSub(); opMul(); opDiv(); opMin(); opMax(); opLess(); opLessEq(); opEq(); opNotEq();
    opSelect();
}

bool has(uint set, uint operand) { return ((set >> operand) & 1) != 0; }
bool isWhole(uint operand) { return PACKED && !has(BROADCAST, operand); }
bool isWide(uint operand) { return SIZE < REAL_SIZE && has(WIDE, operand); }

// A wide operand's unit takes both packets.
struct Unit {
    uvec4 low, high;
};

Unit loadUnit(uint operand, Address at) {
    if (isWhole(operand)) return Unit(PacketIn(at).value, isWide(operand) ? PacketIn(at + 16).value : uvec4(0));
    if (!isWide(operand)) return Unit(loadOne(at), uvec4(0));
    return Unit(REAL_SIZE == 4 ? uvec4(WordIn(at).value) : TwoWordsIn(at).value.xyxy, uvec4(0));
}

Real elementOf(uint operand, Unit unit, uint i) {
    if (!isWide(operand)) return element(unit.low, i);
    uvec4 packet = i < V / 2 ? unit.low : unit.high;
    return REAL_SIZE == 4 ? Real(packet[i % 4]) : Real(packUint2x32(i % 2 == 0 ? packet.xy : packet.zw));
}

#ifdef TYPE_F32WIDE
uvec4 rounded(Real x) {
    if (GUARD && magnitude(x) < twoTo(-126)) {
        // This sum's last place is f32's smallest subnormal.
        return uvec4(uint(hardwareAdd(magnitude(x), twoTo(MANTISSA - 149))) | (top(x) & 0x80000000u), 0, 0, 0);
    }
    return uvec4(floatBitsToUint(float(asFloat(x))), 0, 0, 0);
}
#else
#define rounded alone
#endif

void storeUnit(Address at, Real results[V]) {
    Unit unit = Unit(uvec4(0), uvec4(0));
    UNROLL(i, V) {
        if (!isWide(0)) place(unit.low, i, rounded(results[i]));
        else UNROLL(w, REAL_SIZE / 4) {
            uint nth = i * REAL_SIZE / 4 + w, bits = uint(results[i] >> (32 * w));
            if (nth < 4) unit.low[nth % 4] = bits;
            else unit.high[nth % 4] = bits;
        }
    }
    if (PACKED) {
        PacketOut(at).value = unit.low;
        if (isWide(0)) PacketOut(at + 16).value = unit.high;
    } else if (isWide(0)) {
        PartOut(at).value = results[0];
    } else if (SIZE == 4) {
        WordOut(at).value = unit.low.x;
    } else {
        storeOne(at, rounded(results[0]));
    }
}

Start startOf(uint operand) { return Start(twoWords(operand * OPERAND_WORDS), int64_t(twoWords(operand * OPERAND_WORDS + 2))); }

#define EACH_UNIT(u) UNROLL(u, MOST_UNITS) if (u == 0 || TWICE)
#define EACH_OPERAND(o) UNROLL(o, MOST_OPERANDS) if (o < OPERANDS)
#define EACH_INPUT(o) EACH_OPERAND(o) if (o > 0)

Real evaluated(Unit loaded[MOST_OPERANDS], uint i) {
    EACH_INPUT(o) inputs[o] = isWhole(o) ? elementOf(o, loaded[o], i) : elementOf(o, loaded[o], 0);
    depth = 0;
    nextConstant = OPERANDS * OPERAND_WORDS;
    program();
    return pop();
}

void main() {
    // An expression has no bound on its intermediate values, so there is no quick way to try first.
    careful = true;
    uvec3 points[MOST_UNITS];
    Address at[MOST_UNITS][MOST_OPERANDS];
    [[dont_flatten]] if (PACKED && args.units == args.columnUnits && !FLAG(TABLES)) {
        // One run of packets is the usual case. Finding a point of a block takes a sixth as long as a sigmoid.
        EACH_UNIT(u) EACH_OPERAND(o) at[u][o] = startOf(o).base + uint64_t(min(unitIndex(u), args.units - 1)) * (!isWhole(o) ? 0 : isWide(o) ? 32 : 16);
    } else {
        EACH_UNIT(u) points[u] = pointOf(u);
        if (FLAG(TABLES)) {
            EACH_UNIT(u) EACH_OPERAND(o) at[u][o] = member(startOf(o), points[u].z);
        } else {
            EACH_UNIT(u) EACH_OPERAND(o) at[u][o] = strided(startOf(o), points[u].z);
        }
        EACH_UNIT(u) EACH_OPERAND(o) at[u][o] += offsetOf(o, points[u]);
    }

    Unit loaded[MOST_UNITS][MOST_OPERANDS];
    EACH_UNIT(u) EACH_INPUT(o) loaded[u][o] = loadUnit(o, at[u][o]);
    EACH_UNIT(u) {
        Real results[V];
        UNROLL(i, V) results[i] = i == 0 || PACKED ? evaluated(loaded[u], i) : Real(0);
        if (unitIndex(u) < args.units) storeUnit(at[u][0], results);
    }
}
