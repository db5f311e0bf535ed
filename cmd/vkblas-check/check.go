package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vkblas/vkblas/internal/core"
	"github.com/vkblas/vkblas/internal/suite"
)

type checkFlags struct {
	level, name      string
	functions, types []string
}

// checkReport is what a bug ticket needs.
type checkReport struct {
	Version  string `json:"version"`
	Platform string `json:"platform"`
	// Level is empty where one case was run.
	Level string `json:"level,omitempty"`
	*suite.Report
}

func (a *app) checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vkblas-check",
		Short: "Validate vkblas on this machine's best device",
		Long: "Validate vkblas on this machine's best device, against a reference on the CPU.\n" +
			"Exits with 0 on a pass, 1 on a wrong result, and 2 when it cannot run.",
		Version: version(),
	}
	var f checkFlags
	flags, output := cmd.Flags(), addJSONFlag(cmd)
	flags.StringVar(&f.level, "level", "quick", "quick, or full to add large shapes and rocBLAS's test matrices")
	flags.StringSliceVarP(&f.functions, "function", "f", nil, "only these routines, such as dot,nrm2_batched_ex")
	flags.StringSliceVarP(&f.types, "precision", "r", nil, "only these types, such as f32,f64_c,h")
	flags.StringVar(&f.name, "case", "", "run the one case of this `name`, as a failure prints it")
	for _, other := range []string{"level", "function", "precision"} {
		cmd.MarkFlagsMutuallyExclusive("case", other)
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if flags.Changed("case") {
			f.level = ""
		}
		plan, err := f.plan(flags.Changed("case"))
		if err != nil {
			return err
		}
		return a.withPrivateHandles(min(runtime.GOMAXPROCS(0), plan.Len(), mostDevices), func(handles ...*core.Handle) error {
			printDevice(output.text(cmd), handles[0].Device())
			bar := newProgress(cmd.ErrOrStderr(), plan.Len())
			report, err := plan.Run(cmd.Context(), func() { _ = bar.Add(1) }, handles...)
			_ = bar.Clear()
			if err != nil {
				return err
			}
			report.Print(output.text(cmd))
			platform := runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
			return errors.Join(report.Err(), output.write(cmd, checkReport{version(), platform, f.level, report}, report.Err()))
		})
	}
	return cmd
}

// mostDevices bounds how often the check opens the device, to build pipelines side by side.
const mostDevices = 3

func (a *app) withPrivateHandles(count int, use func(...*core.Handle) error) (err error) {
	config := a.config
	config.Private = cmp.Or(config.Private, &core.PrivateDevice{})
	var handles []*core.Handle
	defer func() {
		for _, h := range handles {
			err = errors.Join(err, h.Close())
		}
	}()
	for range max(count, 1) {
		h, err := core.New(config)
		if err != nil {
			return err
		}
		handles = append(handles, h)
	}
	return use(handles...)
}

func (f *checkFlags) plan(oneCase bool) (suite.Plan, error) {
	if oneCase {
		c, err := suite.Parse(f.name)
		return suite.Plan{Cases: []suite.Case{c}}, err
	}
	list := map[string]func() []suite.Case{"quick": suite.Quick, "full": suite.Full}[f.level]
	if list == nil {
		return suite.Plan{}, fmt.Errorf("unknown level %q: want quick or full", f.level)
	}
	filter, err := suite.NewFilter(f.functions, f.types)
	if err != nil {
		return suite.Plan{}, err
	}
	return filter.Plan(list()), nil
}

// newProgress returns a bar that shows only on a terminal.
func newProgress(out io.Writer, steps int) *progressbar.ProgressBar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		out = io.Discard
	}
	return progressbar.NewOptions(steps,
		progressbar.OptionSetWriter(out), progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
}
