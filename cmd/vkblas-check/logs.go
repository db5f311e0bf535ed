package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

// spareLogFiles turns logging off where it would go to a file. Such variables are left over from
// a run of the user's program, and a handle would empty the log that the user means to replay.
func spareLogFiles(stderr io.Writer) error {
	for _, pair := range os.Environ() {
		name, path, _ := strings.Cut(pair, "=")
		if strings.HasPrefix(name, "ROCBLAS_LOG_") && path != "" && os.Getenv("ROCBLAS_LAYER") != "" {
			fmt.Fprintf(stderr, "vkblas-check: ROCBLAS_LAYER is ignored, to leave the log in %s as it is\n", name)
			return os.Unsetenv("ROCBLAS_LAYER")
		}
	}
	return nil
}
