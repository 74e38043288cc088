// Package version names the build that is running.
package version

import "runtime/debug"

// String returns the module version that the Go toolchain stamped into the binary: a tag, or a
// pseudo-version that ends in the commit. It is "devel" for a build made outside version control.
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok || info.Main.Version == "" || info.Main.Version == "(devel)" {
		return "devel"
	}
	return info.Main.Version
}
