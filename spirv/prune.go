package spirv

import "slices"

// Numbers from the SPIR-V specification.
const (
	opUndef, opTypeVoid, opFunctionCall, opDecorate, opLogicalAnd = 1, 19, 57, 71, 167
	opPhi, opLabel, opBranch, opBranchConditional, opSwitch       = 245, 248, 249, 250, 251
	opFunction, decorationSpecID                                  = 54, 1
)

// WithoutCallsUnder drops the calls that cannot be reached while a boolean specialization constant is false.
// RADV inlines every call before it looks for dead code, and takes up to 15 times as long over a kernel with the guard's.
// All blocks stay, so the module is as valid as it was.
func WithoutCallsUnder(module []byte, constant uint32) []byte {
	words := Words(module)
	out := slices.Grow(slices.Clone(words[:HeaderWords]), len(words))
	// A block comes after the first that branches to it, so one pass finds all that are reached.
	isFalse, reached, dead := map[uint32]bool{}, map[uint32]bool{}, map[uint32]bool{}
	var void, block uint32
	entering := false
	for op, w := range Instructions(words) {
		switch {
		case op == opTypeVoid:
			void = w[1]
		case op == opDecorate && w[2] == decorationSpecID && w[3] == constant:
			isFalse[w[1]] = true
		case op == opFunction:
			entering = true
		case op == opLabel:
			block, dead[w[1]], entering = w[1], !entering && !reached[w[1]], false
		case op == opFunctionCall && dead[block] && w[1] == void:
			continue
		case op == opFunctionCall && dead[block]:
			w = []uint32{3<<16 | opUndef, w[1], w[2]}
		case dead[block]:
		case op == opLogicalAnd:
			isFalse[w[2]] = isFalse[w[3]] || isFalse[w[4]]
		case op == opPhi:
			isFalse[w[2]] = true
			for source := range slices.Chunk(w[3:], 2) {
				isFalse[w[2]] = isFalse[w[2]] && (isFalse[source[0]] || dead[source[1]])
			}
		case op == opBranchConditional && isFalse[w[1]]:
			reached[w[3]] = true
		case op == opBranch || op == opBranchConditional || op == opSwitch:
			// Operands that are not labels can only keep a call that could have gone.
			for _, target := range w[1:] {
				reached[target] = true
			}
		}
		out = append(out, w...)
	}
	return Bytes(out)
}
