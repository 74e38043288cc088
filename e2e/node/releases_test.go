//go:build linux

package node

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/google/go-containerregistry/pkg/v1/tarball"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/e2e/tools"
)

const (
	// lastReleaseCommit is the commit from which users upgrade.
	lastReleaseCommit = "69e47f3"
	home              = "muster-system"
)

// release is a chart, and the image that was built beside it.
type release struct {
	chart string
	// imageID is the digest of the image's configuration, by which a container's status names it.
	imageID string
}

var current, last release

func buildReleases(ctx context.Context, scratch string) error {
	root, err := tools.Root()
	if err != nil {
		return err
	}
	if current, err = buildRelease(ctx, root, filepath.Join(scratch, "current")); err != nil {
		return err
	}
	archive, source := filepath.Join(scratch, "source.tar"), filepath.Join(scratch, "source")
	if err := execute(ctx, root, "git", "archive", "--prefix=source/", "--output="+archive, lastReleaseCommit); err != nil {
		return fmt.Errorf("read the last release, which needs a clone with its history: %w", err)
	}
	if err := execute(ctx, scratch, "tar", "--extract", "--file="+archive); err != nil {
		return err
	}
	last, err = buildRelease(ctx, source, filepath.Join(scratch, "last"))
	return err
}

// buildRelease does what "make image" does, for this machine's architecture, and hands the image to the node.
func buildRelease(ctx context.Context, source, dir string) (release, error) {
	r := release{chart: filepath.Join(source, "deploy", "chart")}
	fmt.Fprintln(os.Stderr, "Building the image of the", filepath.Base(dir), "release")
	if err := execute(ctx, source, "go", "run", "./deploy/image", "-dir", dir, "-arch", runtime.GOARCH); err != nil {
		return r, err
	}
	open := func() (io.ReadCloser, error) { return os.Open(filepath.Join(dir, "muster-"+runtime.GOARCH+".tar")) }
	manifest, err := tarball.LoadManifest(open)
	if err != nil {
		return r, err
	}
	name := manifest[0].RepoTags[0]
	if node.Images[name] != nil {
		return r, fmt.Errorf("both releases call their image %s, so an upgrade would keep the old one; raise the chart's appVersion", name)
	}
	if node.Images[name], err = tarball.Image(open, nil); err != nil {
		return r, err
	}
	id, err := node.Images[name].ConfigName()
	r.imageID = id.String()
	return r, err
}

func execute(ctx context.Context, dir, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, out)
	}
	return nil
}

// install installs the release, or upgrades to it, in a namespace that enforces the restricted Pod Security level.
func (r release) install(t *testing.T) {
	t.Helper()
	c.Apply(t, "", `{apiVersion: v1, kind: Namespace, metadata: {name: `+home+`, labels: {pod-security.kubernetes.io/enforce: restricted}}}`).Must(t)
	c.Helm("upgrade", "--install", "muster", r.chart, "--namespace", home, "--reset-values", "--wait").Must(t)
}

// replicas waits until the release's two are all that is left, and fails the test if one has ever been restarted.
func (r release) replicas(t *testing.T) (pods []corev1.Pod) {
	t.Helper()
	cluster.WaitFor(t, "two replicas run "+r.imageID, func(ctx context.Context) error {
		var list corev1.PodList
		if err := c.Client.List(ctx, &list, client.InNamespace(home)); err != nil {
			return err
		}
		pods = list.Items
		for _, pod := range pods {
			if len(pods) != 2 || !cluster.IsReady(pod) || pod.Status.ContainerStatuses[0].ImageID != r.imageID {
				return fmt.Errorf("of %d pods, %s has %+v", len(pods), pod.Name, pod.Status.ContainerStatuses)
			}
		}
		if len(pods) == 0 {
			return errors.New("there is no pod")
		}
		return nil
	})
	for _, pod := range pods {
		if status := pod.Status.ContainerStatuses[0]; status.RestartCount > 0 {
			t.Errorf("%s was restarted after %+v", pod.Name, status.LastTerminationState.Terminated)
		}
	}
	return pods
}

var installation sync.Once

// inParallel lets a test go on once those that change the release have ended, and the current one is installed.
func inParallel(t *testing.T) {
	t.Helper()
	t.Parallel()
	installation.Do(func() { current.install(t) })
}
