// Muster checks, completes and gang-schedules the batch and training workloads of Kubernetes.
// Installed as kubectl-muster, it is also a kubectl plugin.
package main

import (
	"context"
	"os"
	"runtime"

	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/muster-dev/muster/internal/cli"
)

func main() {
	// Sampling allocations takes a fiftieth of the CPU. Only "serve --pprof-address" has a use for them.
	runtime.MemProfileRate = 0
	os.Exit(cli.Run(context.Background(), os.Args, genericiooptions.IOStreams{In: os.Stdin, Out: os.Stdout, ErrOut: os.Stderr}))
}
