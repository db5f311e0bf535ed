package capi

import (
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/routine"
)

// hipblasSolver says how hipBLAS offers one of rocSOLVER's routines.
type hipblasSolver struct {
	routine *routine.Routine
	// name is hipBLAS's. Without forms it has all three.
	name  string
	forms []routine.Form
	// unpivoted, if set, serves a call whose ipiv is null.
	unpivoted *routine.Routine
	// Parameters in dropped take the argument of another. In the batched form, so do those in droppedInBatches.
	dropped, droppedInBatches map[string]string
	listTables                bool
	// reports adds an info on the host, with the place of the first bad argument. A leading dimension below leastLD is one.
	reports bool
	leastLD int
}

var packedPivots = map[string]string{"stride_ipiv": "n"}

var hipblasSolvers = []hipblasSolver{
	{routine: routine.Getrf, name: "getrf", unpivoted: routine.GetrfNpvt, dropped: map[string]string{"m": "n"}, droppedInBatches: packedPivots},
	{routine: routine.GetriOutofplace, name: "getri", unpivoted: routine.GetriNpvtOutofplace, forms: []routine.Form{routine.Batched}, droppedInBatches: packedPivots},
	{routine: routine.Getrs, name: "getrs", droppedInBatches: packedPivots, reports: true, leastLD: 1},
	{routine: routine.Geqrf, name: "geqrf", droppedInBatches: map[string]string{"stride_tau": ""}, listTables: true, reports: true, leastLD: 1},
	{routine: routine.Gels, name: "gels", reports: true},
}

func hipblasSolverEntries() (entries []Entry) {
	for _, s := range hipblasSolvers {
		for i := range s.routine.Typed {
			for _, form := range routine.Forms {
				if s.forms == nil || slices.Contains(s.forms, form) {
					entries = append(entries, withV2(s.entry(i, form))...)
				}
			}
		}
	}
	return entries
}

func (s *hipblasSolver) entry(signature int, form routine.Form) Entry {
	rocsolver := func(r *routine.Routine) Entry {
		c := r.Typed[signature].NewCall(form)
		c.ListTables = s.listTables
		return routineEntry(c, widths[0])
	}
	e := rocsolver(s.routine)
	c := e.Call
	if s.unpivoted != nil {
		pivoted, unpivoted, ipiv := e.run, rocsolver(s.unpivoted).calledWith(e.Params, nil).run, e.index("ipiv")
		e.run = func(l *Library, args []int) error {
			if args[ipiv] == 0 {
				return unpivoted(l, args)
			}
			return pivoted(l, args)
		}
	}
	if form == routine.Batched {
		e = e.without(s.droppedInBatches)
	}
	e = e.without(s.dropped)
	e.Name, e.Call, e.run = strings.Replace(e.Name, s.routine.Name, s.name, 1), nil, growingWorkspace(e.run)
	if e = inHipblasTerms(e); s.reports {
		return s.reporting(e, c)
	}
	return e
}

// reporting puts the host's info before the device's, or else before the batch count. As in hipBLAS, the routine alone decides the status.
func (s *hipblasSolver) reporting(e Entry, blank *routine.Call) Entry {
	described, run, place := blank.Params(), e.run, len(e.Params)
	// meanings describes the parameters after the handle.
	var meanings []*routine.Param
	for i, p := range e.Params[1:] {
		meanings = append(meanings, &described[slices.IndexFunc(described, func(d routine.Param) bool { return d.Name == p.Name })])
		if p.Name == "info" || p.Name == routine.Batch.Name {
			place = min(place, 1+i)
		}
	}
	if i := e.index("info"); i >= 0 {
		e.Params[i].Name = "device_info"
	}
	e.Params = slices.Insert(e.Params, place, parseParam("int *info"))
	e.run = func(l *Library, args []int) error {
		info := args[place]
		args = slices.Delete(args, place, place+1)
		c := *blank
		for i, p := range meanings {
			setValue(&c, p, args[1+i])
		}
		bad := 1
		for bad <= len(meanings) && !s.isBad(&c, meanings[bad-1], args[bad]) {
			bad++
		}
		if bad > len(meanings) {
			bad = 0
		} else if bad >= place {
			bad++
		}
		if err := store("info", info, int32(-bad)); err != nil {
			return err
		}
		return run(l, args)
	}
	return e
}

func (s *hipblasSolver) isBad(c *routine.Call, p *routine.Param, arg int) bool {
	spec := &c.Routine.Operands[p.Index]
	rows, cols := spec.Shape(&c.Ints)
	switch {
	case p.Kind == routine.IntParam && p.Int.IsSize():
		return arg < 0
	case p.Kind == routine.IntParam:
		return uint(arg-p.Int.Default) >= uint(len(p.Int.Words)) || !c.Routine.Takes(p.Int, arg, c.Type())
	case p.Kind == routine.IncParam:
		return arg < max(rows, s.leastLD)
	case p.Kind == routine.OperandParam:
		return arg == 0 && rows != 0 && cols != 0 && (spec.IsArray() || c.Batch != 0)
	default:
		return false
	}
}
