package capi

import "slices"

// calledWith is e under other parameters. Each of its own takes the argument of the same name, or of the name in sources, or else 0.
func (e Entry) calledWith(params []Param, sources map[string]string) Entry {
	own, run := e.Params, e.run
	e.Params = params
	places := make([]int, len(own))
	for i, p := range own {
		if places[i] = e.index(p.Name); places[i] < 0 {
			places[i] = e.index(sources[p.Name])
		}
	}
	e.run = func(l *Library, args []int) error {
		full := make([]int, len(places))
		for i, place := range places {
			if place >= 0 {
				full[i] = args[place]
			}
		}
		return run(l, full)
	}
	return e
}

// without drops the parameters that have a source.
func (e Entry) without(sources map[string]string) Entry {
	return e.calledWith(slices.DeleteFunc(slices.Clone(e.Params), func(p Param) bool { _, dropped := sources[p.Name]; return dropped }), sources)
}
