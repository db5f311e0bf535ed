package kernel

import (
	"github.com/vkblas/vkblas/internal/dtype"
	"github.com/vkblas/vkblas/vk"
)

// Clear appends the commands that zero dst.
func (l *Launcher) Clear(commands []vk.Command, dst vk.Region) []vk.Command {
	// A fill works in whole words, so odd bytes at either end are copied instead.
	head := min(int(-dst.Address()%4), dst.Size())
	body := (dst.Size() - head) &^ 3
	first := len(commands)
	for _, edge := range [...]vk.Region{dst.Slice(0, head), dst.Slice(head+body, dst.Size()-head-body)} {
		if edge.Size() > 0 {
			commands = append(commands, vk.Copy(edge, l.zeros.Slice(0, edge.Size())))
		}
	}
	return together(l.Fill(commands, dst.Slice(head, body), 0), first)
}

// Fill appends the commands that repeat a word through dst, which is whole aligned words.
func (l *Launcher) Fill(commands []vk.Command, dst vk.Region, word uint32) []vk.Command {
	first, piece := len(commands), max(l.maxCost&^3, 4)
	for at := 0; at < dst.Size(); at += piece {
		commands = append(commands, vk.Fill(dst.Slice(at, min(piece, dst.Size()-at)), word))
	}
	return together(commands, first)
}

// Runs is evenly spaced runs of bytes, the first at the region's start.
type Runs struct {
	vk.Region
	Pitch int
}

// CopyRuns appends the commands that copy count runs of width bytes. The two sides do not overlap.
func (l *Launcher) CopyRuns(commands []vk.Command, dst, src Runs, width, count int) ([]vk.Command, error) {
	if dst.Pitch == width && src.Pitch == width {
		width, count = width*count, 1
	}
	if unit := l.copyUnit(dst, src, width); unit != dtype.U8 && count > 8 {
		return copyKernel(unit, dst, src, width, count).Append(l, commands, 0)
	}
	first := len(commands)
	for at, size := range Boxes([3]int{width, count, 1}, [3]int{width, 1, 1}, l.maxCost/2) {
		commands = append(commands, vk.Copy(dst.Slice(at[1]*dst.Pitch+at[0], size[0]), src.Slice(at[1]*src.Pitch+at[0], size[0])))
	}
	return together(commands, first), nil
}

// CopyOnDevice is CopyRuns for one run with device memory on both sides. There a
// driver's own copy can be slow: on NVIDIA's compute queue, a fifth of the kernel's speed.
func (l *Launcher) CopyOnDevice(commands []vk.Command, dst, src vk.Region) ([]vk.Command, error) {
	const worthAKernel = 256 << 10
	to, from, size := Runs{Region: dst}, Runs{Region: src}, dst.Size()
	if unit := l.copyUnit(to, from, size); unit != dtype.U8 && size >= worthAKernel {
		return copyKernel(unit, to, from, size, 1).Append(l, commands, 0)
	}
	return l.CopyRuns(commands, to, from, size, 1)
}

func copyKernel(unit dtype.Type, dst, src Runs, width, count int) *Elementwise {
	return &Elementwise{
		Kernel: Copy, Type: unit, Dims: [3]int{width / unit.Size(), count, 1}, Lead: 1,
		Operands: [3]Operand{
			{Base: src.Address(), Steps: [3]int{unit.Size(), src.Pitch}},
			{Base: dst.Address(), Steps: [3]int{unit.Size(), dst.Pitch}},
		},
	}
}

// copyUnit picks the type that the copy kernel moves runs in, or U8 if none fits.
func (l *Launcher) copyUnit(dst, src Runs, width int) dtype.Type {
	switch low := dst.Address() | src.Address() | uint64(dst.Pitch|src.Pitch|width); {
	case low%4 == 0:
		return dtype.F32
	case low%2 == 0 && l.Storage16:
		return dtype.F16
	default:
		return dtype.U8
	}
}

// together lets the commands from first on run side by side: they are disjoint pieces of one step.
func together(commands []vk.Command, first int) []vk.Command {
	for i := first + 1; i < len(commands); i++ {
		commands[i].Concurrent = true
	}
	return commands
}
