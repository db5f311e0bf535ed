package usershader

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/vkblas/vkblas/internal/status"
	"github.com/vkblas/vkblas/vk"
)

// capability is a name, and whether a device has it as vkblas opens it. That is never, if has is nil.
type capability struct {
	name string
	has  func(*vk.Info) bool
}

func always(*vk.Info) bool { return true }

var capabilities = map[uint32]capability{
	0: {"Matrix", always}, 1: {"Shader", always}, 11: {"Int64", always}, 5347: {"PhysicalStorageBufferAddresses", always},
	61: {"GroupNonUniform", always}, 65: {"GroupNonUniformShuffle", always},
	10:   {"Float64", func(d *vk.Info) bool { return d.Float64 }},
	4433: {"StorageBuffer16BitAccess", func(d *vk.Info) bool { return d.Storage16 }},

	9: {name: "Float16"}, 12: {name: "Int64Atomics"}, 22: {name: "Int16"}, 39: {name: "Int8"},
	62: {name: "GroupNonUniformVote"}, 63: {name: "GroupNonUniformArithmetic"}, 64: {name: "GroupNonUniformBallot"},
	4435: {name: "StoragePushConstant16"}, 4448: {name: "StorageBuffer8BitAccess"}, 6033: {name: "AtomicFloat32AddEXT"},
}

// extensions are part of Vulkan 1.2, and need no more than their capabilities.
var extensions = []string{
	"GLSL.std.450", "SPV_KHR_physical_storage_buffer", "SPV_KHR_16bit_storage", "SPV_KHR_storage_buffer_storage_class",
}

func (m *module) checkFeatures(device *vk.Info) error {
	for _, in := range m.all(opCapability) {
		switch c := capabilities[in[1]]; {
		case c.has == nil:
			return status.Because(status.ErrUnsupported, "the shader needs the capability %s, which vkblas does not ask of a device", cmp.Or(c.name, strconv.Itoa(int(in[1]))))
		case !c.has(device):
			return status.Because(status.ErrUnsupported, "the shader needs the capability %s, which %s lacks", c.name, device.Name)
		}
	}
	for _, in := range m.all(opExtension, opExtInstImport) {
		if name := in.text(leastWords[in.op()] - 1); !slices.Contains(extensions, name) {
			return status.Because(status.ErrUnsupported, "the shader needs the extension %s, which vkblas does not ask of a device", name)
		}
	}
	return nil
}
