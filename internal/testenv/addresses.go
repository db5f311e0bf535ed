package testenv

import (
	"runtime"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/vkblas/vkblas/vk"
)

// highBits are where RADV's device addresses start. As a Go int such an address is negative.
const highBits = 0xffff8000_00000000

// HighAddresses returns an interceptor under which any device has addresses like RADV's. The host and
// the shaders' arithmetic see them so, and each shader flips the bits back as it makes a pointer of an integer.
// Memory must be allocated before the first pipeline is built, as opening a handle does.
func HighAddresses() vk.Interceptor {
	var alreadyHigh atomic.Bool
	return func(call string, args []uintptr, forward func() uintptr) uintptr {
		switch {
		case call == "vkGetBufferDeviceAddress":
			address := forward()
			if alreadyHigh.Store(address>>63 != 0); address>>63 != 0 {
				return address
			}
			return address ^ highBits
		case call == "vkCreateShaderModule" && !alreadyHigh.Load():
			info := *(**shaderModuleCreateInfo)(unsafe.Pointer(&args[1]))
			module := flipPointers(unsafe.Slice(info.code, info.bytes/4))
			var pins runtime.Pinner
			defer pins.Unpin()
			pins.Pin(&module[0])
			info.code, info.bytes = &module[0], 4*len(module)
		}
		return forward()
	}
}

type shaderModuleCreateInfo struct {
	_     [3]uint64
	bytes int
	code  *uint32
}

// flipPointers puts an exclusive or with highBits before each OpConvertUToPtr of a SPIR-V module.
func flipPointers(module []uint32) []uint32 {
	const (
		headerWords, boundWord                               = 5, 3
		opTypeInt, opConstant, opConvertUToPtr, opBitwiseXor = 21, 43, 120, 198
	)
	out := slices.Clone(module[:headerWords])
	newID := func() uint32 { out[boundWord]++; return out[boundWord] - 1 }
	var uint64Type, bits uint32
	for rest := module[headerWords:]; len(rest) > 0; rest = rest[rest[0]>>16:] {
		switch words, op := rest[:rest[0]>>16], rest[0]&0xffff; {
		case op == opTypeInt && words[2] == 64 && words[3] == 0:
			uint64Type, bits = words[1], newID()
			out = append(append(out, words...), 5<<16|opConstant, uint64Type, bits, 0, highBits>>32)
		case op == opConvertUToPtr:
			flipped := newID()
			out = append(out, 5<<16|opBitwiseXor, uint64Type, flipped, words[3], bits, words[0], words[1], words[2], flipped)
		default:
			out = append(out, words...)
		}
	}
	return out
}
