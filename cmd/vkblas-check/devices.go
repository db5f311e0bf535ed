package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/device"
	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/vk"
)

func (a *app) devicesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "devices", Short: "List each device's features and limits, or why it is unusable", Args: cobra.NoArgs}
	report := addJSONFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		devices, err := device.List()
		if err != nil {
			return err
		}
		out := report.text(cmd)
		for _, device := range devices {
			printFeatures(out, device)
		}
		err = a.withHandle(cmd, func(h *engine.Handle) error {
			_, err := fmt.Fprintf(out, "vkblas uses device %d. Choose with --device or VKBLAS_DEVICE.\n", h.Device().Index)
			return err
		})
		return errors.Join(err, report.write(cmd, devices, err))
	}
	return cmd
}

// printDevice names the device and its driver, and says so if it is no GPU.
func printDevice(out io.Writer, d vk.Info) {
	fmt.Fprintf(out, "Device %d: %s (%s)\nDriver:   %s, Vulkan %s\n", d.Index, d.Name, d.Kind, d.Driver, d.APIVersion)
	if d.Kind == vk.CPU {
		fmt.Fprintln(out, "This device is the CPU, not a GPU: results are the same, but far slower.")
	}
}

func printFeatures(out io.Writer, d vk.Info) {
	printDevice(out, d)
	defer fmt.Fprintln(out)
	line := func(name string, value any) { fmt.Fprintf(out, "  %-16s%v\n", name, value) }
	if d.Unusable != "" {
		line("unusable", d.Unusable)
		return
	}
	line("types", supportedTypes(d))
	line("f32 promises", promises(d.Modes32))
	if d.Float64 {
		line("f64 promises", promises(d.Modes64))
	}
	line("subgroup size", d.SubgroupSize)
	line("memory", fmt.Sprint(d.Memory>>20, " MiB"))
	line("largest buffer", fmt.Sprint(d.MaxAllocation>>20, " MiB"))
	line("shared memory", fmt.Sprint(d.SharedMemory>>10, " KiB"))
}

func supportedTypes(d vk.Info) string {
	types := "f32 c64"
	if d.Float64 {
		types += " f64 c128"
	}
	if d.Storage16 {
		types += " f16 bf16"
	}
	return types
}

func promises(modes vk.FloatModes) string {
	answer := map[bool]string{true: "yes", false: "no"}
	return strings.Join([]string{
		"subnormals " + answer[modes.KeepsSubnormals],
		"signed zeros, Inf and NaN " + answer[modes.KeepsSpecials],
		"rounding to even " + answer[modes.RoundsToEven],
	}, "; ")
}
