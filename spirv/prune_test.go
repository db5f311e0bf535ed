package spirv

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyCallsUnderTheConstantAreDropped(t *testing.T) {
	const void, boolean, guard, other, both, callee = 1, 2, 3, 4, 5, 6
	const entry, guarded, joined, guardedByPhi, second, unguarded, end, result, phi = 10, 11, 12, 13, 14, 15, 16, 20, 21
	op := func(opcode uint32, operands ...uint32) []uint32 {
		return append([]uint32{uint32(1+len(operands))<<16 | opcode}, operands...)
	}
	// if (guard && other && f()) g(); if (other) h();
	module := func(f, g []uint32) []byte {
		return Bytes(slices.Concat(
			make([]uint32, HeaderWords), op(opDecorate, guard, decorationSpecID, 7), op(opTypeVoid, void), op(opFunction),
			op(opLabel, entry), op(opLogicalAnd, boolean, both, guard, other), op(opBranchConditional, both, guarded, joined),
			op(opLabel, guarded), f, op(opBranch, joined),
			op(opLabel, joined), op(opPhi, boolean, phi, both, entry, result, guarded), op(opBranchConditional, phi, guardedByPhi, second),
			op(opLabel, guardedByPhi), g, op(opBranch, second),
			op(opLabel, second), op(opBranchConditional, other, unguarded, end),
			op(opLabel, unguarded), op(opFunctionCall, void, 31, callee), op(opBranch, end),
			op(opLabel, end)))
	}
	whole := module(op(opFunctionCall, boolean, result, callee), op(opFunctionCall, void, 30, callee))
	assert.Equal(t, module(op(opUndef, boolean, result), nil), WithoutCallsUnder(whole, 7))
	assert.Equal(t, whole, WithoutCallsUnder(whole, 8))
}
