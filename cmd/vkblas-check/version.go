package main

import (
	"runtime/debug"
	"strings"
)

// release is the newest version in CHANGELOG.md, and that of vkblas.pc.
const release = "0.1.0"

// version adds the commit where Go knows it, which takes a git checkout or the module proxy.
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(build.Main.Version, "v") && build.Main.Version != "v"+release {
		return release + " (" + build.Main.Version + ")"
	}
	return release
}
