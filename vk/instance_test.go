package vk

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAMissingDriverOrLayerNamesItsPackage(t *testing.T) {
	noDevices := func(args []uintptr, _ func() uintptr) uintptr {
		*argument[uint32](args, 1) = 0
		return uintptr(Success)
	}
	for _, c := range []struct {
		call    string
		replace hook
		advice  string
	}{
		{"vkCreateInstance", failWith(ErrorIncompatibleDriver), installDriver},
		{"vkEnumeratePhysicalDevices", failWith(ErrorInitializationFailed), installDriver},
		{"vkEnumeratePhysicalDevices", noDevices, installDriver},
		{"vkCreateInstance", failWith(ErrorLayerNotPresent), "vulkan-validationlayers"},
	} {
		s := newSpy(t)
		s.hook(c.call, c.replace)
		err := wholeRun(t, s.options())
		require.ErrorContains(t, err, c.advice)
		if c.advice == installDriver {
			assert.ErrorIs(t, err, ErrNoDriver)
		}
	}
}

func TestADriverSurvivesManyInstances(t *testing.T) {
	for range 40 {
		instance, err := NewInstance(Options{})
		require.NoError(t, err)
		_, err = instance.Adapters()
		instance.Close()
		require.NoError(t, err)
	}
}

func TestAnIncompleteListOfDevicesIsAskedForAgain(t *testing.T) {
	const devices = 21
	s := newSpy(t)
	adapter := openAdapter(t, s.options())
	s.hook("vkEnumeratePhysicalDevices", func(args []uintptr, _ func() uintptr) uintptr {
		count := argument[uint32](args, 1)
		if *count < devices {
			return uintptr(Incomplete)
		}
		*count = devices
		for i := range devices {
			argument[[devices]uintptr](args, 2)[i] = adapter.handle
		}
		return uintptr(Success)
	})
	adapters, err := adapter.instance.Adapters()
	require.NoError(t, err)
	require.Len(t, adapters, devices)
	assert.Equal(t, devices-1, adapters[devices-1].Index)
	assert.Equal(t, adapter.Name, adapters[devices-1].Name)
}

// doctored describes a real device again, after edit has changed what call reports.
func doctored[T any](t *testing.T, call string, edit func(*T)) *Adapter {
	t.Helper()
	s := newSpy(t)
	adapter := openAdapter(t, s.options())
	s.hook(call, after(func(args []uintptr) { edit(argument[T](args, 1)) }))
	return adapter.instance.describe(0, adapter.handle)
}

func TestAnUnusableDeviceSaysWhatItLacks(t *testing.T) {
	for lacks, adapter := range map[string]*Adapter{
		"Vulkan 1.2": doctored(t, "vkGetPhysicalDeviceProperties", func(p *physicalDeviceProperties) { p.apiVersion = apiVersion12 - 1 }),
		"buffer device addresses, 64-bit integers": doctored(t, "vkGetPhysicalDeviceFeatures2", func(f *featureChain) {
			f.v12.bufferDeviceAddress, f.core.features.shaderInt64 = 0, 0
		}),
		"subgroup votes and shuffles, workgroups of 256": doctored(t, "vkGetPhysicalDeviceProperties2", func(p *propertyChain) {
			p.v11.subgroupSupportedOperations, p.core.properties.limits.maxComputeWorkGroupInvocations = subgroupFeatureBasicBit, 128
		}),
		"memory": doctored(t, "vkGetPhysicalDeviceMemoryProperties", func(m *physicalDeviceMemoryProperties) { m.memoryTypeCount = 0 }),
	} {
		assert.Equal(t, "lacks "+lacks, adapter.Unusable)
		_, err := adapter.Open(0)
		assert.ErrorContains(t, err, adapter.Name+" lacks "+lacks)
	}
}

func TestComputeUnitsAreAskedForOnlyThroughAnExtensionThatExists(t *testing.T) {
	s := newSpy(t)
	adapter := openAdapter(t, s.options())
	s.hook("vkGetPhysicalDeviceProperties2", func(args []uintptr, _ func() uintptr) uintptr {
		part := (*physicalDeviceShaderCoreProperties2AMD)(argument[physicalDeviceProperties2](args, 1).pNext)
		require.EqualValues(t, structureTypePhysicalDeviceShaderCoreProperties2AMD, part.sType)
		part.activeComputeUnitCount = 36
		return 0
	})
	for want, extension := range map[int]string{0: "VK_AMD_shader_info", 36: "VK_AMD_shader_core_properties2"} {
		adapter.extensions = map[string]bool{extension: true}
		adapter.countComputeUnits()
		assert.Equal(t, want, adapter.ComputeUnits)
	}
}

func TestOptionalFeaturesAreAskedForOnlyWhereTheyExist(t *testing.T) {
	adapter := doctored(t, "vkGetPhysicalDeviceFeatures2", func(f *featureChain) {
		f.core.features.shaderFloat64, f.v11.storageBuffer16BitAccess = 0, 0
	})
	var asked featureChain
	adapter.instance.fn.CreateDevice.intercept = func(_ string, args []uintptr, _ func() uintptr) uintptr {
		asked = *(*featureChain)(argument[deviceCreateInfo](args, 1).pNext)
		return failWith(ErrorUnknown)(nil, nil)
	}
	_, err := adapter.Open(0)
	require.EqualError(t, err, "vkCreateDevice: VK_ERROR_UNKNOWN")
	assert.NotZero(t, asked.v12.bufferDeviceAddress)
	assert.Zero(t, asked.core.features.shaderFloat64)
	assert.Zero(t, asked.v11.storageBuffer16BitAccess)
}

func TestAComputeOnlyQueueIsPreferred(t *testing.T) {
	const transfer, compute, both = 0x4, queueComputeBit, queueGraphicsBit | queueComputeBit
	s := newSpy(t)
	adapter := openAdapter(t, s.options())
	choose := func(flags ...uint32) bool {
		s.hook("vkGetPhysicalDeviceQueueFamilyProperties", func(args []uintptr, _ func() uintptr) uintptr {
			*argument[uint32](args, 1) = uint32(len(flags))
			for i, f := range flags {
				argument[[4]queueFamilyProperties](args, 2)[i].queueFlags = f
			}
			return 0
		})
		return adapter.chooseQueueFamily()
	}
	assert.True(t, choose(both, transfer, compute, compute))
	assert.EqualValues(t, 2, adapter.queueFamily)
	assert.True(t, choose(transfer, both, transfer))
	assert.EqualValues(t, 1, adapter.queueFamily)
	assert.False(t, choose(queueGraphicsBit, transfer))
}

// CI trusts the layer's silence, so show that it speaks.
func TestTheValidationLayerIsHeard(t *testing.T) {
	if !validating {
		t.Skip("VKBLAS_VALIDATION is not set")
	}
	for mode, fault := range map[Validation]func(*rig){
		CoreValidation: func(r *rig) {
			data := r.zeros()
			racing := Zero(data)
			racing.Concurrent = true
			r.run(racing)
		},
		GPUValidation: func(r *rig) { r.run(affine(r.pipeline, r.alloc(affineBytes-4), 0, 1, 1)) },
	} {
		s, before := newSpy(t), ValidationMessages()
		r := openRig(t, s, Options{Validation: mode, Intercept: s.intercept}, 0)
		require.NoError(t, roundTrip(t.Context(), r.Device, r.pipeline, 1))
		require.Equal(t, before, ValidationMessages())
		t.Log("the next validation message is provoked")
		fault(r)
		r.Close()
		assert.Greater(t, int(validationMessages.Swap(int64(before))), before, "mode %d", mode)
	}
}

func TestUnderTheLayerNoCallOverlapsAnOpeningOrAClosing(t *testing.T) {
	if !validating {
		t.Skip("needs VKBLAS_VALIDATION")
	}
	waitsFor := func(other sync.Locker, what string, do func() error) {
		other.Lock()
		done := make(chan error, 1)
		go func() { done <- do() }()
		time.Sleep(200 * time.Millisecond)
		assert.Empty(t, done, what)
		other.Unlock()
		require.NoError(t, <-done, what)
	}
	aCall, options := layerTable.RLocker(), Options{Validation: CoreValidation}
	adapter := openAdapter(t, options)
	var instance *Instance
	var device *Device
	waitsFor(aCall, "a new instance", func() (err error) { instance, err = NewInstance(options); return })
	waitsFor(aCall, "a new device", func() (err error) { device, err = adapter.Open(0); return })
	waitsFor(&layerTable, "a call", func() (err error) { _, err = device.poll(new(reading)); return })
	waitsFor(aCall, "closing a device", func() error { device.Close(); return nil })
	waitsFor(aCall, "closing an instance", func() error { instance.Close(); return nil })
}
