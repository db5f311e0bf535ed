package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/check"
	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/sweep"
)

const defaultReport = "vkblas-report.md"

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "report", Short: "Validate and time the device, and write a page for a bug report", Args: cobra.NoArgs}
	page := addOutput(cmd, "markdown", "write the page, in place of "+defaultReport+",")
	f := checkFlags{level: "quick"}
	f.addFilters(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := os.Lstat(defaultReport); page.path == "" && err == nil {
			return fmt.Errorf("%s is here already: move it, or name a file with --markdown", defaultReport)
		}
		page.path = cmp.Or(page.path, defaultReport)
		plan, err := f.plan(false)
		if err = cmp.Or(err, prepare("", page)); err != nil {
			return err
		}
		report, verdict := a.check(cmd, plan, page.text(cmd))
		if report == nil {
			return verdict
		}
		fmt.Fprintf(page.text(cmd), "%v. Timing comes next.\n", report.Counts)
		speeds, err := a.headlineSpeeds(cmd)
		err = errors.Join(verdict, err)
		if saveErr := page.save(cmd, err, func(w io.Writer) error { return writePage(w, report, speeds) }); saveErr != nil {
			return errors.Join(err, saveErr)
		}
		fmt.Fprintln(page.text(cmd), "Wrote", page.path)
		return err
	}
	return cmd
}

// headlineSpeeds is the sweep's table, as far as it got. It has a process of its own, so that a crash does not lose the page.
func (a *app) headlineSpeeds(cmd *cobra.Command) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	timing := exec.CommandContext(cmd.Context(), self, "sweep", "--set="+sweep.HeadlineSet, "--device="+a.config.Device)
	timing.Stderr = cmd.ErrOrStderr()
	table, err := timing.Output()
	switch {
	case err == nil:
		return string(table), nil
	case timing.ProcessState.ExitCode() == exitWrong:
		return string(table), fmt.Errorf("%w in a call that was timed", harness.ErrWrong)
	default:
		return string(table) + "The timing did not end well.\n", fmt.Errorf("the timing: %w", err)
	}
}

// writePage holds only what describes the device and its results, so no name of a user or a file.
func writePage(w io.Writer, report *check.Report, speeds string) error {
	var page, features, results bytes.Buffer
	printFeatures(&features, report.Device)
	report.PrintFaults(&results)
	fmt.Fprintf(&page, "# vkblas %s, built with %s\n", version(), platform())
	for _, section := range [][2]string{{"Device", features.String()}, {"Validation", results.String()}, {"Speed", speeds}} {
		fmt.Fprintf(&page, "\n## %s\n\n", section[0])
		// Indented, a driver's words cannot be taken for markup.
		for line := range strings.Lines(strings.Trim(section[1], "\n") + "\n") {
			page.WriteString("    " + line)
		}
	}
	_, err := page.WriteTo(w)
	return err
}
