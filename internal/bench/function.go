package bench

import (
	"slices"
	"strings"

	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/internal/routine"
)

// lacking is a routine, or a choice of types, that vkblas does not have.
type lacking string

func (l lacking) Error() string { return "vkblas has no " + string(l) }

// functions holds, under each name that rocblas-bench or a profile uses, a call for every signature that it can mean.
var functions = func() map[string][]*routine.Call {
	all := map[string][]*routine.Call{}
	for _, r := range routine.All {
		for _, s := range r.Signatures {
			for _, form := range routine.Forms {
				c := s.NewCall(form)
				names := []string{c.Function()}
				if !s.Alias {
					names = append(names, c.BenchFunction(), c.Name())
				}
				if r.TypedEx {
					names = append(names, c.Function()+"_ex")
				}
				for _, name := range slices.Compact(names) {
					all[name] = append(all[name], c)
				}
			}
		}
	}
	return all
}()

func functionName(text string) string { return strings.TrimSuffix(strings.ToLower(text), "_64") }

// function starts the call that the function and the types name.
func (v *values) function() (routine.Call, error) {
	name := functionName(v.Arguments["function"])
	candidates := functions[name]
	if candidates == nil {
		return routine.Call{}, lacking(quoted(name))
	}
	chosen := candidates[0]
	if len(candidates) > 1 || chosen.Name() != name {
		chosen = v.chooseTypes(candidates)
	}
	if v.err != nil {
		return routine.Call{}, v.err
	}
	if chosen == nil {
		return routine.Call{}, lacking(quoted(name) + " for " + v.describeTypes())
	}
	c := *chosen
	// 2 and 3 are rocBLAS's Fortran interfaces.
	api := v.choice("api", "0", "1", "2", "3", "c", "c_64", "fortran", "fortran_64")
	c.API64 = strings.HasSuffix(v.Arguments["function"], "_64") || api == "1" || api == "3" || strings.HasSuffix(api, "_64")
	return c, nil
}

// chooseTypes returns the candidate that has the types that were given, or nil. Of
// several it takes the one nearest to the precision, so that -r c finds crot.
func (v *values) chooseTypes(candidates []*routine.Call) (best *routine.Call) {
	precision := v.dataType("precision", dtype.F32)
	if !v.has("precision") {
		precision = v.dataType("a_type", precision)
	}
	fewest := -1
	for _, c := range candidates {
		fits, differing := true, 0
		for i, f := range c.TypeParams() {
			if f.Text(c) != v.dataType(f.Key, precision).Name() {
				fits, differing = fits && i > 0 && !v.has(f.Key), differing+1
			}
		}
		if fits && (best == nil || differing < fewest) {
			best, fewest = c, differing
		}
	}
	return best
}

func (v *values) describeTypes() string {
	var words []string
	for _, key := range slices.Concat([]string{"precision"}, routine.TypeKeys) {
		if v.has(key) {
			words = append(words, key+" "+v.dataType(key, 0).Name())
		}
	}
	if words == nil {
		return "precision " + dtype.F32.Name()
	}
	return strings.Join(words, ", ")
}
