package engine_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// orderRow is a good call with some changes, such as "n=0 x=null", and what it must give.
type orderRow struct {
	changes string
	want    any
}

// The ways in which a call succeeds without computing.
const (
	leavesAll   = "writes nothing"
	zeroesAll   = "writes zeros to its results"
	computesAll = "computes"
)

var (
	reductionOrder = []orderRow{
		{"result=null n=0", status.InvalidPointer}, {"result=null batch_count=0", status.InvalidPointer},
		{"result=null batch_count=-1", status.InvalidPointer},
		{"n=0 x=null", zeroesAll}, {"n=-1 x=null", zeroesAll}, {"incx=0 x=null", zeroesAll}, {"incx=-1 x=null", zeroesAll},
		{"batch_count=0 x=null", leavesAll}, {"batch_count=-1 x=null", leavesAll}, {"x=null", status.InvalidPointer},
		{"types=bad n=0", zeroesAll}, {"types=bad x=null", status.InvalidPointer}, {"types=bad", status.NotImplemented},
		{"types=bad n=1000000 workspace=64", status.MemoryError}, {"x=null n=1000000 workspace=64", status.InvalidPointer},
	}
	extremeOrder = []orderRow{{"index=null n=0", status.InvalidPointer}, {"value=null n=0", status.InvalidPointer}, {"incx=0 x=null", zeroesAll}, {"x=null", status.InvalidPointer}}
	dotOrder     = []orderRow{
		{"batch_count=-1 n=0 result=null", status.InvalidSize}, {"batch_count=0 x=null y=null result=null", leavesAll},
		{"n=0 result=null", status.InvalidPointer}, {"n=0 x=null y=null", zeroesAll}, {"n=-1 x=null y=null", zeroesAll},
		{"x=null", status.InvalidPointer}, {"y=null", status.InvalidPointer}, {"result=null", status.InvalidPointer},
		{"incx=0 incy=-1", computesAll},
		{"types=bad n=0", zeroesAll}, {"types=bad y=null", status.InvalidPointer}, {"types=bad", status.NotImplemented},
		{"types=bad n=1000000 workspace=64", status.MemoryError}, {"x=null n=1000000 workspace=64", status.InvalidPointer},
	}
	pairOrder = []orderRow{
		{"n=0 all=null", leavesAll}, {"n=-1 all=null", leavesAll}, {"batch_count=0 all=null", leavesAll}, {"batch_count=-1 all=null", leavesAll},
		{"x=null", status.InvalidPointer}, {"y=null", status.InvalidPointer},
	}
	updateOrder = append([]orderRow{{"incy=0", status.InvalidValue}}, pairOrder...)
	valuesOrder = []orderRow{{"batch_count=0 all=null", leavesAll}, {"batch_count=-1 all=null", leavesAll}, {"all=null", status.InvalidPointer}}
	matrixOrder = []orderRow{
		{"m=-1 n=0", status.InvalidSize}, {"n=-1 m=0", status.InvalidSize}, {"batch_count=-1 n=0", status.InvalidSize}, {"lda=4 n=0 all=null", status.InvalidSize},
		{"m=0 all=null", leavesAll}, {"n=0 all=null", leavesAll}, {"batch_count=0 all=null", leavesAll},
		{"A=null", status.InvalidPointer}, {"x=null", status.InvalidPointer},
	}
	productOrder = append([]orderRow{
		{"transA=114 k=-1", status.InvalidValue}, {"k=-1 n=0", status.InvalidSize}, {"ldb=1 n=0", status.InvalidSize}, {"m=0 lda=0 ldc=0", leavesAll},
		{"beta=null", status.InvalidPointer}, {"k=0 beta=null", status.InvalidPointer}, {"alpha=null beta=1", status.InvalidPointer},
		{"k=0 ldb=0 alpha=null A=null B=null", computesAll}, {"alpha=0 A=null B=null", computesAll},
		{"B=null", status.InvalidPointer}, {"alpha=0 C=null", status.InvalidPointer}, {"alpha=0 alpha=device A=null", status.InvalidPointer},
	}, matrixOrder[:len(matrixOrder)-1]...)
	level2Order = append([]orderRow{
		{"m=0 lda=0", status.InvalidSize}, {"incx=0 n=0", status.InvalidSize}, {"incy=0 n=0", status.InvalidSize}, {"incx=0 alpha=0 beta=1", status.InvalidSize},
		{"alpha=null", status.InvalidPointer}, {"y=null", status.InvalidPointer}, {"alpha=0 beta=1 A=null x=null y=null", leavesAll},
	}, matrixOrder...)
)

var orders = map[*routine.Routine][]orderRow{
	routine.Nrm2: reductionOrder, routine.Asum: reductionOrder, routine.Iamax: reductionOrder, routine.Iamin: reductionOrder, routine.Amax: reductionOrder,
	routine.Argmax: extremeOrder, routine.Argmin: extremeOrder, routine.SignedSum: reductionOrder,
	routine.FillVector: {{"n=0 all=null", leavesAll}, {"alpha=null", status.InvalidPointer}, {"x=null", status.InvalidPointer}, {"incx=0", computesAll}},
	routine.TopK: {
		{"order=2 n=-1", status.InvalidValue}, {"k=-1", status.InvalidSize}, {"k=8 batch_count=0", status.InvalidSize}, {"n=2000 k=1025 all=null", status.InvalidSize},
		{"n=2147483648 all=null", status.InvalidSize}, {"incvalues=0 k=0", status.InvalidSize}, {"k=0 all=null", leavesAll},
		{"x=null", status.InvalidPointer}, {"indices=null", status.InvalidPointer}, {"incx=-1", computesAll},
	},
	routine.Gather: append([]orderRow{
		{"k=-1 n=0", status.InvalidSize}, {"k=2147483648 all=null", status.InvalidSize}, {"k=0 A=null", computesAll}, {"indices=null", status.InvalidPointer},
	}, matrixOrder[:len(matrixOrder)-1]...),
	routine.Map: {
		{"formula=2 m=-1", status.InvalidValue}, {"m=-1 n=0", status.InvalidSize}, {"n=0 all=null", leavesAll}, {"lda=0", computesAll}, {"lde=0", status.InvalidValue},
		{"A=null", status.InvalidPointer}, {"formula=0 B=null", computesAll}, {"D=null", status.InvalidPointer},
	},
	routine.Dot: dotOrder, routine.Dotc: dotOrder, routine.Copy: append([]orderRow{{"incy=0", computesAll}}, pairOrder...), routine.Swap: updateOrder,
	routine.Axpy: append([]orderRow{
		{"alpha=null", status.InvalidPointer}, {"alpha=0 x=null y=null", leavesAll}, {"alpha=0 alpha=device", leavesAll},
		{"alpha=0 alpha=device x=null", status.InvalidPointer},
		{"types=bad n=0", leavesAll}, {"types=bad alpha=null", status.InvalidPointer}, {"types=bad alpha=0", status.NotImplemented},
		{"types=bad x=null", status.NotImplemented},
	}, updateOrder...),
	routine.Axpby:     append([]orderRow{{"beta=null", status.InvalidPointer}, {"alpha=0 x=null", computesAll}}, updateOrder...),
	routine.DivOrZero: {{"n=0 all=null", leavesAll}, {"alpha=null", status.InvalidPointer}, {"z=null", status.InvalidPointer}},
	routine.Scal: {
		{"n=0 all=null", leavesAll}, {"incx=0 all=null", leavesAll}, {"incx=-1 all=null", leavesAll}, {"batch_count=-1 all=null", leavesAll},
		{"alpha=null", status.InvalidPointer}, {"alpha=1 x=null", status.InvalidPointer}, {"alpha=1", leavesAll},
		{"types=bad n=0", leavesAll}, {"types=bad alpha=null", status.NotImplemented},
		{"types=ex alpha=null", status.InvalidPointer}, {"types=ex alpha=1 x=null", leavesAll}, {"types=ex x=null", status.InvalidPointer},
	},
	routine.Rot: append([]orderRow{
		{"c=null", status.InvalidPointer}, {"s=null", status.InvalidPointer},
		{"types=bad n=0", leavesAll}, {"types=bad s=null", status.InvalidPointer}, {"types=bad", status.NotImplemented},
	}, updateOrder...),
	routine.Rotg:  append([]orderRow{{"a=null", status.InvalidPointer}, {"s=null", status.InvalidPointer}}, valuesOrder...),
	routine.Rotmg: append([]orderRow{{"y1=null", status.InvalidPointer}, {"param=null", status.InvalidPointer}}, valuesOrder...),
	routine.Rotm: append([]orderRow{
		{"param=null", status.InvalidPointer}, {"form=plain flag=-2 x=null y=null", leavesAll}, {"form=plain flag=-1 x=null", status.InvalidPointer},
		{"form=strided flag=-2 stride_param=0 x=null", leavesAll}, {"form=strided flag=-2 x=null", status.InvalidPointer},
		{"form=strided flag=-1", status.NotImplemented}, {"form=batched flag=-2", status.NotImplemented},
	}, updateOrder...),
	routine.Dgmm: append([]orderRow{
		{"side=143 m=-1", status.InvalidValue}, {"side=0 n=0", status.InvalidValue}, {"ldc=4 n=0", status.InvalidSize},
		{"m=0 lda=0 ldc=0", leavesAll}, {"C=null", status.InvalidPointer}, {"incx=0", computesAll},
	}, matrixOrder...),
	routine.Gemv: append([]orderRow{
		{"trans=114 m=-1", status.InvalidValue}, {"trans=110 n=0", status.InvalidValue}, {"alpha=0 beta=null", status.InvalidPointer},
		{"alpha=0 y=null", status.InvalidPointer}, {"alpha=0 A=null x=null", computesAll},
	}, level2Order...),
	routine.Geam: append([]orderRow{
		{"transA=114 m=-1", status.InvalidValue}, {"transB=110 n=0", status.InvalidValue}, {"ldc=4 n=0", status.InvalidSize},
		{"transB=112 ldb=6", status.InvalidSize}, {"m=0 lda=0 ldb=0 ldc=0", leavesAll},
		{"n=0 all=null lda=6", status.InvalidSize}, {"m=0 all=null transB=112 ldb=7 ldc=7 lda=7", status.InvalidSize},
		{"alpha=null", status.InvalidPointer}, {"beta=null", status.InvalidPointer}, {"B=null", status.InvalidPointer}, {"C=null", status.InvalidPointer},
		{"alpha=0 A=null", computesAll}, {"beta=0 B=null", computesAll}, {"alpha=0 beta=0 A=null B=null", computesAll},
		{"alpha=0 alpha=device A=null", status.InvalidPointer},
	}, matrixOrder[:len(matrixOrder)-1]...),
	routine.Gemm: append([]orderRow{
		{"k=0 beta=1 alpha=null C=null", leavesAll}, {"alpha=0 beta=1 C=null", leavesAll}, {"beta=0 C=null", status.InvalidPointer},
	}, productOrder...),
	routine.GemmEx: append([]orderRow{
		{"alpha=0 beta=1", computesAll}, {"beta=0 C=null", computesAll}, {"D=null", status.InvalidPointer}, {"ldd=4 n=0", status.InvalidSize},
	}, productOrder...),
	routine.Ger: level2Order, routine.Gerc: level2Order,
}

// The routines on triangles and bands go by their shapes.
func init() {
	sizes := []orderRow{
		{"n=-1 batch_count=0", status.InvalidSize}, {"batch_count=-1 n=0", status.InvalidSize}, {"n=0 all=null", leavesAll}, {"batch_count=0 all=null", leavesAll},
	}
	add := func(routines []*routine.Routine, rows ...orderRow) {
		for _, r := range routines {
			if orders[r] == nil {
				orders[r] = slices.Clone(sizes)
				for _, spec := range r.Operands {
					orders[r] = append(orders[r], orderRow{spec.Name + "=null", status.InvalidPointer})
				}
			}
			orders[r] = append(orders[r], rows...)
		}
	}
	type list = []*routine.Routine
	products := list{routine.Symv, routine.Hemv, routine.Sbmv, routine.Hbmv, routine.Spmv, routine.Hpmv}
	vectors := list{routine.Trmv, routine.Tbmv, routine.Tpmv, routine.Trsv, routine.Tbsv, routine.Tpsv}
	updates := list{routine.Syr, routine.Her, routine.Spr, routine.Hpr, routine.Syr2, routine.Her2, routine.Spr2, routine.Hpr2}
	ranks := list{routine.Syrk, routine.Herk, routine.Syr2k, routine.Her2k, routine.Syrkx, routine.Herkx, routine.Gemmt}
	sided := list{routine.Symm, routine.Hemm, routine.Trmm, routine.Trsm}
	add(slices.Concat(products, vectors, updates, ranks, sided, list{routine.Trtri}), orderRow{"uplo=123 n=-1", status.InvalidValue})
	add(slices.Concat(products, vectors, updates, list{routine.Gbmv}), orderRow{"incx=0 n=0", status.InvalidSize}, orderRow{"incx=-1", computesAll})
	add(slices.Concat(products, sided[:2], ranks, list{routine.Gbmv}), orderRow{"beta=null", status.InvalidPointer}, orderRow{"alpha=null beta=1", status.InvalidPointer},
		orderRow{"alpha=0 beta=1 x=null y=null C=null", leavesAll}, orderRow{"alpha=0 A=null AP=null", computesAll})
	add(updates, orderRow{"alpha=null", status.InvalidPointer}, orderRow{"alpha=0 x=null", leavesAll}, orderRow{"alpha=0 alpha=device", leavesAll})
	add(list{routine.Symv, routine.Trsv, routine.Syr}, orderRow{"n=0 lda=0", status.InvalidSize})
	add(list{routine.Sbmv, routine.Hbmv, routine.Tbmv, routine.Tbsv}, orderRow{"k=-1 n=0", status.InvalidSize}, orderRow{"lda=2 n=0", status.InvalidSize})
	add(list{routine.Gbmv}, orderRow{"lda=4 m=0", status.InvalidSize}, orderRow{"kl=-1", status.InvalidSize}, orderRow{"m=0", leavesAll})
	add(slices.Concat(vectors, sided[2:], list{routine.Trtri}), orderRow{"diag=130 n=-1", status.InvalidValue})
	add(ranks, orderRow{"k=0 beta=1 alpha=null C=null", leavesAll}, orderRow{"k=0 alpha=null A=null", computesAll}, orderRow{"n=0 lda=0 ldc=0", leavesAll})
	add(list{routine.Herk, routine.Her2k, routine.Herkx}, orderRow{"transA=112 n=-1", status.InvalidValue})
	add(list{routine.Syrk}, orderRow{"transA=113 n=0", leavesAll})
	add(sided, orderRow{"side=143 m=-1", status.InvalidValue}, orderRow{"side=142 lda=6", status.InvalidSize}, orderRow{"m=0 lda=0 ldb=0", leavesAll})
	add(sided[2:], orderRow{"alpha=null", status.InvalidPointer}, orderRow{"alpha=0 A=null", computesAll})
	add(list{routine.GeamEx}, orderRow{"transB=113 n=-1", status.InvalidValue}, orderRow{"k=0 ldb=0 alpha=null A=null", computesAll}, orderRow{"beta=0 C=null", computesAll})
}

// rocSOLVER looks at the pointers before it returns for want of work.
func init() {
	for _, r := range routine.All {
		if !r.Solver {
			continue
		}
		orders[r] = []orderRow{
			{"n=-1 all=null", status.InvalidSize}, {"batch_count=-1 all=null", status.InvalidSize}, {"lda=1 all=null", status.InvalidSize},
			{"batch_count=0", leavesAll}, {"batch_count=0 A=null", status.InvalidPointer}, {"", computesAll},
		}
		for _, spec := range r.Operands {
			orders[r] = append(orders[r], orderRow{spec.Name + "=null", status.InvalidPointer})
		}
	}
	add := func(r *routine.Routine, rows ...orderRow) { orders[r] = append(orders[r], rows...) }
	add(routine.Getrf, orderRow{"m=0 lda=0 A=null ipiv=null", zeroesAll}, orderRow{"n=0 info=null", status.InvalidPointer}, orderRow{"batch_count=0 info=null", leavesAll})
	add(routine.Getrs, orderRow{"trans=114 n=-1", status.InvalidValue}, orderRow{"nrhs=0 B=null", leavesAll}, orderRow{"nrhs=0 A=null", status.InvalidPointer})
	add(routine.Gesv, orderRow{"nrhs=0 B=null", zeroesAll}, orderRow{"ldb=6", status.InvalidSize}, orderRow{"nrhs=2097153", status.InvalidSize})
	add(routine.Posv, orderRow{"uplo=123 n=-1", status.InvalidValue}, orderRow{"nrhs=0", zeroesAll})
	add(routine.Ormqr, orderRow{"trans=113 n=-1", status.InvalidValue}, orderRow{"side=143", status.InvalidValue}, orderRow{"k=6", status.InvalidSize},
		orderRow{"side=142", status.InvalidSize}, orderRow{"k=0 A=null tau=null", leavesAll})
	add(routine.Orgqr, orderRow{"n=6", status.InvalidSize}, orderRow{"n=1", status.InvalidSize}, orderRow{"k=0 tau=null", computesAll})
	add(routine.Gels, orderRow{"trans=113", status.InvalidValue}, orderRow{"ldb=6", status.InvalidSize}, orderRow{"nrhs=0", zeroesAll}, orderRow{"m=0 A=null", computesAll})
	add(routine.Syevj, orderRow{"evect=212 n=-1", status.InvalidValue}, orderRow{"esort=250", status.InvalidValue}, orderRow{"max_sweeps=0 n=0", status.InvalidSize},
		orderRow{"n=0 A=null W=null", zeroesAll}, orderRow{"n=4097 lda=4097", status.InvalidSize})
}

// change returns false if the call has nothing that the change could apply to.
func (p *problem) change(t *testing.T, h **engine.Handle, name, value string) (applies bool) {
	number, _ := strconv.Atoi(value)
	switch name {
	case "form":
		return p.Form.String() == value
	case "types":
		if p.Ex, p.Exec = true, dtype.F32; value == "bad" {
			p.Exec = dtype.U8
		}
		return p.Routine.Ex != nil
	case "workspace":
		*h = (*h).WithWorkspace(uploadBytes(t, *h, make([]byte, number)))
	case "flag":
		p.Operands[2] = routine.Operand{Type: dtype.F32, Stride: 5, Host: bytesOf(dtype.F32, repeated(float64(number), 15)...)}
	default:
		// Rows are shared among routines that name their operands differently.
		return p.changeParam(t, name, value, number) || name == "beta" || p.Routine.Product && value == "null"
	}
	return true
}

func (p *problem) changeParam(t *testing.T, name, value string, number int) (found bool) {
	for _, param := range p.Routine.Params(p.Form, false) {
		if param.Name != name && (name != "all" || param.Kind != routine.OperandParam && param.Kind != routine.ScalarParam) {
			continue
		}
		switch found = true; {
		case param.Kind == routine.OperandParam:
			p.Operands[param.Index].Span, p.Operands[param.Index].Table = device.Span{}, nil
		case param.Kind != routine.ScalarParam:
			param.Set(p.Call, number)
		case value == "null":
			p.Scalars[param.Index].OnDevice = true
		case value == "device":
			p.scalarsToDevice(t, shared(t))
		default:
			p.Scalars[param.Index].Value = complex(float64(number), 0)
		}
	}
	return found
}

func TestOrderOfChecks(t *testing.T) {
	forEach(t, routine.All, func(t *testing.T, r *routine.Routine) {
		require.NotEmpty(t, orders[r], "every routine needs its order here")
		for _, row := range orders[r] {
			ran := false
			for _, form := range routine.Forms {
				ran = checkOrderRow(t, r, form, row) || ran
			}
			assert.True(t, ran || strings.Contains(row.changes, "types=") && r.Ex == nil, "%s fits no form", row.changes)
		}
	})
}

func checkOrderRow(t *testing.T, r *routine.Routine, form routine.Form, row orderRow) (applies bool) {
	h := shared(t)
	p := smallProblem(t, h, r, form)
	for change := range strings.FieldsSeq(row.changes) {
		if name, value, _ := strings.Cut(change, "="); !p.change(t, &h, name, value) {
			return false
		}
	}
	label, want := form.String()+" "+row.changes, p.contents(t)
	wanted, _ := row.want.(status.Status)
	err := p.run(h)
	assert.Equal(t, wanted, status.Of(err), "%s: %v", label, err)
	for i, spec := range r.Operands {
		if row.want == zeroesAll && spec.Kind == routine.Result {
			clear(want[i])
		}
	}
	assert.Equal(t, row.want != computesAll, assert.ObjectsAreEqual(want, p.contents(t)), "%s: want that it %v", label, row.want)
	return true
}

func TestTheHandleIsCheckedFirst(t *testing.T) {
	closed := openHandle(t, engine.Config{})
	require.NoError(t, closed.Close())
	forEachRoutine(t, func(t *testing.T, r *routine.Routine) {
		for _, h := range []*engine.Handle{nil, closed, closed.WithQuery(&engine.SizeQuery{})} {
			assert.ErrorIs(t, h.Run(packedCall(r, routine.Batched, -1, -1, -1)), status.InvalidHandle)
		}
	})
}
