package spirv

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheListOfThatLengthIsRewritten(t *testing.T) {
	const void = 1
	call := func(id, callee uint32) []uint32 { return []uint32{4<<16 | opFunctionCall, void, id, callee} }
	label := []uint32{2<<16 | opLabel, 9}
	module := func(idBound uint32, list ...[]uint32) []byte {
		return Bytes(slices.Concat([]uint32{0, 0, 0, idBound, 0}, call(10, 2), call(11, 3), label, slices.Concat(list...), label))
	}
	original := module(50, call(12, 4), call(13, 5), call(14, 6))
	assert.Equal(t, module(54, call(50, 6), call(51, 4), call(52, 6), call(53, 6)), WithCalls(original, 3, []byte{2, 0, 2, 2}))
	assert.Panics(t, func() { WithCalls(original, 4, nil) })
}
