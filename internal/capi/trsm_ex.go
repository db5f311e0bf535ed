package capi

import (
	"slices"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
	"github.com/vkblas/vkblas/internal/status"
)

// trsmExEntries are trsm with its type as the last argument, and are logged so. They never read
// invA, the inverses of A's diagonal blocks: substitution is more accurate.
func trsmExEntries() (entries []Entry) {
	for _, form := range routine.Forms {
		for _, w := range widths {
			typed := map[dtype.Type]Entry{}
			for _, s := range routine.Trsm.Signatures {
				typed[s.All] = routineEntry(s.NewCall(form), w)
			}
			untyped := *typed[dtype.F32].Call
			params, more := untyped.Params(), []Param{parseParam("const void *invA"), {Type: w.integer, Name: "invA_size"}, parseParam("rocblas_datatype compute_type")}
			if form == routine.StridedBatched {
				more = slices.Insert(more, 2, parseParam("rocblas_stride stride_invA"))
			}
			untyped.Ex = true
			entries = append(entries, Entry{Name: untyped.Name(), Params: append(declarations(&untyped, params, w), more...), run: func(l *Library, args []int) error {
				t := dtype.Type(args[len(args)-1])
				if e, found := typed[t]; found {
					return e.run(l, args)
				}
				if _, err := l.handle(args[0]); err != nil {
					return err
				}
				return fail(status.NotImplemented, "compute_type %v is none of f32, f64, c64, c128", t)
			}})
		}
	}
	return entries
}
