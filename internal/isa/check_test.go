package main

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/nulldevice"
)

const cleanAssembly = `BB0:
	s_load_dwordx4 s[4:7], s[2:3], 0x0                          ; f4080101 fa000000
	global_load_dwordx4 v[0:3], v0, s[2:3] offset:16            ; dc388010 00020000
	global_load_dwordx4 v[8:11], v6, s[2:3]                     ; dc388000 08020006
	s_waitcnt vmcnt(0)                                          ; bf8c3f70
	v_mad_u64_u32 v[4:5], s[0:1], v1, v2, 0                     ; d5760004 02020501
	v_mul_f32_e32 v1, v0, v1                                    ; 10020300
	(then repeated 3 times)
	s_endpgm                                                    ; bf810000
`

// change is how a case differs from a clean packed kernel on navi21.
type change struct {
	statistics map[string]int
	messages   int
	// from is replaced by to in the assembly.
	from, to string
	share    float64
	class    kernel.Class
}

func (c change) faults(t *testing.T) []string {
	t.Helper()
	statistics := map[string]int{"Spilled SGPRs": 0, "Spilled VGPRs": 0, "Scratch size": 0, "Subgroups per SIMD": 8}
	maps.Copy(statistics, c.statistics)
	maps.DeleteFunc(statistics, func(_ string, value int) bool { return value < 0 })
	limits := kernel.Limits{Waves: 4, LoadsInFlight: 2, MultiplyAddShare: c.share}
	k := familyOf(nulldevice.Family{Generation: 10}).analyse(compiled{"k", c.class, limits, statistics, strings.ReplaceAll(cleanAssembly, c.from, c.to), c.messages})
	return k.faults()
}

func TestEachCheckCanFail(t *testing.T) {
	const product, load = "v_mul_f32_e32", "global_load_dwordx4"
	for _, c := range []struct {
		change
		fault string
	}{
		{change{statistics: map[string]int{"Spilled SGPRs": 1}}, "Spilled SGPRs: 1"},
		{change{statistics: map[string]int{"Spilled VGPRs": 2}}, "Spilled VGPRs: 2"},
		{change{statistics: map[string]int{"Scratch size": 1024}}, "Scratch size: 1024"},
		{change{statistics: map[string]int{"Scratch size": -1}}, `the driver does not report "Scratch size"`},
		{change{statistics: map[string]int{"Subgroups per SIMD": 6}}, "3 waves per SIMD, fewer than 4"},
		{change{messages: 2}, "2 messages from the validation layer"},
		{change{from: "s_endpgm"}, "the driver gave no assembly"},
		{change{from: load, to: "global_load_dwordx2"}, "0 128-bit loads in flight, fewer than 2"},
		{change{from: product, to: "v_cvt_pkrtz_f16_f32"}, "v_cvt_pkrtz_f16_f32 rounds toward zero"},
		{change{from: product, to: "v_cvt_pk_rtz_f16_f32_e32"}, "v_cvt_pk_rtz_f16_f32_e32 rounds toward zero"},
		{change{from: product, to: "v_fma_f64"}, "v_fma_f64 is fused"},
		{change{from: product, to: "v_fma_mix_f32 v0, v1, v2, v3 op_sel_hi:[0,1,0] ;"}, "v_fma_mix_f32 is fused"},
		{change{class: kernel.MatrixUnit}, "the matrix units are not used"},
		{change{share: 0.8}, "0% of the main loop is multiply-adds at the full rate, less than 80%"},
	} {
		assert.Equal(t, []string{c.fault}, c.faults(t))
	}
	for _, name := range []string{
		"v_fma_f32", "v_fmac_f32_e32", "v_fmaak_f32", "v_fma_f16", "v_mad_f32", "v_madmk_f32", "v_mac_f32_e32", "v_mad_mix_f32",
		"v_fma_mixlo_f16", "v_fma_legacy_f32", "v_pk_fma_f16", "v_pk_fmac_f16", "v_dot2c_f32_f16", "v_dual_fmac_f32",
	} {
		assert.Equal(t, []string{name + " is fused"}, change{from: product, to: name}.faults(t))
	}
}

func TestWhatIsAllowed(t *testing.T) {
	for name, c := range map[string]change{
		"the clean kernel":               {},
		"GFX8's wide load":               {from: "global_load_dwordx4", to: "flat_load_dwordx4"},
		"GFX11's wide load":              {from: "global_load_dwordx4", to: "global_load_b128"},
		"a fused kernel":                 {from: "v_mul_f32_e32", to: "v_fma_f32", class: kernel.Fused},
		"a product with an f16":          {from: "v_mul_f32_e32", to: "v_fma_mix_f32 v0, v1, v2, neg(0) op_sel_hi:[0,1,0] ;"},
		"a sum with an f16":              {from: "v_mul_f32_e32", to: "v_fma_mix_f32 v0, 1.0, v1, v2 op_sel_hi:[0,0,1] ;"},
		"an integer multiply and an add": {from: "v_mul_f32_e32", to: "v_mad_u32_u24"},
	} {
		assert.Empty(t, c.faults(t), name)
	}
}

func TestTheShareIsOfTheBusiestLoop(t *testing.T) {
	const fma, other = "\tv_fma_f32 v0, v1, v2, v0\n", "\tv_add_u32 v0, v1, v2\n"
	c := parse("BB0:\n" + other + "\ts_cbranch_scc0 BB2\nBB1:\n" + fma + "\t(then repeated 2 times)\n" + other + "\ts_branch BB1\n" +
		"BB2:\n" + fma + "\ts_cbranch_scc1 BB2\n")
	assert.InDelta(t, 0.75, c.share(fullRate), 0)
	assert.Zero(t, c.share(gfx8FullRate))
}

func TestLoadsInFlight(t *testing.T) {
	const wide, narrow = "\tglobal_load_b128 v[0:3], v0, off\n", "\tglobal_load_b32 v0, v0, off\n"
	for assembly, want := range map[string]int{
		wide + narrow + wide:                                                     2,
		wide + "\t(then repeated 3 times)\n":                                     4,
		wide + "\ts_waitcnt vmcnt(0)\n" + wide:                                   1,
		wide + "\ts_waitcnt lgkmcnt(0)\n" + wide:                                 2,
		wide + wide + narrow + "\ts_waitcnt vmcnt(2) lgkmcnt(0)\n" + wide + wide: 3,
		wide + "BB1:\n" + wide:                                                   1,
	} {
		assert.Equal(t, want, parse(assembly).inFlight, assembly)
	}
}
