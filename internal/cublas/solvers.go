package cublas

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unsafe"

	"github.com/vkblas/vkblas/internal/routine"
)

const (
	getrfBatched = "cublas?getrfBatched n A lda ipiv info batch_count"
	potrfBatched = "cusolverDn?potrfBatched uplo n A lda info batch_count"
)

// solverCalls holds the calls that do a solver's work on real square matrices, with their arguments after the handle.
// Those are the solver's own parameters by name, or those that solverCall adds. A call for a size is made once, beforehand.
var solverCalls = map[string][]string{
	"getrf_batched":            {getrfBatched},
	"gesv_batched":             {getrfBatched, "cublas?getrsBatched plain n nrhs A lda ipiv B ldb hostInfo batch_count"},
	"getri_outofplace_batched": {"cublas?getriBatched n A lda ipiv C ldc info batch_count"},
	"geqrf_batched":            {"cublas?geqrfBatched m n A lda tauTable hostInfo batch_count"},
	"gels_batched":             {"cublas?gelsBatched trans m n nrhs A lda B ldb hostInfo info batch_count"},
	"potrf_batched":            {potrfBatched},
	"posv_batched":             {potrfBatched, "cusolverDn?potrsBatched uplo n nrhs A lda B ldb work batch_count"},
	"getrf":                    {"cusolverDn?getrf_bufferSize m n A lda workOut", "cusolverDn?getrf m n A lda work ipiv info"},
	"potrf":                    {"cusolverDn?potrf_bufferSize uplo n A lda workOut", "cusolverDn?potrf uplo n A lda work workLength info"},
	"syev_strided_batched": {
		"cusolverDn?syevjBatched_bufferSize vectors uplo n A lda D workOut jacobi batch_count",
		"cusolverDn?syevjBatched vectors uplo n A lda D work workLength info jacobi batch_count",
	},
}

// solverState is what the solvers need beside their operands.
type solverState struct {
	library, handle, jacobi uintptr
	// These extras are device memory that the bound call holds.
	work, tauTable uintptr
	// The libraries write these.
	workLength, hostInfo int32
}

func (p *Peer) openSolvers() (err error) {
	s := &p.solvers
	if s.library != 0 {
		return nil
	}
	// Its major version is one below the toolkit's.
	if s.library, err = load("cusolver", versions[0]-1, versions[1]-1); err != nil {
		return err
	}
	return cmp.Or(p.call(s.library, "cusolverDnCreate", uintptr(unsafe.Pointer(&s.handle))), p.call(s.library, "cusolverDnCreateSyevjInfo", uintptr(unsafe.Pointer(&s.jacobi))))
}

// solverCall is one of solverCalls' as a function and its arguments.
func (s *solverState) solverCall(c *routine.Call, at Addresses, call string) (function string, args []uintptr) {
	values := map[string]uintptr{
		"plain": 0, "vectors": 1, "jacobi": s.jacobi, "work": s.work, "tauTable": s.tauTable, "workLength": uintptr(s.workLength),
		"workOut": uintptr(unsafe.Pointer(&s.workLength)), "hostInfo": uintptr(unsafe.Pointer(&s.hostInfo)),
	}
	for i, own := range arguments(c, at) {
		values[c.Params()[i].Name] = own
	}
	words := strings.Fields(call)
	for _, name := range words[1:] {
		value, known := values[name]
		if !known {
			panic(fmt.Sprintf("%s has no argument %s", c.Function(), name))
		}
		args = append(args, value)
	}
	return strings.Replace(words[0], "?", strings.ToUpper(c.Type().Letter()), 1), args
}

// bindSolver is bind for a solver.
func (p *Peer) bindSolver(c *routine.Call, at Addresses) (_ func() error, err error) {
	s, calls := &p.solvers, solverCalls[c.Function()]
	if calls == nil {
		return nil, fmt.Errorf("neither cuBLAS nor cuSOLVER has %s", c.Function())
	}
	p.host.Pin(s)
	// getrsBatched reads scalars of its own on the host, whatever the mode.
	if err := errors.Join(p.openSolvers(), p.freeExtras(), p.setPointerMode(true)); err != nil {
		return nil, err
	}
	prepared := func(call string) func() error {
		function, args := s.solverCall(c, at, call)
		library, handle := p.cublas, p.handle
		if strings.HasPrefix(function, "cusolver") {
			library, handle = s.library, s.handle
		}
		return func() error { return p.call(library, function, append([]uintptr{handle}, args...)...) }
	}
	if s.workLength = 1; strings.Contains(calls[0], "_bufferSize") {
		err, calls = prepared(calls[0])(), calls[1:]
	}
	if err == nil {
		s.work, err = p.alloc(max(int(s.workLength), 1) * c.Type().Size())
	}
	if i := c.Routine.OperandNamed("tau"); i >= 0 && err == nil {
		s.tauTable, err = p.tableOf(c.Batch, func(b int) uintptr { return at.Operands[i] + uintptr(b*c.Operands[i].Stride*c.Type().Size()) })
	}
	var steps []func() error
	for _, call := range calls {
		steps = append(steps, prepared(call))
	}
	return func() (err error) {
		for _, step := range steps {
			err = cmp.Or(err, step())
		}
		return err
	}, err
}

func (p *Peer) freeExtras() error {
	s := &p.solvers
	err := errors.Join(p.free(s.work), p.free(s.tauTable))
	s.work, s.tauTable = 0, 0
	return err
}

func (p *Peer) closeSolvers() error {
	s := &p.solvers
	if s.jacobi == 0 {
		return nil
	}
	return errors.Join(p.freeExtras(), p.call(s.library, "cusolverDnDestroySyevjInfo", s.jacobi), p.call(s.library, "cusolverDnDestroy", s.handle))
}
