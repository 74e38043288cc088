// Package gobuild compiles the muster binary for a release.
package gobuild

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
)

// Muster returns a static binary for a platform. It runs in the top folder of a checkout.
func Muster(goos, arch string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "muster-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	log.Printf("compiling for %s/%s; the first time takes minutes", goos, arch)
	output := filepath.Join(dir, "muster")
	// -buildvcs=auto overrides GOFLAGS, so that "muster version" names the commit.
	build := exec.Command("go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", output, "./cmd/muster")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+goos, "GOARCH="+arch)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	return os.ReadFile(output)
}
