// What every shader shares: extensions, specialization constants and flags.
// internal/kernel holds the other side of each. A skeleton numbers its own constants from 1.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_shuffle : require
#if defined(TYPE_F16) || defined(TYPE_BF16)
#extension GL_EXT_shader_16bit_storage : require
#endif

#ifdef GROUP_IS_CONSTANT
layout(constant_id = 1) const uint GROUP = 64;
layout(local_size_x_id = 1) in;
#else
#ifndef GROUP
#define GROUP 256u
#endif
layout(local_size_x = GROUP) in;
#endif

// The device flushes subnormals.
#ifdef NEVER_GUARDED
const bool GUARD = false;
#else
layout(constant_id = 0) const bool GUARD = false;
#endif

// This follows the most that any kernel has.
layout(constant_id = 13) const bool ON_CPU = false;

const uint TABLES = 1 << 0;
const uint OUTPUT_TABLE = 1 << 1;
const uint FOLD = 1 << 2;
const uint FINAL = 1 << 3;
const uint SWAPPED_GRID = 1 << 4;
const uint DEVICE_SCALAR = 1 << 5; // and the next, for the second scalar
const uint NARROW_SCALAR = 1 << 7; // likewise
const uint PACKED_OUTPUT = 1 << 9;
const uint WIDE_OUTPUT = 1 << 10;
const uint CONJUGATE = 1 << 11; // and the next, for the second operand
const uint SMALLEST = 1 << 13;
const uint HOST_PARAM = 1 << 14;
// Products have flags of their own from here on.

// No compiler can know that this is 1: every grid has two dimensions.
#define OPAQUE_ONE gl_NumWorkGroups.z

#define FLAG(bit) ((args.flags & (bit)) != 0)
#define UNROLL(i, count) [[unroll]] for (uint i = 0; i < (count); i++)
// A loop that a specialization constant counts. Beside floats of 16 or 64 bits NVIDIA leaves it rolled, and its arrays in memory.
// Spelling it out to its most mends that, and is slower to compile.
#if defined(TYPE_F64) || defined(TYPE_C128) || defined(SPELLS_LOOPS_OUT)
#define UP_TO(i, count, most) UNROLL(i, most) if (i < (count))
#else
#define UP_TO(i, count, most) UNROLL(i, count)
#endif
#define ROLLED(i, count) [[dont_unroll]] for (uint i = 0; i < (count); i++)
