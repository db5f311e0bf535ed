package machine

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/radeon/shader"
)

// rig runs assembly in which every instruction is one word long. s[0:1] holds the address of its buffer, and v0 the invocation.
type rig struct {
	generation, lanes, group int
	mode                     uint8
	buffer                   *Buffer
	Machine
}

func newRig(t *testing.T) *rig {
	r := &rig{generation: 10, lanes: 64, group: 64, mode: modeKeeps}
	r.Memory, r.Random = NewMemory(r.generation), rand.New(rand.NewPCG(1, 2))
	var err error
	r.buffer, err = r.Memory.Map(make([]byte, 1<<20))
	require.NoError(t, err)
	return r
}

func (r *rig) run(source string) error {
	var lines []shader.Line
	for text := range strings.SplitSeq(source+"; s_endpgm", ";") {
		lines = append(lines, shader.Line{At: len(lines), Words: 1, Text: strings.TrimSpace(text)})
	}
	p, err := Decode(&shader.Binary{
		Lanes: r.lanes, VGPRs: 32, SharedBytes: 1 << 14, FloatMode: r.mode, Inputs: []shader.Input{{Kind: shader.PushWord}, {Kind: shader.PushWord, Index: 1}},
	}, lines, r.generation, r.group)
	if err != nil {
		return err
	}
	r.Counts.Reset()
	return r.Run(p, &Dispatch{Push: binary.LittleEndian.AppendUint64(nil, r.buffer.Address), Groups: [3]uint32{1, 1, 1}})
}

// v1 is what the source leaves in that register.
func (r *rig) v1(t *testing.T, source string) []uint32 {
	t.Helper()
	require.NoError(t, r.run(source))
	return slices.Clone(r.waves[0].v[1][:r.lanes])
}

const poisoned = poison >> 32

// The values follow from the definitions in AMD's guides to the instruction sets.
func TestKnownValues(t *testing.T) {
	const keeps, flushes = modeKeeps, modeFlushes32
	// (1 + 2^-12)² is 1 + 2^-11 + 2^-24, whose last term only a fused step keeps.
	const square = "v_mov_b32 v2, 0x3f800800; v_mov_b32 v1, 0xbf801000; "
	for _, c := range []struct {
		mode   uint8
		source string
		want   uint32
	}{
		{keeps, square + "v_fmac_f32 v1, v2, v2", 0x33800000},
		{keeps, square + "v_mac_f32 v1, v2, v2", 0},
		{keeps, "v_mul_f32 v1, 2.0, 3", 6},
		{flushes, "v_mul_f32 v1, 2.0, 0x80000003", 0x80000000},
		{flushes, "v_mul_f32 v1, 0.5, 0x800000", 0},
		{keeps, "v_mad_f32 v1, 0x7e800000, 3, 0", 0},
		{keeps, "v_mad_f32 v1, 0.5, 0x800000, 0x800000", 0x800000},
		{flushes, "v_add_f64 v[1:2], 1, 2", 3},
		{keeps, "v_mul_f64 v[0:1], 0x40080000, -0.5", 0xbff80000},
		// 1 + 2^-11 + 2^-12 lies nearer the next f16, and 65536 is past the largest.
		{keeps, "v_cvt_pkrtz_f16_f32 v1, 0x3f801800, 0xc7800000", 0xfbff3c00},
		{keeps, "v_cvt_i32_f32 v1, 0xbfe00000", 0xffffffff},
		{keeps, "v_cvt_i32_f32 v1, 0x7f800000", math.MaxInt32},
		{keeps, "v_cvt_u32_f32 v1, -2.0", 0},
		{keeps, "v_cvt_u32_f32 v1, 0x7fc00000", 0},
		{keeps, "v_mov_b32 v2, 0xc0003c00; v_fma_mix_f32 v1, |v2|, 4.0, -v2 op_sel:[1,0,0] op_sel_hi:[1,0,1]", math.Float32bits(7)},
		{keeps, "v_mov_b32 v2, 0x8000; v_cvt_f32_i32_sdwa v1, sext(v2) dst_sel:DWORD dst_unused:UNUSED_PAD src0_sel:BYTE_1", math.Float32bits(-128)},
		{keeps, "v_mov_b32 v1, 0x11223344; v_mov_b32_sdwa v1, v1 dst_sel:BYTE_2 dst_unused:UNUSED_PRESERVE src0_sel:BYTE_0", 0x11443344},
		{keeps, "v_perm_b32 v1, 0x80776655, 0x44332211, 0xc0b0401", 0x00ff5522},
		{keeps, "v_bfe_i32 v1, 0xf80, 4, 8", 0xfffffff8},
		{keeps, "v_bfe_i32 v1, -1, 4, 0", 0},
		{keeps, "v_sub_co_u32 v2, vcc, 1, 2; v_sub_co_ci_u32 v1, vcc, 5, 1, vcc", 3},
		{keeps, "v_add_nc_u32 v1, -2, 5 clamp", math.MaxUint32},
		{keeps, "v_add_co_u32 v1, vcc, -2, 5 clamp", math.MaxUint32},
		{keeps, "v_mad_u32_u24 v1, 2, 5, -2 clamp", math.MaxUint32},
		{keeps, "s_mov_b32 s2, 1; s_cmp_eq_u32 s2, 1; s_cmovk_i32 s2, 0xfffe; s_cmp_eq_u32 s2, 1; s_cmovk_i32 s2, 0x7; v_mov_b32 v1, s2", 0xfffffffe},
		{keeps, "s_add_u32 s2, -1, 1; s_addc_u32 s2, 4, 0; s_addk_i32 s2, 0xfffe; v_mov_b32 v1, s2", 3},
		{keeps, "s_flbit_i32_b32 s2, 0; s_ff1_i32_b32 s3, 8; v_add_nc_u32 v1, s2, s3", 2},
		{keeps, "v_mov_b32 v1, v31", poisoned},
		{keeps, "v_mov_b32 v1, s40", poisoned},
		{keeps, "ds_read_u16 v1, v0", 0x7ff7},
	} {
		r := newRig(t)
		r.mode, r.group = c.mode, 1
		assert.Equal(t, c.want, r.v1(t, c.source)[0], c.source)
	}
}

func TestFusedStepsRoundOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	exact := func(x float32) *big.Float { return new(big.Float).SetPrec(600).SetFloat64(float64(x)) }
	var a, b, c, result [mostLanes]float32
	x := scratch{sources: [3]unsafe.Pointer{unsafe.Pointer(&a), unsafe.Pointer(&b), unsafe.Pointer(&c)}, result: unsafe.Pointer(&result)}
	for range 500 {
		// Products of 13 bits each often lie halfway, where a tiny term decides. The smallest are subnormal.
		for i := range mostLanes {
			a[i], b[i] = float32(math.Ldexp(float64(random.IntN(1<<13)), -80*random.IntN(2))), float32(math.Ldexp(float64(random.IntN(1<<13)), -72*random.IntN(2)))
			c[i] = float32(math.Ldexp(float64(random.IntN(7)-3), -random.IntN(150)))
		}
		fuse(&x)
		for i := range mostLanes {
			sum := exact(a[i])
			want, _ := sum.Add(sum.Mul(sum, exact(b[i])), exact(c[i])).Float32()
			require.Equal(t, want, result[i], "%x·%x + %x", a[i], b[i], c[i])
		}
	}
}

func TestEstimatesErrToEitherSide(t *testing.T) {
	r := newRig(t)
	for source, low := range map[string]uint32{"v_rcp_f32 v1, 0x40400000": 0x3eaaaaaa, "v_rsq_f32 v1, 2.0": 0x3f3504f3, "v_sqrt_f32 v1, 2.0": 0x3fb504f3} {
		for side := range uint32(2) {
			r.EstimatesHigh = side == 1
			assert.Equal(t, low+side, r.v1(t, source)[0], source)
			assert.Equal(t, 1, r.Counts.Estimates)
			assert.Equal(t, math.Float32bits(0.5), r.v1(t, "v_rsq_f32 v1, 4.0")[0])
		}
	}
}

func TestLanes(t *testing.T) {
	const odd, all = "s_mov_b32 exec_lo, 0xaaaaaaaa; s_mov_b32 exec_hi, exec_lo; ", " row_mask:0xf bank_mask:0xf"
	ifOdd := func(lane, value uint32) uint32 { return []uint32{poisoned, value}[lane%2] }
	for source, want := range map[string]func(lane uint32) uint32{
		odd + "v_mov_b32 v1, v0": func(i uint32) uint32 { return ifOdd(i, i) },
		odd + "v_cmp_lt_u32 vcc, 9, v0; s_mov_b64 exec, -1; v_cndmask_b32 v1, 0, 1, vcc": func(i uint32) uint32 { return i % 2 * min(i/10, 1) },
		"v_cmpx_gt_u32 40, v0; v_mov_b32 v1, 1":                                          func(i uint32) uint32 { return []uint32{1, poisoned}[i/40] },
		odd + "v_readfirstlane_b32 s2, v0; s_mov_b64 exec, -1; v_mov_b32 v1, s2":         func(uint32) uint32 { return 1 },
		"v_mbcnt_lo_u32_b32 v1, -1, 0; v_mbcnt_hi_u32_b32 v1, 1, v1":                     func(i uint32) uint32 { return min(i, 33) },

		"v_mov_b32_dpp v1, v0 quad_perm:[1,2,3,3]" + all:               func(i uint32) uint32 { return min(i+1, i|3) },
		"v_mov_b32_dpp v1, v0 row_ror:1" + all:                         func(i uint32) uint32 { return i/16*16 + (i+15)%16 },
		"v_mov_b32_dpp v1, v0 row_shr:2" + all:                         func(i uint32) uint32 { return []uint32{poisoned, i - 2}[min(i%16/2, 1)] },
		"v_mov_b32_dpp v1, v0 wave_shr:1" + all + " bound_ctrl:1":      func(i uint32) uint32 { return max(i, 1) - 1 },
		"v_mov_b32_dpp v1, v0 row_half_mirror" + all:                   func(i uint32) uint32 { return i/8*8 + 7 - i%8 },
		"v_mov_b32_dpp v1, v0 dpp8:[4,5,6,7,0,1,2,3]":                  func(i uint32) uint32 { return i ^ 4 },
		"v_mov_b32_dpp v1, v0 row_bcast:15 row_mask:0xa bank_mask:0xf": func(i uint32) uint32 { return []uint32{poisoned, 15, poisoned, 47}[i/16] },
		"v_mov_b32_dpp v1, v0 row_bcast:31 row_mask:0xc bank_mask:0xf": func(i uint32) uint32 { return []uint32{poisoned, 31}[i/32] },
		// The source lane is disabled.
		odd + "v_mov_b32_dpp v1, v0 row_xmask:1" + all:                   func(uint32) uint32 { return poisoned },
		odd + "v_mov_b32_dpp v1, v0 row_xmask:1" + all + " bound_ctrl:1": func(i uint32) uint32 { return ifOdd(i, 0) },
		odd + "v_mov_b32_dpp v1, v0 row_xmask:1" + all + " fi:1":         func(i uint32) uint32 { return ifOdd(i, i-1) },

		odd + "v_mov_b32 v2, 0; v_mov_b32 v3, 3; ds_write_b32 v2, v3 offset:4; ds_add_rtn_u32 v1, v2, v3 offset:4": func(i uint32) uint32 { return ifOdd(i, 3+i/2*3) },

		"ds_swizzle_b32 v1, v0 offset:swizzle(SWAP,16)": func(i uint32) uint32 { return i ^ 16 },
		"v_permlanex16_b32 v1, v0, 0x11111111, -1":      func(i uint32) uint32 { return []uint32{17, 31, 1, 15}[i%32/8] + i/32*32 },
	} {
		for lane, got := range newRig(t).v1(t, source) {
			require.Equal(t, want(uint32(lane)), got, "lane %d of %s", lane, source)
		}
	}
}

func TestDualIssueReadsBeforeItWrites(t *testing.T) {
	r := newRig(t)
	r.generation, r.lanes, r.group = 11, 32, 32
	got := r.v1(t, "v_mov_b32 v1, 2.0; v_mov_b32 v2, 4.0; v_dual_mov_b32 v2, v1 :: v_dual_fmac_f32 v1, v2, v2; v_add_f32 v1, v1, v2")
	assert.Equal(t, slices.Repeat([]uint32{math.Float32bits(2 + 4*4 + 2)}, 32), got)
}

func TestWavesMeetOnlyAtBarriers(t *testing.T) {
	r := newRig(t)
	r.group = 128
	// Each wave reads what the other writes.
	stale := func(between string) (counts [2]int) {
		for range 20 {
			require.NoError(t, r.run("v_lshlrev_b32 v2, 2, v0; ds_write_b32 v2, v0; "+between+"; v_xor_b32 v2, 0x100, v2; ds_read_b32 v1, v2"))
			for _, w := range r.waves {
				counts[w.index] += int(oneIf(w.v[1][0] == poisoned))
			}
		}
		return counts
	}
	assert.Zero(t, stale("s_barrier"))
	assert.NotContains(t, stale("s_nop 0"), 0)
}

func TestFailuresNameTheirCause(t *testing.T) {
	for source, want := range map[string]string{
		"v_sin_f32 v1, v0":                       "unknown opcode v_sin_f32",
		"v_add_f32 v1, v0, v0 clamp":             "unknown modifier clamp",
		"v_add_f32 v1, v0, v0 mul:2":             "unknown modifier mul:2",
		"v_mov_b32_dpp v1, v0 row_shl:1":         "unknown modifier row_shl:1",
		"s_sendmsg sendmsg(MSG_INTERRUPT)":       "unknown opcode s_sendmsg",
		"v_mov_b32 v1, src_shared_base":          `unknown operand "src_shared_base"`,
		"v_mov_b32 v1, v32":                      "not among the wave's 32 registers",
		"s_branch 65535":                         "does not end",
		"global_load_dword v1, v0, s[0:1]":       "not a multiple of 4",
		"global_load_dword v1, v[2:3], off":      "where no buffer is",
		"s_load_dword s2, s[0:1], -4":            "4 bytes at offset -4 of a buffer of 1048576",
		"s_load_dwordx2 s[2:3], s[0:1], 0xffffc": "8 bytes at offset 1048572 of a buffer of 1048576",
		"ds_read_u16 v1, v0 offset:16384":        "of 16384 of shared memory",
	} {
		assert.ErrorContains(t, newRig(t).run(source), want, source)
	}
	r := newRig(t)
	require.NoError(t, r.run("s_load_dword s2, s[0:1], 0xffffc"))
	r.Memory.Unmap(r.buffer)
	assert.ErrorIs(t, r.run("s_load_dword s2, s[0:1], 0xffffc"), ErrOutside)
}

func TestCounts(t *testing.T) {
	r := newRig(t)
	r.Counts.Traffic = true
	counts := func(source string) Counts {
		require.NoError(t, r.run(source))
		return r.Counts
	}
	const load = "; global_load_dword v2, v1, s[0:1]"
	twice := counts("v_lshlrev_b32 v1, 2, v0" + load + load)
	assert.Equal(t, [2]int{256, 512}, [2]int{twice.Moved, twice.Requested})
	assert.Equal(t, 320, counts("v_lshlrev_b32 v1, 2, v0"+load+" offset:4").Moved)
	assert.Equal(t, 4096, counts("v_lshlrev_b32 v1, 7, v0"+load).Moved)

	for source, want := range map[string]BankCycles{
		"v_lshlrev_b32 v1, 2, v0; ds_read_b32 v2, v1":       {2, 0},
		"v_mov_b32 v1, 0; ds_read_b32 v2, v1":               {2, 0},
		"v_lshlrev_b32 v1, 7, v0; ds_read_b32 v2, v1":       {2, 62},
		"v_lshlrev_b32 v1, 4, v0; ds_read_b128 v[2:5], v1":  {8, 0},
		"v_lshlrev_b32 v1, 5, v0; ds_write_b128 v1, v[2:5]": {8, 8},
		// Eight neighbours read the same, and lanes 16 apart the same banks.
		"v_lshrrev_b32 v1, 3, v0; v_lshlrev_b32 v1, 6, v1; ds_read_b128 v[2:5], v1":  {8, 8},
		"v_lshrrev_b32 v1, 3, v0; v_lshlrev_b32 v1, 6, v1; ds_write_b128 v1, v[2:5]": {8, 0},
	} {
		assert.Equal(t, want, counts(source).Shared, source)
	}

	loop := counts("v_lshlrev_b32 v1, 3, v0; ds_read_b32 v2, v1; s_mov_b32 s2, 3; " +
		"ds_read_b32 v2, v1; v_fma_f64 v[4:5], 0, 0, 0; s_add_u32 s2, s2, -1; s_cmp_lg_u32 s2, 0; s_cbranch_scc1 65531")
	assert.Equal(t, [2]BankCycles{{8, 8}, {6, 6}}, [2]BankCycles{loop.Shared, loop.MainLoop})
	assert.Equal(t, [2]int{4 * 64, (1 + 3*16) * 64}, [2]int{loop.Vector, loop.Slots})
}
