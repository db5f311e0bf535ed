package core

import (
	"fmt"
	"io"
)

type logger struct{}

func newLogger(*Config) (*logger, error) { return nil, nil }

func envAtomicsAllowed() (bool, error) { return true, nil }

func (*logger) call(*Handle, *Call) {}

func (*logger) close() error { return nil }

// Trace logs a call that is not a routine.
func (*Handle) Trace(string, ...any) {}

// writeLine writes a whole line at once.
func writeLine(w io.Writer, line string) { _, _ = fmt.Fprintln(w, line) }
