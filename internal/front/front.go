// Package front lends package lapack the inside of the types of package blas, which sets these functions.
package front

import (
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/routine"
)

var (
	// Handle takes a *blas.Handle.
	Handle func(any) *engine.Handle
	// Operand takes a blas.Slice or a blas.Batch.
	Operand func(any) routine.Operand
)
