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
	// Chunks run side by side where D has too few elements to fill a large device. A shorter one would not pay for its fold.
	shortestChunk = 256
	enoughSums    = 1 << 20
	// The partial sums of one pass are at most so many, and take at most so many bytes.
	mostChunks       = 1 << 14
	mostPartialBytes = 16 << 20
)

func orderOf(input dtype.Type, m, n, k int) productOrder {
	longest := longestChain
	if input.IsComplex() {
		longest /= 2 // each part gets two terms
	} else if input == dtype.I8 {
		longest = 1 << 24 / (128 * 128) // so that f32 sums it exactly
	}
	size := max(m*n, 1)
	wanted := enoughSums / size
	if wanted < 2 || k <= 2*shortestChunk {
		return productOrder{longest, longest}
	}
	chunk := min(max(powerOfTwo(ceilDiv(k, wanted)), shortestChunk), longest)
	return productOrder{chunk, chunk * min(mostPartialBytes/(size*input.Compute().Size()), mostChunks)}
}
