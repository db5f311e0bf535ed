package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/harness"
	"github.com/vkblas/vkblas/internal/sweep"
)

const defaultReport = "vkblas-report.md"

func (a *app) reportCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "report", Short: "Validate and time the device, and write a page for a bug report", Args: cobra.NoArgs}
	file := addOutput(cmd, "markdown", "write the page, in place of "+defaultReport+",")
	f := checkFlags{level: "quick"}
	f.addFilters(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := os.Lstat(defaultReport); file.path == "" && err == nil {
			return fmt.Errorf("%s is here already: move it, or name a file with --markdown", defaultReport)
		}
		file.path = cmp.Or(file.path, defaultReport)
		plan, err := f.plan(false)
		if err = cmp.Or(err, prepare("", file)); err != nil {
			return err
		}
		page, text := newOwnersPage(), file.text(cmd)
		devices, _ := a.printedBy(cmd, io.Discard, "devices") // the check meets the same fault, and names it
		page.add("Device", devices)
		report, err := a.check(cmd, plan, text)
		if report != nil {
			var faults strings.Builder
			report.PrintFaults(&faults)
			page.add("Validation", f.narrowing()+faults.String())
		}
		if report != nil && cmd.Context().Err() == nil {
			fmt.Fprintf(text, "%v. Timing comes next.\n", report.Counts)
			speeds, timingErr := a.printedBy(cmd, cmd.ErrOrStderr(), "sweep", "--set="+sweep.HeadlineSet)
			page.add("Speed", speeds)
			err = errors.Join(err, timingErr)
		}
		page.addOutcome(err, cmd.Context().Err() != nil)
		if saveErr := file.save(cmd, err, page.writeTo); saveErr != nil {
			return errors.Join(err, saveErr, page.writeTo(text))
		}
		fmt.Fprintln(text, "Wrote", file.path)
		return err
	}
	return cmd
}

// narrowing is a line that names the filters, if there are any.
func (f *checkFlags) narrowing() string {
	if names := slices.Concat(f.functions, f.types); names != nil {
		return "Only " + strings.Join(names, ", ") + ":\n"
	}
	return ""
}

// printedBy is a command's output, as far as it got. It has a process of its own, so that a crash does not lose the page.
func (a *app) printedBy(cmd *cobra.Command, stderr io.Writer, args ...string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	child := exec.CommandContext(cmd.Context(), self, append(args, "--device="+a.config.Device)...)
	child.Stderr = stderr
	printed, err := child.Output()
	if child.ProcessState.ExitCode() == exitWrong {
		err = harness.ErrWrong
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", args[0], err)
	}
	return string(printed), err
}

// ownersPage holds only what describes the device and its results, so no name of a user or a file.
type ownersPage struct{ text bytes.Buffer }

func newOwnersPage() *ownersPage {
	var page ownersPage
	fmt.Fprintf(&page.text, "# vkblas %s, built with %s\n", version(), platform())
	return &page
}

// absolutePath ends at a colon, since a path may have spaces.
var absolutePath = regexp.MustCompile(`(?m)(^|[\s"'(=])(/|[A-Za-z]:\\)[^:\n]*`)

func (p *ownersPage) add(title, text string) {
	if text == "" {
		return
	}
	fmt.Fprintf(&p.text, "\n## %s\n\n", title)
	// Indented, a driver's words cannot be taken for markup.
	for line := range strings.Lines(strings.Trim(text, "\n") + "\n") {
		p.text.WriteString("    " + absolutePath.ReplaceAllString(line, "$1(a file)"))
	}
}

func (p *ownersPage) addOutcome(err error, interrupted bool) {
	switch {
	case interrupted:
		p.add("Outcome", "Interrupted.")
	case err != nil:
		p.add("Outcome", "FAILED: "+err.Error())
	default:
		p.add("Outcome", "Passed.")
	}
}

func (p *ownersPage) writeTo(w io.Writer) error {
	_, err := w.Write(p.text.Bytes())
	return err
}
