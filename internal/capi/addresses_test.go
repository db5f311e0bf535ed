package capi

import (
	"runtime"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/testenv"
)

// hostAddress keeps values in place until the test ends.
func hostAddress[T any](t *testing.T, values []T) int {
	var pins runtime.Pinner
	pins.Pin(&values[0])
	t.Cleanup(pins.Unpin)
	return int(uintptr(unsafe.Pointer(&values[0])))
}

func TestDevicePointersMayHaveTheirTopBitSet(t *testing.T) {
	h, err := engine.New(engine.Config{Private: &device.Private{Intercept: testenv.HighAddresses()}})
	require.NoError(t, err)
	defer h.Close()
	l := &Library{Process: goProcess{}}
	l.memory.Store(h)
	token := l.handles.add(&handle{modes: modes{Handle: h}})
	call := func(name string, args ...int) (message string) {
		_, message = l.Call(numberOf(name), args)
		return message
	}
	upload := func(host, size int) int {
		pointer := []int{0}
		require.Empty(t, call("vkblas_malloc", hostAddress(t, pointer), size))
		require.Negative(t, pointer[0])
		require.Empty(t, call("vkblas_memcpy", pointer[0], host, size, hostToDevice))
		return pointer[0]
	}
	sums := make([]float32, 3)
	out, x := hostAddress(t, sums), upload(hostAddress(t, []float32{1, 2, 3, 4, 5, 6}), 24)

	require.Empty(t, call("rocblas_sasum_strided_batched", token, 2, x+16, 1, -2, 3, out))
	assert.Equal(t, []float32{11, 7, 3}, sums)
	require.Empty(t, call("rocblas_sswap", token, 3, x, 2, x+4, 2))
	require.Empty(t, call("rocblas_sasum_batched", token, 2, upload(hostAddress(t, []int{x + 12, x, x + 4}), 24), 1, 3, out))
	assert.Equal(t, []float32{3 + 6, 2 + 1, 1 + 4}, sums)

	assert.Contains(t, call("rocblas_sswap", token, 3, x, 1, x+4, 1), "overlap")
	assert.Contains(t, call("rocblas_sasum", token, 6, x+4, 1, out), "x has 5 elements")
	assert.Regexp(t, `0xffff\w+ does not point to 4 bytes of host memory`, call("rocblas_sasum", token, 6, x, 1, x))
	assert.Regexp(t, `0xffff\w+ is 4 bytes past the start`, call("vkblas_free", x+4))
	assert.Empty(t, call("vkblas_free", x))
	assert.Regexp(t, `0xffff\w+ is not in live memory`, call("rocblas_sasum", token, 6, x, 1, out))
}
