package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// Root returns the top folder of the checkout that the working directory is in.
var Root = sync.OnceValues(func() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for !exists(filepath.Join(dir, "e2e", "tools", "tools.go")) {
		if dir == filepath.Dir(dir) {
			return "", errors.New("the working directory is not inside a checkout of Muster")
		}
		dir = filepath.Dir(dir)
	}
	return dir, nil
})

func (t Tool) moduleDir() (string, error) {
	root, err := Root()
	return filepath.Join(root, "e2e", "tools", t.pins), err
}

type downloadedModule struct{ Version, Dir string }

func (t Tool) download(ctx context.Context, module string) (downloaded downloadedModule, err error) {
	out, err := t.goOutput(ctx, "mod", "download", "-json", module)
	if err == nil {
		err = json.Unmarshal(out, &downloaded)
	}
	return downloaded, err
}

// pinnedVersion reads go.mod alone, so it downloads nothing.
func (t Tool) pinnedVersion(ctx context.Context, module string) (string, error) {
	out, err := t.goOutput(ctx, "mod", "edit", "-json")
	if err != nil {
		return "", err
	}
	var file struct {
		Require []struct{ Path, Version string }
	}
	if err := json.Unmarshal(out, &file); err != nil {
		return "", err
	}
	for _, required := range file.Require {
		if required.Path == module {
			return required.Version, nil
		}
	}
	return "", fmt.Errorf("e2e/tools/%s/go.mod does not require %s", t.pins, module)
}

func (t Tool) goOutput(ctx context.Context, args ...string) ([]byte, error) {
	dir, err := t.moduleDir()
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := goCommand(ctx, dir, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return out, nil
}

// goBuild passes linker flags only. A compiler flag would stop the programs from sharing compiled
// packages with each other and with the tests.
func goBuild(ctx context.Context, dir, main, target string, linkerFlags []string, steps io.Writer) error {
	ldflags := strings.Join(append([]string{"-s", "-w"}, linkerFlags...), " ")
	var stderr bytes.Buffer
	cmd := goCommand(ctx, dir, "build", "-v", "-ldflags", ldflags, "-o", target, main)
	cmd.Stderr = io.MultiWriter(&stderr, steps)
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%w\n%s", err, withoutSteps(stderr.String()))
	}
	return nil
}

// withoutSteps drops the lines of "go build -v" that only name a package or a download.
func withoutSteps(output string) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		if strings.Contains(line, " ") && !strings.HasPrefix(line, "go: downloading ") {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

func goCommand(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	return cmd
}
