package harness

import "github.com/vkblas/vkblas/internal/routine"

// Turns does a strided batch as plain calls, one member after another and round again. The calls share no
// memory, and in a large batch none finds its operands in a cache.
type Turns struct {
	Call *routine.Call
	// Steps are the bytes from one member of each operand to the next.
	Steps       [routine.MaxOperands]int
	next, count int
}

// Turns is nil unless the case asks for them.
func (b *Bound) Turns() *Turns {
	if !b.data.Case.InTurns {
		return nil
	}
	t := &Turns{Call: new(*b.Call), count: b.Call.Batch}
	t.Call.Form, t.Call.Batch = routine.Plain, 1
	for i := range b.Call.Routine.Operands {
		t.Steps[i] = b.Call.Layout(i).Steps[2] * b.Call.Operands[i].Type.Size()
	}
	return t
}

// Next returns the member whose turn it is.
func (t *Turns) Next() (member int) {
	member, t.next = t.next, (t.next+1)%t.count
	return member
}
