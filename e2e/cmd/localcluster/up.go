package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/filelock"
	"github.com/muster-dev/muster/e2e/internal/playground"
	"github.com/muster-dev/muster/e2e/tools"
)

// A cluster that is left running belongs to a supervisor: this program again, detached from the
// terminal. The supervisor keeps the pid file locked, so a stale pid is never signalled.
const (
	superviseCommand = "supervise"

	stateDir      = ".cluster"
	pidFile       = stateDir + "/pid"
	supervisorLog = stateDir + "/supervisor.log"
	kubeconfig    = stateDir + "/kubeconfig"
	binDir        = stateDir + "/bin"
	logDir        = stateDir + "/logs"
)

const howToUse = `  export KUBECONFIG="$PWD/` + kubeconfig + `" PATH="$PWD/` + binDir + `:$PATH"
  kubectl apply -f examples/jobset.yaml

Muster is enabled in the namespace "default". Logs are in ` + logDir + `. "make down" stops it all.
docs/tutorial.md goes on from here.`

func standardCluster(musterFlags []string) *cluster.Cluster {
	return cluster.New(cluster.Options{
		Components:  append(cluster.Standard(), cluster.KubeRay),
		Backend:     cluster.ChosenBackend(),
		Nodes:       playground.Nodes(playground.Size),
		MusterFlags: musterFlags,
	})
}

func up(ctx context.Context, musterFlags []string) error {
	if _, running := supervisor(); running {
		fmt.Printf("The cluster is already running. \"make down up\" takes in new code or flags.\n\n%s\n", howToUse)
		return nil
	}
	// Building here, and not in the supervisor, shows its progress.
	if err := standardCluster(musterFlags).Build(ctx); err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(stateDir), os.MkdirAll(binDir, 0o750)); err != nil {
		return err
	}
	if err := linkPrograms(ctx); err != nil {
		return err
	}
	fmt.Println("Starting the cluster.")
	if err := startSupervisor(ctx, musterFlags); err != nil {
		return err
	}
	fmt.Printf("The cluster is up.\n\n%s\n", howToUse)
	return nil
}

func linkPrograms(ctx context.Context) error {
	for _, build := range []func(context.Context, io.Writer) (string, error){tools.Kubectl.Path, tools.Helm.Path, tools.Muster} {
		path, err := build(ctx, os.Stderr)
		if err != nil {
			return err
		}
		if err := os.Symlink(path, filepath.Join(binDir, filepath.Base(path))); err != nil {
			return err
		}
	}
	return os.Symlink("muster", filepath.Join(binDir, "kubectl-muster"))
}

// startSupervisor returns when the cluster is ready, which the supervisor says with a line on its
// standard output.
func startSupervisor(ctx context.Context, musterFlags []string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	log, err := os.Create(supervisorLog)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(self, append([]string{superviseCommand}, musterFlags...)...)
	cmd.Stderr, cmd.SysProcAttr = log, &syscall.SysProcAttr{Setsid: true}
	ready, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(syscall.SIGTERM) })()
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		output, _ := os.ReadFile(supervisorLog)
		return fmt.Errorf("the cluster did not start: %w\n%s", cmd.Wait(), output)
	}
	return nil
}

func supervise(ctx context.Context, musterFlags []string) error {
	lock, err := filelock.Try(pidFile)
	if err != nil {
		return err
	}
	defer lock.Close()
	if _, err := fmt.Fprint(lock, os.Getpid()); err != nil {
		return err
	}
	c := standardCluster(musterFlags)
	if err := c.Start(ctx); err != nil {
		return err
	}
	defer c.Stop()
	if err := errors.Join(c.EnableNamespace(ctx, corev1.NamespaceDefault), os.Symlink(c.Kubeconfig, kubeconfig), os.Symlink(c.LogDir(), logDir)); err != nil {
		return err
	}
	fmt.Println("ready")
	<-ctx.Done()
	return nil
}

// supervisor returns the process id of the running supervisor.
func supervisor() (pid int, running bool) {
	lock, err := filelock.Try(pidFile)
	if err == nil {
		_ = lock.Close()
	}
	if !errors.Is(err, filelock.ErrHeld) {
		return 0, false
	}
	content, _ := os.ReadFile(pidFile)
	pid, err = strconv.Atoi(string(content))
	return pid, err == nil
}

func down(ctx context.Context) error {
	pid, running := supervisor()
	if !running {
		fmt.Println("No cluster is running.")
		return os.RemoveAll(stateDir)
	}
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
		return fmt.Errorf("stop process %d: %w", pid, err)
	}
	lock, err := filelock.Wait(ctx, pidFile)
	if err != nil {
		return err
	}
	defer lock.Close()
	fmt.Println("The cluster is down.")
	return os.RemoveAll(stateDir)
}
