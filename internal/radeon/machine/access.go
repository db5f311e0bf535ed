package machine

import (
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// transfer is what a load or a store moves for each lane: size bytes, to or from the registers from its first on.
type transfer struct {
	size int
	// half is the part of the register that a d16 form takes, which leaves the rest alone.
	half   part
	stores bool
}

func (t transfer) move(registers []lanes, lane int, bytes []byte) {
	first := &registers[0][lane]
	switch {
	case t.size >= 4 && t.stores:
		for i := range t.size / 4 {
			binary.LittleEndian.PutUint32(bytes[4*i:], registers[i][lane])
		}
	case t.size >= 4:
		for i := range t.size / 4 {
			registers[i][lane] = binary.LittleEndian.Uint32(bytes[4*i:])
		}
	case t.stores:
		for i := range t.size {
			bytes[i] = byte(*first >> t.half.shift >> (8 * i))
		}
	default:
		loaded := uint32(bytes[0]) | uint32(bytes[t.size-1])<<(8*(t.size-1))
		if t.half.width != 0 {
			loaded = *first&^(t.half.mask()<<t.half.shift) | loaded<<t.half.shift
		}
		*first = loaded
	}
}

// transfers lists the widths, each by its names.
var transfers = map[string]transfer{
	"ushort short u16 b16": {size: 2}, "dword b32": {size: 4}, "dwordx2 b64": {size: 8}, "dwordx3 b96": {size: 12}, "dwordx4 b128": {size: 16},
	"u8_d16": {size: 1, half: part{0, 16}}, "u8_d16_hi": {size: 1, half: part{16, 16}},
	"short_d16 u16_d16 d16_b16":                     {size: 2, half: part{0, 16}},
	"short_d16_hi u16_d16_hi d16_hi_b16 b16_d16_hi": {size: 2, half: part{16, 16}},
}

func defineAccess(prefixes, suffixes string, operands, outputs int, run func(*wave, *instruction)) {
	for prefix := range strings.FieldsSeq(prefixes) {
		for suffix := range strings.FieldsSeq(suffixes) {
			define(prefix+"_"+suffix, opcode{run: run, kinds: slices.Repeat([]kind{bits32}, operands), outputs: outputs, modifiers: accessModifiers})
		}
	}
}

func accessModifiers(in *instruction, m modifiers) error {
	in.offsets = [2]int{m.number("offset", 0) + m.number("offset0", 0), m.number("offset1", 0)}
	// These steer the caches, but for an atomic glc asks for the old value, which takes another operand.
	for _, policy := range []string{"glc", "slc", "dlc"} {
		m.flag(policy)
	}
	return nil
}

func init() {
	for widths, load := range transfers {
		store := load
		store.stores = true
		for prefix, operands := range map[string]int{"flat": 2, "global": 3} {
			defineAccess(prefix+"_load", widths, operands, 1, load.global)
			defineAccess(prefix+"_store", widths, operands, 0, store.global)
		}
		defineAccess("ds_read ds_load", widths, 2, 1, load.shared)
		defineAccess("ds_write ds_store", widths, 2, 0, store.shared)
		if load.size == 4 || load.size == 8 {
			defineAccess("ds_read2 ds_load_2addr", widths, 2, 1, load.sharedPair(1))
			defineAccess("ds_write2 ds_store_2addr", widths, 3, 0, store.sharedPair(1))
			defineAccess("ds_read2st64 ds_load_2addr_stride64", widths, 2, 1, load.sharedPair(64))
			defineAccess("ds_write2st64 ds_store_2addr_stride64", widths, 3, 0, store.sharedPair(64))
		}
	}
	for width := range strings.FieldsSeq("dword dwordx2 dwordx4 dwordx8 dwordx16 b32 b64 b128 b256 b512") {
		define("s_load_"+width, opcode{run: loadScalars, kinds: []kind{bits32, bits64, signed64}, outputs: 1, modifiers: accessModifiers})
	}
	sharedAdd := sharedAtomic(func(a, b uint32) uint32 { return a + b })
	defineAccess("ds_add_rtn", "u32", 3, 1, sharedAdd)
	defineAccess("ds_add", "u32", 2, 0, sharedAdd)
	defineAccess("ds_max", "u32", 2, 0, sharedAtomic(func(a, b uint32) uint32 { return max(a, b) }))
	defineAccess("ds_min", "u32", 2, 0, sharedAtomic(func(a, b uint32) uint32 { return min(a, b) }))
	define("ds_append", opcode{run: sharedAppend, kinds: []kind{bits32}, outputs: 1, modifiers: accessModifiers})
	defineAccess("flat_atomic", "umax", 2, 0, atomicMax)
	defineAccess("global_atomic", "umax max_u32", 3, 0, atomicMax)
}

// loadScalars ignores the lowest two bits of the address, as the hardware does.
func loadScalars(w *wave, in *instruction) {
	out := &in.operands[0]
	address := w.scalar(&in.operands[1]) + w.scalar(&in.operands[2]) + uint64(in.offsets[0])
	b, at := w.Memory.find(address&^3, 4*out.words)
	for i := range out.words {
		w.s[out.index+i] = binary.LittleEndian.Uint32(b.Bytes[at+4*i:])
	}
	if w.Counts.Traffic && b != w.Memory.slots[0] {
		w.Counts.touch(b, at, 4*out.words, false)
	}
}

// addresses works out every lane's, before a load overwrites them: a pair of vector registers, or one and a scalar base.
func (w *wave) addresses(in *instruction) *lanes64 {
	all, o, base := &w.scratch.rooms[0], &in.operands[in.outputs], uint64(in.offsets[0])
	if len(in.operands) == 3 {
		base += w.scalar(&in.operands[2])
	}
	high := &noLanes
	if o.words == 2 {
		high = &w.v[o.index+1]
	}
	for i, low := range &w.v[o.index] {
		all[i] = base + uint64(low) + uint64(high[i])<<32
	}
	return all
}

var noLanes lanes

// checkAligned holds the shader to the alignment that it declared: the compiler chooses no wider access than that allows.
func checkAligned(address uint64, alignment int) {
	if address&uint64(alignment-1) != 0 {
		failf("the address %#x is not a multiple of %d", address, alignment)
	}
}

func (t transfer) global(w *wave, in *instruction) {
	addresses, registers := w.addresses(in), w.v[in.operands[1-in.outputs].index:]
	w.Counts.startAccess()
	for enabled := w.enabled(); enabled != 0; enabled &= enabled - 1 {
		lane := lowest(enabled)
		b, at := w.Memory.find(addresses[lane], t.size)
		checkAligned(addresses[lane], min(t.size, 4))
		if t.move(registers, lane, b.Bytes[at:]); w.Counts.Traffic {
			w.Counts.touch(b, at, t.size, t.stores)
		}
	}
}

func atomicMax(w *wave, in *instruction) {
	addresses, values := w.addresses(in), &w.v[in.operands[1].index]
	for enabled := w.enabled(); enabled != 0; enabled &= enabled - 1 {
		b, at := w.Memory.find(addresses[lowest(enabled)], 4)
		binary.LittleEndian.PutUint32(b.Bytes[at:], max(binary.LittleEndian.Uint32(b.Bytes[at:]), values[lowest(enabled)]))
	}
}

// sharedAtomic gives each lane that asks for it the word as the lanes before it have left it.
func sharedAtomic(f func(old, value uint32) uint32) func(*wave, *instruction) {
	return func(w *wave, in *instruction) {
		addresses, values := w.v[in.operands[in.outputs].index], w.v[in.operands[in.outputs+1].index]
		for enabled := w.enabled(); enabled != 0; enabled &= enabled - 1 {
			lane := lowest(enabled)
			word := w.sharedAt(int(addresses[lane]+uint32(in.offsets[0])), 4)
			old := binary.LittleEndian.Uint32(word)
			if binary.LittleEndian.PutUint32(word, f(old, values[lane])); in.outputs > 0 {
				w.v[in.operands[0].index][lane] = old
			}
		}
	}
}

// sharedAppend adds the number of enabled lanes to a word, and gives each of them the word as it was.
func sharedAppend(w *wave, in *instruction) {
	word := w.sharedAt(in.offsets[0], 4)
	old := binary.LittleEndian.Uint32(word)
	binary.LittleEndian.PutUint32(word, old+uint32(bits.OnesCount64(w.enabled())))
	for enabled := w.enabled(); enabled != 0; enabled &= enabled - 1 {
		w.v[in.operands[0].index][lowest(enabled)] = old
	}
}

func (w *wave) sharedAt(at, size int) []byte {
	if at+size > len(w.shared) {
		panic(fault{fmt.Errorf("%w: %d bytes at offset %d of %d of shared memory", ErrOutside, size, at, len(w.shared))})
	}
	checkAligned(uint64(at), 1<<bits.Len(uint(size-1)))
	return w.shared[at:]
}

func (t transfer) shared(w *wave, in *instruction) {
	addresses := w.v[in.operands[in.outputs].index]
	t.moveShared(w, in, &addresses, in.offsets[0], in.operands[1-in.outputs].index)
}

// sharedPair is two accesses, whose offsets count strides of so many of their size.
func (t transfer) sharedPair(stride int) func(*wave, *instruction) {
	return func(w *wave, in *instruction) {
		addresses := w.v[in.operands[in.outputs].index]
		for i, offset := range in.offsets {
			register := in.operands[0].index + i*t.size/4
			if t.stores {
				register = in.operands[1+i].index
			}
			t.moveShared(w, in, &addresses, offset*stride*t.size, register)
		}
	}
}

func (t transfer) moveShared(w *wave, in *instruction, addresses *lanes, offset, register int) {
	alignment, registers := 1<<bits.Len(uint(t.size-1)), w.v[register:]
	for enabled := w.enabled(); enabled != 0; enabled &= enabled - 1 {
		lane := lowest(enabled)
		t.move(registers, lane, w.sharedAt(int(addresses[lane]+uint32(offset)), t.size))
	}
	if w.Counts.Traffic {
		in.countBanks(addresses, w.enabled(), alignment, t.stores)
	}
}
