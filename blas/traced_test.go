package blas_test

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/blas"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// The trace log and the errors show where these routines' arguments arrive. The check holds the routines themselves to the reference.
var tracedFronts = map[*routine.Routine]forms{
	routine.Gbmv:       {blas.Gbmv[c64, int, int], blas.GbmvBatched[c64, int, int], blas.GbmvStridedBatched[c64, int, int]},
	routine.Symv:       {blas.Symv[c64, int, int], blas.SymvBatched[c64, int, int], blas.SymvStridedBatched[c64, int, int]},
	routine.Hemv:       {blas.Hemv[c64, int, int], blas.HemvBatched[c64, int, int], blas.HemvStridedBatched[c64, int, int]},
	routine.Sbmv:       {blas.Sbmv[f32, int, int], blas.SbmvBatched[f32, int, int], blas.SbmvStridedBatched[f32, int, int]},
	routine.Hbmv:       {blas.Hbmv[c64, int, int], blas.HbmvBatched[c64, int, int], blas.HbmvStridedBatched[c64, int, int]},
	routine.Spmv:       {blas.Spmv[f32, int, int], blas.SpmvBatched[f32, int, int], blas.SpmvStridedBatched[f32, int, int]},
	routine.Hpmv:       {blas.Hpmv[c64, int, int], blas.HpmvBatched[c64, int, int], blas.HpmvStridedBatched[c64, int, int]},
	routine.Trmv:       {blas.Trmv[c64], blas.TrmvBatched[c64], blas.TrmvStridedBatched[c64]},
	routine.Tbmv:       {blas.Tbmv[c64], blas.TbmvBatched[c64], blas.TbmvStridedBatched[c64]},
	routine.Tpmv:       {blas.Tpmv[c64], blas.TpmvBatched[c64], blas.TpmvStridedBatched[c64]},
	routine.Trsv:       {blas.Trsv[c64], blas.TrsvBatched[c64], blas.TrsvStridedBatched[c64]},
	routine.Tbsv:       {blas.Tbsv[c64], blas.TbsvBatched[c64], blas.TbsvStridedBatched[c64]},
	routine.Tpsv:       {blas.Tpsv[c64], blas.TpsvBatched[c64], blas.TpsvStridedBatched[c64]},
	routine.Trtri:      {blas.Trtri[c64], blas.TrtriBatched[c64], blas.TrtriStridedBatched[c64]},
	routine.Syr:        {blas.Syr[c64, int], blas.SyrBatched[c64, int], blas.SyrStridedBatched[c64, int]},
	routine.Her:        {blas.Her[c64, int], blas.HerBatched[c64, int], blas.HerStridedBatched[c64, int]},
	routine.Spr:        {blas.Spr[c64, int], blas.SprBatched[c64, int], blas.SprStridedBatched[c64, int]},
	routine.Hpr:        {blas.Hpr[c64, int], blas.HprBatched[c64, int], blas.HprStridedBatched[c64, int]},
	routine.Syr2:       {blas.Syr2[c64, int], blas.Syr2Batched[c64, int], blas.Syr2StridedBatched[c64, int]},
	routine.Her2:       {blas.Her2[c64, int], blas.Her2Batched[c64, int], blas.Her2StridedBatched[c64, int]},
	routine.Hpr2:       {blas.Hpr2[c64, int], blas.Hpr2Batched[c64, int], blas.Hpr2StridedBatched[c64, int]},
	routine.Trmm:       {blas.Trmm[c64, int], blas.TrmmBatched[c64, int], blas.TrmmStridedBatched[c64, int]},
	routine.Trsm:       {blas.Trsm[c64, int], blas.TrsmBatched[c64, int], blas.TrsmStridedBatched[c64, int]},
	routine.Spr2:       {blas.Spr2[f32, int], blas.Spr2Batched[f32, int], blas.Spr2StridedBatched[f32, int]},
	routine.Symm:       {blas.Symm[c64, int, int], blas.SymmBatched[c64, int, int], blas.SymmStridedBatched[c64, int, int]},
	routine.Hemm:       {blas.Hemm[c64, int, int], blas.HemmBatched[c64, int, int], blas.HemmStridedBatched[c64, int, int]},
	routine.Syrk:       {blas.Syrk[c64, int, int], blas.SyrkBatched[c64, int, int], blas.SyrkStridedBatched[c64, int, int]},
	routine.Herk:       {blas.Herk[c64, int, int], blas.HerkBatched[c64, int, int], blas.HerkStridedBatched[c64, int, int]},
	routine.Syr2k:      {blas.Syr2k[c64, int, int], blas.Syr2kBatched[c64, int, int], blas.Syr2kStridedBatched[c64, int, int]},
	routine.Her2k:      {blas.Her2k[c64, int, int], blas.Her2kBatched[c64, int, int], blas.Her2kStridedBatched[c64, int, int]},
	routine.Syrkx:      {blas.Syrkx[c64, int, int], blas.SyrkxBatched[c64, int, int], blas.SyrkxStridedBatched[c64, int, int]},
	routine.Herkx:      {blas.Herkx[c64, int, int], blas.HerkxBatched[c64, int, int], blas.HerkxStridedBatched[c64, int, int]},
	routine.Gemmt:      {blas.Gemmt[c64, int, int], blas.GemmtBatched[c64, int, int], blas.GemmtStridedBatched[c64, int, int]},
	routine.TopK:       {blas.TopK[f32, int32], blas.TopKBatched[f32, int32], blas.TopKStridedBatched[f32, int32]},
	routine.Gather:     {blas.Gather[c64, int32], blas.GatherBatched[c64, int32], blas.GatherStridedBatched[c64, int32]},
	routine.FillVector: {blas.FillVector[c64, int], blas.FillVectorBatched[c64, int], blas.FillVectorStridedBatched[c64, int]},
	routine.GeamEx:     {blas.GeamEx[f32, int, int], blas.GeamBatchedEx[f32, int, int], blas.GeamStridedBatchedEx[f32, int, int]},
}

// callWith gives each parameter a value of its own, and passes operand null as the null pointer. It returns what a trace should have.
func callWith(h *blas.Handle, r *routine.Routine, form routine.Form, null int) (pattern string, err error) {
	const room, batch = 5000, 2
	function, args := reflect.ValueOf(tracedFronts[r][form]), []reflect.Value{reflect.ValueOf(h)}
	for nth, p := range r.Params(form, len(r.Ex) > 0) {
		value, text := 2+nth, ""
		switch {
		case p.Kind == routine.TypeParam && p.Key != "compute_type":
			pattern += ",f32_r"
			continue
		case p.Kind == routine.TypeParam:
			value, text = int(dtype.F32), "f32_r"
		case p.Kind == routine.OperandParam:
			wanted := function.Type().In(len(args))
			args = append(args, reflect.Zero(wanted))
			reals, complexes, ints := must(blas.Alloc[f32](h, room)), must(blas.Alloc[c64](h, room)), must(blas.Alloc[int32](h, room))
			for _, operand := range []any{
				reals, complexes, ints, must(blas.NewBatch(h, reals, reals)), must(blas.NewBatch(h, complexes, complexes)), must(blas.NewBatch(h, ints, ints)),
			} {
				if reflect.TypeOf(operand) == wanted && p.Index != null {
					args[len(args)-1] = reflect.ValueOf(operand)
				}
			}
			pattern += `,0\w*`
			continue
		case p.Int == routine.Batch:
			value = batch
		case p.Int == routine.Winners:
			value = 1
		case p.Kind == routine.ScalarParam:
			text = fmt.Sprintf(`\(?%d(,0\))?`, value)
		case p.Kind == routine.IntParam && !p.Int.IsSize():
			if value = p.Int.Default + nth%2; !r.Takes(p.Int, value, r.Signatures[len(r.Signatures)-1].All) {
				value++
			}
			text = p.Int.Text(value)
		case p.Kind != routine.IntParam:
			value += 20
		}
		args, pattern = append(args, reflect.ValueOf(value).Convert(function.Type().In(len(args)))), pattern+","+cmp.Or(text, fmt.Sprint(value))
	}
	err, _ = function.Call(args)[0].Interface().(error)
	return pattern, err
}

func TestEachTracedArgumentReachesItsPlace(t *testing.T) {
	var trace strings.Builder
	h := open(t, blas.WithTraceLog(&trace))
	for r := range tracedFronts {
		for _, form := range routine.Forms {
			for null, spec := range r.Operands {
				trace.Reset()
				pattern, err := callWith(h, r, form, null)
				require.Regexp(t, `^(roc|vk)blas_[sc]?`+r.Name+form.Suffix()+`(_ex)?`+pattern+",atomics", trace.String())
				assert.ErrorContains(t, err, ": "+spec.Name+" is null", trace.String())
			}
		}
	}
}
