package capi

import (
	"os"
	"strings"
)

// adoptEnvironment lets Go see the program's changes to our variables. By itself it reads them only at load.
func (l *Library) adoptEnvironment() {
	l.adopting.Lock()
	defer l.adopting.Unlock()
	// Neither call can fail for a name that is from an environment.
	ours, programs := variables(os.Environ()), variables(l.Process.Environ())
	for name := range ours {
		if _, kept := programs[name]; !kept {
			_ = os.Unsetenv(name)
		}
	}
	for name, value := range programs {
		if ours[name] != value {
			_ = os.Setenv(name, value)
		}
	}
}

func variables(environ []string) map[string]string {
	found := map[string]string{}
	for _, pair := range environ {
		if name, value, _ := strings.Cut(pair, "="); strings.HasPrefix(name, "ROCBLAS_") || strings.HasPrefix(name, "VKBLAS_") {
			found[name] = value
		}
	}
	return found
}
