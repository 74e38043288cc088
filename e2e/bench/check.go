package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/muster-dev/muster/e2e/internal/usage"
	"github.com/muster-dev/muster/e2e/tools"
)

const checkedWorkloads = 10_000

// The table of this file.
const (
	checkTable   = "Checking typical JobSets offline, 100 to a file"
	rateRow      = "workloads a second"
	checkCPURow  = "CPU for each, µs"
	checkPeakRow = "peak resident memory, MiB"
	kubeconform  = "kubeconform"
	gator        = "gator"
)

// A checker is a command line that lacks only the folder to check.
type checker struct {
	name, path string
	args       []string
}

func measureCheck(ctx context.Context, b *bench) error {
	dir, err := os.MkdirTemp("", "muster-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	files, err := writeCorpus(ctx, dir, b.scaled(checkedWorkloads))
	if err != nil {
		return err
	}
	checkers, err := b.checkers(ctx, files)
	if err != nil {
		return err
	}
	for _, c := range checkers {
		if _, err := c.run(ctx, files.broken); !errors.As(err, new(*exec.ExitError)) {
			return errors.Join(fmt.Errorf("%s did not refuse the broken sample", c.name), err)
		}
	}
	if err := interleave(min(b.rounds, 3), checkers, func(c checker) error {
		share := factor(10)
		if c.name == gator { // It would take minutes over all of them.
			share = 1
		}
		count := float64(b.scaled(checkedWorkloads) * int(share) / 10)
		used, err := c.run(ctx, files.workloads[share])
		b.figures.add(checkTable, "workloads read", c.name, count)
		b.figures.add(checkTable, rateRow, c.name, count/used.elapsed.Seconds())
		b.figures.add(checkTable, checkCPURow, c.name, microseconds(used.cpu)/count)
		b.figures.add(checkTable, checkPeakRow, c.name, used.peak)
		return err
	}); err != nil {
		return err
	}
	return interleave(min(b.rounds, 3), factors, func(f factor) error {
		used, err := checkers[0].run(ctx, files.workloads[f])
		b.addScaled(documentsRow, f, cost{cpu: used.cpu, bytes: used.peak * usage.MiB}, 1)
		return err
	})
}

// checkers returns Muster, and then the chosen peers.
func (b *bench) checkers(ctx context.Context, files corpus) ([]checker, error) {
	path, err := tools.Muster(ctx, os.Stderr)
	if err != nil {
		return nil, err
	}
	rules, err := inCheckout(filepath.Join(gatekeeperDir, "rules.yaml"))
	if err != nil {
		return nil, err
	}
	checkers := []checker{{muster, path, []string{"check", "--policy", files.policies}}}
	for _, peer := range []struct {
		tool tools.Tool
		args []string
	}{
		// With a location of our own, kubeconform downloads no schema.
		{
			tools.Pinned(kubeconform, "e2e/bench/peers/kubeconform", "github.com/yannh/kubeconform/cmd/kubeconform"),
			[]string{"-strict", fmt.Sprint("-n=", max(4, runtime.NumCPU())), "-schema-location", files.schema},
		},
		{tools.Pinned(gator, gatekeeperDir, gatekeeperModule+"/cmd/gator"), []string{"test", "--filename", rules, "--filename"}},
	} {
		if !b.sides.MatchString(peer.tool.Name) {
			continue
		}
		if path, err = peer.tool.Path(ctx, os.Stderr); err != nil {
			return nil, err
		}
		checkers = append(checkers, checker{peer.tool.Name, path, peer.args})
	}
	return checkers, nil
}

// An execution is what a finished command used. The peak is in MiB.
type execution struct {
	elapsed, cpu time.Duration
	peak         float64
}

// run samples the peak as it goes, since what wait4 reports starts from the parent's.
func (c checker) run(ctx context.Context, dir string) (used execution, err error) {
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, c.path, slices.Concat(c.args, []string{dir})...)
	cmd.Stdout, cmd.Stderr = &output, &output
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return used, err
	}
	ended := make(chan error)
	go func() { ended <- cmd.Wait() }()
	for samples := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-samples:
			memory, _ := usage.Process(cmd.Process.Pid).Memory() // It fails once the process has ended.
			used.peak = max(used.peak, memory.Peak)
		case err := <-ended:
			if err != nil {
				return used, fmt.Errorf("%s: %w: %.2000s", c.name, err, &output)
			}
			used.elapsed, used.cpu = time.Since(start), cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()
			return used, nil
		}
	}
}
