//go:build linux

// Package node tests Muster's image and chart, and real training jobs, on a real kubelet. It is opt-in: "make test-node".
package node

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/internal/realnode"
)

var (
	c    = cluster.New(realnode.Options(cluster.JobSet, cluster.LWS, cluster.MPIOperator, cluster.TrainingOperatorFor("pytorchjob")))
	node *realnode.Node
)

func TestMain(m *testing.M) {
	if os.Getenv("MUSTER_TEST_NODE") == "" {
		fmt.Println(`skipped: these tests run in "make test-node"`)
		return
	}
	utilruntime.Must(flag.Set("test.parallel", "16")) // The tests mostly wait. The command line is parsed later, and wins.
	os.Exit(run(m))
}

func run(m *testing.M) int {
	scratch, err := os.MkdirTemp("", "muster-images-*")
	if err == nil {
		defer os.RemoveAll(scratch)
		err = prepare(scratch)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		return 1
	}
	return c.Run(withNode{m})
}

func prepare(scratch string) (err error) {
	ctx, stop := cluster.InterruptContext()
	defer stop()
	if node, err = realnode.Prepare(ctx, os.Stderr); err != nil {
		return err
	}
	// The training operator gives each worker an init container with this image, for its shell and nslookup.
	node.Images["docker.io/library/alpine:3.10"] = node.Images[realnode.BaseImage]
	return buildReleases(ctx, scratch)
}

// withNode runs the tests between the node's start and its end.
type withNode struct{ tests *testing.M }

func (w withNode) Run() int {
	defer node.Stop()
	if err := node.Start(context.Background(), c); err != nil {
		fmt.Fprintln(os.Stderr, "start the node:", err)
		return 1
	}
	code := w.tests.Run()
	if err := stopLeavesNothing(); err != nil {
		fmt.Fprintln(os.Stderr, "stop the node:", err)
		return 1
	}
	return code
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
