package machine

import (
	"fmt"
	"math"
	"math/bits"
	"unsafe"
)

// scratch is a vector ALU instruction at work. Its sources and its result are arrays of the opcode's own types.
type scratch struct {
	sources [3]unsafe.Pointer
	result  unsafe.Pointer
	// flagsIn is a lane mask that is read, and flagsOut one that is written.
	flagsIn, flagsOut uint64
	estimatesHigh     bool
	// rooms hold what is not in a register as it is needed: the three sources, the result, and that of a paired instruction.
	rooms [5]lanes64
}

func narrow(room *lanes64) *lanes { return (*lanes)(unsafe.Pointer(room)) }

var parts = map[string]part{
	"DWORD": {}, "WORD_0": {0, 16}, "WORD_1": {16, 16}, "BYTE_0": {0, 8}, "BYTE_1": {8, 8}, "BYTE_2": {16, 8}, "BYTE_3": {24, 8},
}

// vectorModifiers reads SDWA's selections, op_sel and DPP.
func vectorModifiers(in *instruction, m modifiers) error {
	sources := in.operands[in.outputs:]
	for i, name := range []string{"dst_sel", "src0_sel", "src1_sel"} {
		if p, known := parts[m[name]]; known {
			o := &in.operands[min(i, 1)*(in.outputs+i-1)]
			if delete(m, name); p.width != 0 {
				o.part = p
			}
		}
	}
	if unused := m["dst_unused"]; unused == "UNUSED_PAD" || unused == "UNUSED_PRESERVE" {
		in.preserves = unused == "UNUSED_PRESERVE"
		delete(m, "dst_unused")
	}
	for i, upper := range m.numbers("op_sel") {
		o := &in.operands[0]
		if i < len(sources) {
			o = &sources[i]
		}
		if upper == 1 && !o.kind.isHalf() {
			return fmt.Errorf("unknown modifier op_sel on an operand of 32 bits")
		}
		o.shift += uint8(16 * upper)
	}
	in.permute = decodeDPP(m)
	return nil
}

// prepareVector does once what is the same in every run.
func (p *Program) prepareVector(in *instruction) {
	for i := range in.operands {
		o := &in.operands[i]
		o.flushed = o.kind == float32Bits && (p.flushes || in.alwaysFlushes)
		if o.file != constant || o.kind == laneMask {
			continue
		}
		value := o.modified64(o.value)
		if !o.kind.isWide() {
			value = uint64(o.modified(uint32(o.value))) * (1<<32 + 1)
		}
		if p.constants[value] == nil {
			p.constants[value] = new(lanes64)
			fill(p.constants[value], value)
		}
		o.broadcast = p.constants[value]
	}
}

func fill(room *lanes64, value uint64) {
	for i := 0; i < mostLanes; i += 4 {
		room[i], room[i+1], room[i+2], room[i+3] = value, value, value, value
	}
}

func flush(x uint32) uint32 {
	if x&0x7f800000 == 0 {
		x &= 1 << 31
	}
	return x
}

func (o *operand) modified(x uint32) uint32 {
	sign := uint32(1) << 31
	if o.width != 0 {
		if x = x >> o.shift & o.mask(); o.signExtended {
			x = uint32(int32(x<<(32-o.width)) >> (32 - o.width))
		}
	}
	if o.widened {
		x = math.Float32bits(half(x).widened())
	} else if o.kind.isHalf() {
		sign = 1 << 15
	}
	if o.absolute {
		x &^= sign
	}
	if o.negated {
		x ^= sign
	}
	if o.flushed {
		x = flush(x)
	}
	return x
}

func (o *operand) modified64(x uint64) uint64 {
	if o.absolute {
		x &^= 1 << 63
	}
	if o.negated {
		x ^= 1 << 63
	}
	return x
}

// source returns an operand's value in every lane. It uses room unless a register has just that.
func (w *wave) source(o *operand, register *lanes, room *lanes64) unsafe.Pointer {
	switch out := narrow(room); {
	case o.file == constant:
		return unsafe.Pointer(o.broadcast)
	case o.file == scalarFile && o.kind.isWide():
		fill(room, o.modified64(w.scalar(o)))
	case o.file == scalarFile:
		fill(room, uint64(o.modified(w.s[o.index]))*(1<<32+1))
	case o.kind.isWide():
		high, kept, flipped := &w.v[o.index+1], o.modified64(^uint64(0))^o.modified64(0), o.modified64(0)
		for i, low := range register {
			room[i] = (uint64(low)|uint64(high[i])<<32)&kept ^ flipped
		}
	case o.width != 0 || o.negated || o.absolute:
		for i, x := range register {
			out[i] = o.modified(x)
		}
	case o.flushed:
		for i, x := range register {
			out[i] = flush(x)
		}
	default:
		return unsafe.Pointer(register)
	}
	return unsafe.Pointer(room)
}

// load gathers the sources, and returns the lanes that get a result.
func (w *wave) load(in *instruction) (enabled uint64) {
	x := &w.scratch
	enabled = w.enabled()
	for i := range in.operands[in.outputs:] {
		o := &in.operands[in.outputs+i]
		if o.kind == laneMask {
			x.flagsIn = w.scalar(o)
			continue
		}
		register := &w.v[o.index]
		if i == 0 && in.permute != nil {
			enabled, register = in.permute.apply(narrow(&x.rooms[0]), register, enabled), narrow(&x.rooms[0])
		}
		x.sources[i] = w.source(o, register, &x.rooms[i])
	}
	return enabled
}

func runVector(w *wave, in *instruction) {
	x, out := &w.scratch, &in.operands[0]
	enabled := w.load(in)
	x.estimatesHigh = w.EstimatesHigh
	// Each lane reads its sources before it writes, so a whole register can be written in place.
	if enabled == w.every && out.file == vectorFile && out.width == 0 && !out.kind.isWide() && !out.flushed {
		x.result = unsafe.Pointer(&w.v[out.index])
		in.compute(x)
	} else {
		x.result = unsafe.Pointer(&x.rooms[3])
		if enabled != 0 {
			in.compute(x)
		}
		w.store(in, &x.rooms[3], enabled)
	}
	if flags := &in.operands[in.outputs-1]; flags.kind == laneMask {
		w.setScalar(flags, x.flagsOut&enabled)
	}
	if in.setsExec {
		w.setPair(exec, x.flagsOut&enabled)
	}
}

// runPair is dual issue: both halves read their sources before either writes.
func runPair(w *wave, in *instruction) {
	x := &w.scratch
	for i, half := range [...]*instruction{in, in.paired} {
		w.load(half)
		x.result = unsafe.Pointer(&x.rooms[3+i])
		half.compute(x)
	}
	w.store(in, &x.rooms[3], w.enabled())
	w.store(in.paired, &x.rooms[4], w.enabled())
}

func (w *wave) store(in *instruction, room *lanes64, enabled uint64) {
	out := &in.operands[0]
	if out.file != vectorFile {
		return
	}
	register, result := &w.v[out.index], narrow(room)
	switch {
	case out.kind.isWide():
		high := &w.v[out.index+1]
		for ; enabled != 0; enabled &= enabled - 1 {
			i := lowest(enabled)
			register[i], high[i] = uint32(room[i]), uint32(room[i]>>32)
		}
		return
	case out.flushed:
		for i, x := range result {
			result[i] = flush(x)
		}
	}
	if out.width != 0 {
		var kept uint32
		if in.preserves {
			kept = ^(out.mask() << out.shift)
		}
		for i, x := range result {
			result[i] = register[i]&kept | x&out.mask()<<out.shift
		}
	}
	merge(register, result, enabled)
}

func merge(register, result *lanes, enabled uint64) {
	if enabled == ^uint64(0) {
		*register = *result
		return
	}
	for ; enabled != 0; enabled &= enabled - 1 {
		register[lowest(enabled)] = result[lowest(enabled)]
	}
}

// lowest is the first lane of a mask that is not empty.
func lowest(mask uint64) int { return bits.TrailingZeros64(mask) % mostLanes }
