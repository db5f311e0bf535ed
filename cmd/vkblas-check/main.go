// Command vkblas-check validates and times vkblas on this machine's devices. See docs/cli.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vkblas/vkblas/internal/engine"
	"github.com/vkblas/vkblas/internal/harness"
)

// The exit codes. A command's error that wraps harness.ErrWrong gives exitWrong, and any other exitCannotRun.
const (
	exitPassed = iota
	exitWrong
	exitCannotRun
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, &app{}, os.Args[1:], os.Stdout, os.Stderr))
}

// app holds what every command shares.
type app struct {
	// config has the --device flag. Copy it to add options.
	config engine.Config
}

// withHandle opens the chosen device for the length of use. Its waits end on Ctrl-C.
func (a *app) withHandle(cmd *cobra.Command, use func(*engine.Handle) error) error {
	h, err := engine.New(a.config)
	if err != nil {
		return err
	}
	return errors.Join(use(h.WithContext(cmd.Context())), h.Close())
}

func (a *app) rootCommand() *cobra.Command {
	root := a.checkCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.CompletionOptions.DisableDefaultCmd = true
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return spareLogFiles(cmd.ErrOrStderr()) }
	root.PersistentFlags().StringVar(&a.config.Device, "device", "",
		"index or part of the name of a device (default: VKBLAS_DEVICE, else the best)")
	root.AddCommand(a.devicesCommand(), a.reportCommand(), a.stressCommand(), a.benchCommand(), a.sweepCommand(), a.tuneCommand())
	return root
}

func run(ctx context.Context, a *app, args []string, stdout, stderr io.Writer) (exitCode int) {
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return exitPassed
	case errors.Is(err, harness.ErrWrong):
		exitCode = exitWrong
	case ctx.Err() != nil:
		exitCode, err = exitCannotRun, errors.New("interrupted")
	default:
		exitCode = exitCannotRun
	}
	fmt.Fprintln(stderr, "vkblas-check:", err)
	return exitCode
}
