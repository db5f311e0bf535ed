package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/vkblas/vkblas/internal/kernel"
	"github.com/vkblas/vkblas/vk"
)

// RADV takes its family once per process and aborts on a name that it does not
// know, so each family is compiled by a child process.
const childFlag = "child"

// withoutLayer is the variable that tells a child to leave the validation layer out.
const withoutLayer = "VKBLAS_ISA_WITHOUT_LAYER"

var errNoNullDevice = errors.New("RADV's null device is not available")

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
	for _, name := range f.names {
		var log bytes.Buffer
		if b, err = runChild(mesa, name, filter, &log); err == nil {
			_, _ = log.WriteTo(os.Stderr)
			break
		}
		err = fmt.Errorf("%s: %w\n%s", name, err, &log)
		if !strings.Contains(strings.ToLower(log.String()), "unknown family") {
			break
		}
	}
	return b, err
}

func runChild(mesa, name string, filter *regexp.Regexp, log *bytes.Buffer) (b build, err error) {
	self, err := os.Executable()
	if err != nil {
		return b, err
	}
	manifests, _ := filepath.Glob(filepath.Join(mesa, "usr/share/vulkan/icd.d/radeon_icd*.json"))
	if manifests == nil {
		return b, errNoNullDevice
	}
	drivers := strings.Join(manifests, ":")
	child := exec.CommandContext(context.Background(), self, "-"+childFlag, name, "-kernel", filter.String())
	child.Env = append(os.Environ(), "RADV_FORCE_FAMILY="+name, "VK_ICD_FILENAMES="+drivers, "VK_DRIVER_FILES="+drivers)
	if mesa != "/" {
		libraries, _ := filepath.Glob(filepath.Join(mesa, "usr/lib/*-linux-gnu"))
		// The system's validation layer may be older than this driver's extensions.
		child.Env = append(child.Env, "LD_LIBRARY_PATH="+strings.Join(libraries, ":"), withoutLayer+"=1")
	}
	child.Stderr = log
	report, err := child.Output()
	if err == nil {
		err = json.Unmarshal(report, &b)
	}
	if err == nil && b.Device == "" {
		err = errNoNullDevice
	}
	return b, err
}

func serveChild(name string, filter *regexp.Regexp) error {
	b, err := compileAll(name, filter)
	if err != nil && !errors.Is(err, vk.ErrNoDriver) {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(b)
}

func compileAll(name string, filter *regexp.Regexp) (build, error) {
	options := vk.Options{Validation: vk.CoreValidation}
	if os.Getenv(withoutLayer) != "" {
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
		b.Kernels = append(b.Kernels, compiled{v.String(), v.Kernel.Class, v.Limits(), report.Statistics, report.Listings["Assembly"], vk.ValidationMessages() - heard})
		heard = vk.ValidationMessages()
	}
	return b, nil
}
