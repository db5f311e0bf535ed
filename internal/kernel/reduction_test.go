package kernel

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vkblas/vkblas/internal/dtype"
)

// Lavapipe forgives a misaligned store, so the results alone would not show a wrong choice.
func TestOnlyAlignedContiguousResultsAreStoredInPackets(t *testing.T) {
	for name, c := range map[string]struct {
		out  Operand
		want bool
	}{
		"strided":             {Operand{Base: 256, Steps: [3]int{0, 2, 32}}, true},
		"a table":             {Operand{Base: 8, Table: true, MemberBits: 48, Steps: [3]int{0, 2}}, true},
		"one element off":     {Operand{Base: 258, Steps: [3]int{0, 2}}, false},
		"an odd stride":       {Operand{Base: 256, Steps: [3]int{0, 2, 34}}, false},
		"a misaligned member": {Operand{Base: 256, Table: true, MemberBits: 50, Steps: [3]int{0, 2}}, false},
		"a negative step":     {Operand{Base: 256, Offset: 32, Steps: [3]int{0, -2}}, false},
		"f32 results":         {Operand{Base: 256, Steps: [3]int{0, 4}}, false},
	} {
		r := Reduction{Type: dtype.F16, Out: c.out}
		assert.Equal(t, c.want, r.packsOutput(), name)
	}
}
