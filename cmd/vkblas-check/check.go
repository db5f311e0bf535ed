package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vkblas/vkblas/internal/check"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/vk"
)

type checkFlags struct {
	level, name      string
	functions, types []string
	worker           bool
}

// checkReport is what a bug ticket needs.
type checkReport struct {
	Version  string `json:"version"`
	Platform string `json:"platform"`
	// Level is empty where one case was run.
	Level string `json:"level,omitempty"`
	*check.Report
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
	flags.StringVar(&f.level, "level", "quick", "quick, or full to add the edges of each kernel, large shapes and rocBLAS's test matrices")
	f.addFilters(cmd)
	flags.StringVar(&f.name, "case", "", "run the one case of this `name`, as a failure prints it")
	flags.BoolVar(&f.worker, "worker", false, "run the cases, and tell the process that started this one")
	flags.Lookup("worker").Hidden = true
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
		if f.worker {
			return a.serveCheck(cmd, plan)
		}
		report, err := a.check(cmd, plan, output.text(cmd))
		if report == nil {
			return err
		}
		report.Print(output.text(cmd))
		return errors.Join(err, output.write(cmd, checkReport{version(), platform(), f.level, report}, err))
	}
	return cmd
}

func platform() string { return runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH }

// check names the device on text, and shows its progress. There is a report, however it ends, once a device has opened.
func (a *app) check(cmd *cobra.Command, plan check.Plan, text io.Writer) (*check.Report, error) {
	var device *vk.Info
	progress, bar := check.Progress{Plan: plan}, newProgress(cmd.ErrOrStderr(), plan.Len())
	err := a.runCheck(cmd, plan, func(m message) {
		if m.Device != nil {
			device = m.Device
			printDevice(text, *device)
		} else if progress.Note(m.Event); m.Outcome != nil {
			_ = bar.Add(1)
		}
	})
	if _ = bar.Clear(); device == nil {
		return nil, err
	}
	report := progress.Report(*device)
	if verdict := report.Err(); err == nil || errors.Is(verdict, harness.ErrWrong) {
		err = errors.Join(verdict, err)
	}
	return report, err
}

func (f *checkFlags) addFilters(cmd *cobra.Command) {
	cmd.Flags().StringSliceVarP(&f.functions, "function", "f", nil, "only these routines, such as dot,nrm2_batched_ex")
	cmd.Flags().StringSliceVarP(&f.types, "precision", "r", nil, "only these types, such as f32,f64_c,h")
}

func (f *checkFlags) plan(oneCase bool) (check.Plan, error) {
	if oneCase {
		c, err := harness.Parse(f.name)
		return check.Plan{Cases: []harness.Case{c}}, err
	}
	level, known := map[string]check.Level{"quick": check.Quick, "full": check.Full}[f.level]
	if !known {
		return check.Plan{}, fmt.Errorf("unknown level %q: want quick or full", f.level)
	}
	if level == check.Quick && f.functions == nil && f.types == nil {
		return check.Usual(), nil
	}
	filter, err := check.NewFilter(f.functions, f.types)
	if err != nil {
		return check.Plan{}, err
	}
	return filter.Plan(level), nil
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
