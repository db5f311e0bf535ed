package dense

import "github.com/vkblas/vkblas/blas"

// temporary notes an array that the caller never sees. The collector would let a loop fill the device with those.
func temporary[T blas.Element](op *operation, a *Array[T]) *Array[T] {
	op.temporaries = append(op.temporaries, a.memory)
	return a
}

// freeFrom frees the temporaries from the nth on, unless a recording needs them.
func (op *operation) freeFrom(nth int) {
	for i := nth; i < len(op.temporaries) && !op.recording; i++ {
		op.note(op.temporaries[i].Free())
	}
	op.temporaries = op.temporaries[:nth]
}
