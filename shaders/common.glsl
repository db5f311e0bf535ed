// What every shader shares: extensions, specialization constants and flags.
// internal/launch holds the other side of each.
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_KHR_shader_subgroup_shuffle : require
#if defined(TYPE_F16) || defined(TYPE_BF16)
#extension GL_EXT_shader_16bit_storage : require
#endif

#ifndef GROUP
#define GROUP 256u
#endif
layout(local_size_x = GROUP) in;

// The device flushes subnormals.
layout(constant_id = 0) const bool GUARD = false;
// Operands are whole, aligned packets at unit stride.
layout(constant_id = 1) const bool PACKED = false;
// The packed operands, a bit each, that are one element repeated.
layout(constant_id = 2) const uint BROADCAST = 0;
// Levels of the reduction tree below this distance are unrolled.
layout(constant_id = 3) const uint UNROLLED_LANES = 1;
// The units of elementwise work for each invocation.
layout(constant_id = 4) const uint UNITS = 1;
// The elementwise block has two dimensions at most, and no tables.
layout(constant_id = 5) const bool FLAT = false;
// Each problem of a reduction is one leaf.
layout(constant_id = 6) const bool SOLO = false;

const uint TABLES = 1 << 0;
const uint OUTPUT_TABLE = 1 << 1;
const uint FOLD = 1 << 2;
const uint FINAL = 1 << 3;
const uint SWAPPED_GRID = 1 << 4;
const uint DEVICE_SCALAR = 1 << 5; // and the next, for the second scalar
const uint NARROW_SCALAR = 1 << 7; // likewise
const uint BACKWARDS = 1 << 9;
const uint PACKED_OUTPUT = 1 << 10;
const uint OPTION = 1 << 11;
const uint WIDE_OUTPUT = 1 << 12;

// No compiler can know that this is 1.
#define OPAQUE_ONE gl_NumWorkGroups.z

#define FLAG(bit) ((args.flags & (bit)) != 0)
#define GROUP_ID (FLAG(BACKWARDS) ? gl_NumWorkGroups.xy - 1 - gl_WorkGroupID.xy : gl_WorkGroupID.xy)
#define UNROLL(i, count) [[unroll]] for (uint i = 0; i < (count); i++)
#define ROLLED(i, count) [[dont_unroll]] for (uint i = 0; i < (count); i++)
