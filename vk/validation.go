package vk

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/ebitengine/purego"
)

// Validation selects the checks of the Khronos validation layer.
type Validation int

// The validation modes. Messages go to standard error and are counted by
// ValidationMessages.
const (
	NoValidation Validation = iota
	// CoreValidation checks API use, shaders and hazards between transfers.
	CoreValidation
	// GPUValidation checks each shader access against the end of its buffer.
	// Every allocation then gets a Vulkan buffer of its own size, in whole words.
	GPUValidation
)

var validationMessages atomic.Int64

// ValidationMessages counts the layer's warnings and errors in this process.
func ValidationMessages() int { return int(validationMessages.Load()) }

// Callbacks are never released, so all instances share one.
var messageCallback = sync.OnceValue(func() uintptr {
	return purego.NewCallback(func(_, _ uintptr, data *debugUtilsMessengerCallbackDataEXT, _ uintptr) uintptr {
		length := 0
		for *(*byte)(unsafe.Add(unsafe.Pointer(data.pMessage), length)) != 0 {
			length++
		}
		validationMessages.Add(1)
		fmt.Fprintf(os.Stderr, "vulkan validation: %s\n", unsafe.Slice(data.pMessage, length))
		return 0
	})
})

// layerTable guards the layer's one table of instances and devices. Every call looks
// into it, and the layer has no lock of its own there: a look during a change crashes.
var layerTable sync.RWMutex

// lockFor returns what a call must hold under the layer, or nil without it.
func (v Validation) lockFor(call string) sync.Locker {
	if v == NoValidation {
		return nil
	}
	switch call {
	case "vkCreateInstance", "vkDestroyInstance", "vkCreateDevice", "vkDestroyDevice":
		return &layerTable
	default:
		return layerTable.RLocker()
	}
}

func (v Validation) request(info *instanceCreateInfo, pins *runtime.Pinner) {
	if v == NoValidation {
		return
	}
	feature := uint32(validationFeatureEnableSynchronizationValidationExt)
	if v == GPUValidation {
		feature = validationFeatureEnableGpuAssistedExt
	}
	info.enabledLayerCount, info.ppEnabledLayerNames = 1, pinStrings(pins, "VK_LAYER_KHRONOS_validation")
	extensions := pin(pins, &[...]*byte{
		pin(pins, cString("VK_EXT_debug_utils")),
		pin(pins, cString("VK_EXT_validation_features")),
	})
	info.enabledExtensionCount, info.ppEnabledExtensionNames = uint32(len(extensions)), &extensions[0]
	info.pNext = unsafe.Pointer(pin(pins, &validationFeaturesEXT{
		sType:                         structureTypeValidationFeaturesExt,
		enabledValidationFeatureCount: 1,
		pEnabledValidationFeatures:    pin(pins, &feature),
	}))
}

func (in *Instance) listen() error {
	info := debugUtilsMessengerCreateInfoEXT{
		sType:           structureTypeDebugUtilsMessengerCreateInfoExt,
		messageSeverity: debugUtilsMessageSeverityWarningBitExt | debugUtilsMessageSeverityErrorBitExt,
		messageType:     debugUtilsMessageTypeValidationBitExt,
		pfnUserCallback: messageCallback(),
	}
	var err error
	in.messenger, err = create(&in.fn.CreateDebugUtilsMessengerEXT, in.handle, &info)
	return err
}
