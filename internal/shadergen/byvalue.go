package main

import (
	"fmt"
	"slices"

	"github.com/vkblas/vkblas/spirv"
)

// Numbers from the SPIR-V specification.
const (
	opTypeBool, opTypeVector, opTypePointer, opTypeFunction = 20, 23, 32, 33
	opFunction, opFunctionParameter, opFunctionCall         = 54, 55, 57
	opVariable, opLoad, opStore, opAccessChain, opLabel     = 59, 61, 62, 65, 248

	functionStorage, idBound = 7, 3
)

func instruction(opcode uint32, operands ...uint32) []uint32 {
	return append([]uint32{uint32(1+len(operands))<<16 | opcode}, operands...)
}

// parameter is one of a function's, as glslang declares it.
type parameter struct {
	id, typ uint32
	// value is the scalar or vector type that it points to, if the function only reads that.
	value uint32
}

// parametersOf lists those of each function.
func parametersOf(words []uint32) map[uint32][]*parameter {
	functions, pointees, plain, through := map[uint32][]*parameter{}, map[uint32]uint32{}, map[uint32]bool{}, map[uint32]*parameter{}
	var function uint32
	for op, w := range spirv.Instructions(words) {
		switch {
		case op >= opTypeBool && op <= opTypeVector:
			plain[w[1]] = true
		case op == opTypePointer && w[2] == functionStorage && plain[w[3]]:
			pointees[w[1]] = w[3]
		case op == opFunction:
			function = w[2]
		case op == opFunctionParameter:
			through[w[2]] = &parameter{w[2], w[1], pointees[w[1]]}
			functions[function] = append(functions[function], through[w[2]])
		case op == opAccessChain:
			through[w[2]] = through[w[3]]
		case op == opStore || op == opFunctionCall || op == opExtInst:
			for _, id := range w[1:] {
				if p := through[id]; p != nil {
					p.value = 0
				}
			}
		}
	}
	return functions
}

// byValue passes the scalars and vectors that a function only reads as values. glslang passes pointers to copies,
// which spirv-opt removes only by inlining, and which are a quarter of a module.
func byValue(module []byte) []byte {
	words := spirv.Words(module)
	functions, signatures := parametersOf(words), map[string]uint32{}
	fresh := func() uint32 {
		words[idBound]++
		return words[idBound] - 1
	}
	var head, body, variables, stores []uint32
	for op, w := range spirv.Instructions(words) {
		if op != opVariable && op != opFunctionParameter && len(variables) == 0 {
			body, stores = append(body, stores...), nil
		}
		switch op {
		case opTypeFunction:
			signatures[fmt.Sprint(w[2:])] = w[1]
		case opFunction:
			types := []uint32{w[1]}
			for _, p := range functions[w[2]] {
				if types = append(types, p.typ); p.value != 0 {
					types[len(types)-1] = p.value
				}
			}
			if w[4] = signatures[fmt.Sprint(types)]; w[4] == 0 {
				w[4] = fresh()
				signatures[fmt.Sprint(types)] = w[4]
				head = append(head, instruction(opTypeFunction, append([]uint32{w[4]}, types...)...)...)
			}
			body = append(body, w...)
			// The old parameter becomes a variable, which spirv-opt can remove.
			for _, p := range functions[w[2]] {
				if p.value == 0 {
					body = append(body, instruction(opFunctionParameter, p.typ, p.id)...)
					continue
				}
				id := fresh()
				body = append(body, instruction(opFunctionParameter, p.value, id)...)
				variables, stores = append(variables, instruction(opVariable, p.typ, p.id, functionStorage)...), append(stores, instruction(opStore, p.id, id)...)
			}
			continue
		case opFunctionParameter:
			continue
		case opLabel:
			w, variables = slices.Concat(w, variables), nil
		case opFunctionCall:
			for i, p := range functions[w[3]] {
				if p.value != 0 {
					id := fresh()
					body, w[4+i] = append(body, instruction(opLoad, p.value, id, w[4+i])...), id
				}
			}
		}
		if len(body) == 0 {
			head = append(head, w...)
		} else {
			body = append(body, w...)
		}
	}
	return spirv.Bytes(slices.Concat(words[:spirv.HeaderWords], head, body))
}
