package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/spf13/cobra"
)

// jsonFlag is --json: a file, or "-" for standard output.
type jsonFlag struct{ path string }

// addJSONFlag also makes cmd refuse, before it starts, a file that cannot be written.
func addJSONFlag(cmd *cobra.Command) *jsonFlag {
	f := &jsonFlag{}
	cmd.Flags().StringVar(&f.path, "json", "", "write a report to this `file`, or with - to standard output")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if err := f.probe(); err != nil {
			return fmt.Errorf("--json: %w", err)
		}
		return nil
	}
	return f
}

// probe leaves the file as it finds it, since the run may yet fail.
func (f *jsonFlag) probe() error {
	if f.path == "" || f.path == "-" {
		return nil
	}
	if _, err := os.Lstat(f.path); errors.Is(err, fs.ErrNotExist) {
		defer os.Remove(f.path)
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// text is where the text for people goes: out of the way, if the report takes standard output.
func (f *jsonFlag) text(cmd *cobra.Command) io.Writer {
	if f.path == "-" {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

// write writes the report, if one was asked for.
func (f *jsonFlag) write(cmd *cobra.Command, report any) error {
	if f.path == "" {
		return nil
	}
	encoded, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	encoded = append(encoded, '\n')
	if f.path == "-" {
		_, err = cmd.OutOrStdout().Write(encoded)
		return err
	}
	return os.WriteFile(f.path, encoded, 0o666)
}
