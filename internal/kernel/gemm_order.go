package kernel

import "github.com/vkblas/vkblas/internal/dtype"

// productOrder fixes the arithmetic of a product, and with it the result's bits. It
// depends on the input type and on m, n and k, and on nothing else.
//
// k is cut into passes, and a pass into chunks. A chunk's sum is one chain of multiply-adds from +0, by rising k.
// The chunks of a pass are added in order, foldWidth at a time, and those sums likewise, until one is left.
// The first pass makes D = alpha·sum + beta·C, and each later one D = alpha·sum + D, every operation rounded once.
// A 16-bit D stays in f32 until the last pass. [Product] is a bit-exact model.
type productOrder struct{ chunk, pass int }

const (
	// longestChain bounds the terms of a chain, so that a long sum keeps growing.
	longestChain = 4096
	foldWidth    = 64
	// chunkUnit divides the length of a chunk.
	chunkUnit = 64
	// Chunks run side by side where D has too few elements to fill a large device evenly. A short one would not pay
	// for its fold, and the larger D is, the less there is to gain: each sumsPerTerm of its elements ask for one more term.
	shortestChunk = 256
	sumsPerTerm   = 3072
	// So many rows or columns fill it, however few there are of the other.
	enoughLines = 1 << 17
	// The partial sums of one pass are at most so many, and take at most so many bytes.
	mostChunks       = 1 << 14
	mostPartialBytes = 32 << 20
)

// inChains is the order in which a pass is one chunk.
func inChains(input dtype.Type) productOrder {
	longest := longestChain
	if input.IsComplex() {
		longest /= 2 // each part gets two terms
	} else if input == dtype.I8 {
		longest = 1 << 24 / (128 * 128) // so that f32 sums it exactly
	}
	return productOrder{longest, longest}
}

func orderOf(input dtype.Type, m, n, k int) productOrder {
	size := max(m*n, 1)
	room := min(mostPartialBytes/input.Compute().Size()/size, mostChunks)
	chunks := min(room, (k-1)/(shortestChunk+size/sumsPerTerm), enoughLines/max(m, n, 1))
	if chunks < 2 {
		return inChains(input)
	}
	chunk := min(ceilDiv(k, chunks*chunkUnit)*chunkUnit, inChains(input).chunk)
	return productOrder{chunk, chunk * room}
}
