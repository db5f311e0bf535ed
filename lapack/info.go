package lapack

import (
	"fmt"
	"strings"

	"github.com/vkblas/vkblas/blas"
)

// Info is where a routine puts one info for each problem: 0, or what failed. With a []int32 or an *int32 the call waits.
type Info interface {
	blas.Slice[int32] | []int32 | *int32
}

// Failure is the error of a call in which some problems failed. All the others were solved.
type Failure struct {
	// Members are the problems that failed, counted from 0, and Infos are theirs.
	Members, Infos []int

	operation, reason string
	count             int
}

func (f *Failure) Error() string {
	const mostShown = 5
	var shown []string
	for i, member := range f.Members[:min(len(f.Members), mostShown)] {
		shown = append(shown, fmt.Sprintf("member %d (info %d)", member, f.Infos[i]))
	}
	if len(f.Members) > mostShown {
		shown = append(shown, "...")
	}
	return fmt.Sprintf("lapack: %s: %d of %d %s: %s", f.operation, len(f.Members), f.count, f.reason, strings.Join(shown, ", "))
}

// Check waits for an info on the device, and returns a [*Failure] if any is not 0.
func Check(info blas.Slice[int32]) error {
	infos := make([]int32, info.Len())
	if err := info.Download(infos); err != nil {
		return err
	}
	return failures("check", "failed", infos)
}

func failures(operation, reason string, infos []int32) error {
	f := &Failure{operation: operation, reason: reason, count: len(infos)}
	for member, info := range infos {
		if info != 0 {
			f.Members, f.Infos = append(f.Members, member), append(f.Infos, int(info))
		}
	}
	if f.Members == nil {
		return nil
	}
	return f
}
