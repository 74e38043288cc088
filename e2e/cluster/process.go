package cluster

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"

	"github.com/muster-dev/muster/e2e/tools"
)

// Process is a program that the cluster runs. It ends with the cluster at the latest.
type Process struct {
	name, log string
	cmd       *exec.Cmd
	exited    chan struct{}
	// signalled is set once its end is no surprise.
	signalled atomic.Bool
}

// StartProcess runs a program with a log of the given name, and with no environment but env.
func (c *Cluster) StartProcess(name, path string, args []string, env ...string) (*Process, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.stopped {
		return nil, errStopped
	}
	p := &Process{name: name, log: c.dir.path("logs", name+".log"), exited: make(chan struct{})}
	log, err := os.OpenFile(p.log, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	p.cmd = &exec.Cmd{
		Path: path, Args: append([]string{path}, args...), Dir: c.dir.root,
		Env:    append([]string{"HOME=" + c.dir.root, "TMPDIR=" + c.dir.root}, env...),
		Stdout: log, Stderr: log, SysProcAttr: dieWithParent(),
	}
	started := make(chan error)
	go c.supervise(p, started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start %s: %w", name, err)
	}
	c.processes = append(c.processes, p)
	return p, nil
}

func (c *Cluster) supervise(p *Process, started chan<- error) {
	// To Linux the parent is the thread that started the child, so that thread has to stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(p.exited)
	err := p.cmd.Start()
	if started <- err; err != nil {
		return
	}
	if err := p.cmd.Wait(); err != nil && !p.signalled.Load() {
		fmt.Fprintf(c.options.Progress, "%s died: %v\n%s", p.name, err, lastLines(p.Log(), "", logTail))
	}
}

func (c *Cluster) startTool(ctx context.Context, name string, tool tools.Tool, args []string, env ...string) (*Process, error) {
	path, err := tool.Path(ctx, c.options.Progress)
	if err != nil {
		return nil, err
	}
	// A test machine is short of CPU sooner than of memory.
	return c.StartProcess(name, path, args, append(env, "GOGC=300")...)
}

// PID returns the process id.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Log returns all that processes of this name have printed.
func (p *Process) Log() string {
	content, _ := os.ReadFile(p.log) // The file goes only with the cluster.
	return string(content)
}

// Signal sends a signal and does not wait.
func (p *Process) Signal(signal os.Signal) {
	p.signalled.Store(true)
	_ = p.cmd.Process.Signal(signal) // It fails only if the process has ended.
}

// Exited is closed when the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Wait returns the exit code once the process has ended, or -1 if a signal ended it.
func (p *Process) Wait() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}

// Stop sends SIGTERM, as a kubelet would, and waits for the end.
func (p *Process) Stop() {
	p.Signal(syscall.SIGTERM)
	p.Wait()
}

// Kill ends the process at once.
func (p *Process) Kill() {
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

// await polls like [Poll], and gives up as soon as the process ends.
func (p *Process) await(ctx context.Context, check func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-p.exited:
			cancel(fmt.Errorf("it ended: %s", p.cmd.ProcessState))
		case <-ctx.Done():
		}
	}()
	return Poll(ctx, p.name+" is ready", check)
}
