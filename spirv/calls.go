package spirv

import "slices"

// WithCalls rewrites the module's list of count calls in a row, none with an argument or a result.
// The new list has call order[0] of the old one, then call order[1], and so on. It panics if there is no such list.
func WithCalls(module []byte, count int, order []byte) []byte {
	const callWords = 4
	words := Words(module)
	end, run := HeaderWords, 0
	for op, w := range Instructions(words) {
		if end, run = end+len(w), run+1; op != opFunctionCall || len(w) != callWords {
			run = 0
		}
		if run < count {
			continue
		}
		first := end - count*callWords
		var calls []uint32
		for _, nth := range order {
			old := words[first+int(nth)*callWords:]
			calls = append(calls, old[0], old[1], words[idBound], old[3])
			words[idBound]++
		}
		return Bytes(slices.Replace(words, first, end, calls...))
	}
	panic("spirv: the module has no list of calls that long")
}
