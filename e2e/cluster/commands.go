package cluster

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/muster-dev/muster/e2e/tools"
)

// Command is a command line that runs against the cluster as its administrator, in the caller's
// working directory. A later --kubeconfig or --as changes who runs it.
type Command struct {
	cluster *Cluster
	program func(context.Context) (string, error)
	args    []string
	input   string
}

// Result is what a command printed, and its exit code.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

func (r Result) String() string {
	return fmt.Sprintf("exit code %d\n%s%s", r.ExitCode, r.Stdout, r.Stderr)
}

// Kubectl returns a kubectl command.
func (c *Cluster) Kubectl(args ...string) Command { return c.toolCommand(tools.Kubectl, args) }

// Helm returns a helm command.
func (c *Cluster) Helm(args ...string) Command { return c.toolCommand(tools.Helm, args) }

// CLI returns a command of the muster binary.
func (c *Cluster) CLI(args ...string) Command {
	return Command{cluster: c, args: args, program: c.buildMuster}
}

// MusterBinary returns the path of the binary, built from the checkout.
func (c *Cluster) MusterBinary(t testing.TB) string {
	t.Helper()
	path, err := c.buildMuster(contextOf(t))
	must(t, err)
	return path
}

func (c *Cluster) toolCommand(tool tools.Tool, args []string) Command {
	return Command{cluster: c, args: args, program: func(ctx context.Context) (string, error) { return tool.Path(ctx, c.options.Progress) }}
}

// WithInput gives the command a standard input.
func (c Command) WithInput(input string) Command {
	c.input = input
	return c
}

// Run runs the command, whatever its exit code.
func (c Command) Run(t testing.TB) Result {
	t.Helper()
	result, err := c.Exec(contextOf(t))
	must(t, err)
	return result
}

// Must fails the test unless the command succeeds, and returns its standard output.
func (c Command) Must(t testing.TB) string {
	t.Helper()
	result := c.Run(t)
	if result.ExitCode != 0 {
		t.Fatalf("%s: %s", strings.Join(c.args, " "), result)
	}
	return result.Stdout
}

// Exec is [Command.Run] for a caller that is not a test. An error means that it could not run.
func (c Command) Exec(ctx context.Context) (Result, error) {
	path, err := c.program(ctx)
	if err != nil {
		return Result{}, err
	}
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, path, c.args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.input), &stdout, &stderr
	// A home of its own keeps the user's settings out, and the commands' caches in.
	cmd.Env = append(cmd.Environ(), "KUBECONFIG="+c.cluster.Kubeconfig, "HOME="+c.cluster.dir.root, "GOGC=400")
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		return Result{}, err
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}, ctx.Err()
}
