package blas

import (
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/front"
	"github.com/vkblas/vkblas/internal/routine"
)

func init() {
	front.Handle = func(h any) *engine.Handle { return h.(*Handle).unwrap() }
	front.Operand = func(array any) routine.Operand {
		return array.(interface{ operand(inc int) routine.Operand }).operand(0)
	}
}
