package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/internal/nulldevice"
	"github.com/vkblas/vkblas/vk"
)

// Each family is compiled by a child process.
const childFlag = "child"

// build is a child's report. Device is empty if there is no null device.
type build struct {
	Device, Driver string
	Kernels        []compiled
}

type compiled struct {
	Name       string
	Class      kernel.Class
	Limits     kernel.Limits
	Statistics map[string]int
	Assembly   string
	// Messages counts what the validation layer said.
	Messages int
}

func (f family) compile(mesa string, filter *regexp.Regexp) (b build, err error) {
	report, err := f.RunSelf(mesa, os.Stderr, "-mesa", mesa, "-kernel", filter.String(), "-"+childFlag)
	if err == nil {
		err = json.Unmarshal(report, &b)
	}
	if err == nil && b.Device == "" {
		err = nulldevice.ErrMissing
	}
	return b, err
}

func serveChild(mesa, name string, filter *regexp.Regexp) error {
	b, err := compileAll(mesa, name, filter)
	if err != nil && !errors.Is(err, vk.ErrNoDriver) {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(b)
}

func compileAll(mesa, name string, filter *regexp.Regexp) (build, error) {
	options := vk.Options{Validation: vk.CoreValidation}
	if mesa != nulldevice.SystemMesa {
		// The system's validation layer may be older than this driver's extensions.
		options.Validation = vk.NoValidation
	}
	instance, err := vk.NewInstance(options)
	if err != nil {
		return build{}, err
	}
	defer instance.Close()
	adapters, err := instance.Adapters()
	if err != nil || !strings.Contains(strings.ToLower(adapters[0].Name), name) {
		return build{}, err
	}
	adapter := adapters[0]
	inspector, err := adapter.NewInspector()
	if err != nil {
		return build{}, err
	}
	defer inspector.Close()

	b, heard := build{Device: fmt.Sprintf("%s (%s)", adapter.Name, adapter.Family), Driver: adapter.Driver}, 0
	// These families keep subnormals, and never run a guarded variant.
	for _, v := range kernel.Variants(adapter.Info) {
		if !filter.MatchString(v.String()) {
			continue
		}
		shader, err := v.Shader(adapter.Info)
		if err != nil {
			return build{}, err
		}
		report, err := inspector.Compile(shader)
		if err != nil {
			return build{}, fmt.Errorf("%s: %w", v, err)
		}
		b.Kernels = append(b.Kernels, compiled{v.String(), v.Kernel.Allowed(v.Type), v.Limits(), report.Statistics, report.Listings["Assembly"], vk.ValidationMessages() - heard})
		heard = vk.ValidationMessages()
	}
	return b, nil
}
