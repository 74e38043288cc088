//go:build linux

package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
)

// admits says why a dry run of a Job did not come back from Muster, if it did not.
func admits(ctx context.Context, namespace string) error {
	objects, err := cluster.ParseManifest(runnable("Job").Name("probe").JSON())
	if err != nil {
		return err
	}
	probe := objects[0]
	probe.SetNamespace(namespace)
	if err := c.Client.Create(ctx, probe, client.DryRunAll); err != nil {
		return err
	}
	if probe.GetLabels()[api.LabelManaged] == "" {
		return errBypassed
	}
	return nil
}

var errBypassed = errors.New("a Job came back without Muster's label")

// startHeldJob starts torchrun on a Job, whose ranks meet and then wait for a file before they add up.
func startHeldJob(t *testing.T) (*job, []corev1.Pod) {
	t.Helper()
	j := start(t, c.Namespace(t), torchrun("Job").Template(command("torchrun", "--no-python", "./held.sh")))
	j.await(t, "both ranks are held", func([]corev1.Pod) bool { return strings.Count(j.output(), "is held") == 2 })
	return j, c.WaitForReadyPods(t, j.GetNamespace(), 2)
}

func letFinish(t *testing.T, j *job, pods []corev1.Pod) {
	t.Helper()
	for _, pod := range pods {
		c.Kubectl("exec", "--namespace", pod.Namespace, pod.Name, "--", "touch", "/tmp/go-on").Must(t)
	}
	j.expectResults(t, allReduced(2), 2)
}

func TestUpgradeAndRemovalLeaveRunningJobsAlone(t *testing.T) {
	last.install(t)
	last.replicas(t)
	older, olderPods := startHeldJob(t)
	namespace := older.GetNamespace()

	requests, failures := whileAdmitting(t, namespace, func() {
		current.install(t)
		current.replicas(t)
	})
	t.Logf("%d requests during the upgrade", requests)
	if len(failures) > 0 {
		t.Errorf("%d of them failed: %v", len(failures), errors.Join(failures...))
	}
	letFinish(t, older, olderPods)

	newer, newerPods := startHeldJob(t)
	c.Helm("uninstall", "muster", "--namespace", home, "--wait").Must(t)
	cluster.WaitFor(t, "Muster's pods are gone, and Jobs pass it by", func(ctx context.Context) error {
		var pods corev1.PodList
		if err := c.Client.List(ctx, &pods, client.InNamespace(home)); err != nil || len(pods.Items) > 0 {
			return errors.Join(err, fmt.Errorf("%d pods are left", len(pods.Items)))
		}
		if err := admits(ctx, namespace); !errors.Is(err, errBypassed) {
			return errors.Join(err, errors.New("the API server still calls Muster"))
		}
		return nil
	})
	letFinish(t, newer, newerPods)
}

// whileAdmitting sends one dry run after another for as long as change takes.
func whileAdmitting(t *testing.T, namespace string, change func()) (requests int, failures []error) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var sender sync.WaitGroup
	sender.Go(func() {
		wait.UntilWithContext(ctx, func(context.Context) {
			requests++
			if err := admits(t.Context(), namespace); err != nil {
				failures = append(failures, err)
			}
		}, 100*time.Millisecond)
	})
	change()
	stop()
	sender.Wait()
	return requests, failures
}

func TestChartRunsWithItsOwnRightsAlone(t *testing.T) {
	inParallel(t)
	namespace := c.Namespace(t)
	if refusal := c.Create(t, namespace, runnable("Job").Limit("memory", "512m").String()).Err; refusal == nil || !strings.Contains(refusal.Error(), "[memory-limit]") {
		t.Errorf("want Muster to refuse half a byte of memory, got %v", refusal)
	}
	// The name resolves only if the reconciler has made its Service.
	j := start(t, namespace, runnable("Job").Set("spec.completionMode", `"Indexed"`).Template(script(`until getent hosts "$MUSTER_LEADER_ADDRESS"; do sleep 1; done`)))
	if j.await(t, "the Job has ended", j.ended); !j.succeeded() {
		t.Errorf("the Job failed:\n%s", j.output())
	}
	for _, pod := range current.replicas(t) {
		expectCleanLog(t, pod)
	}
	expectConfined(t)
}

func expectCleanLog(t *testing.T, pod corev1.Pod) {
	t.Helper()
	log := c.Kubectl("logs", "--namespace", home, pod.Name).Must(t)
	if log == "" || strings.Contains(log, "is forbidden") || strings.Contains(log, "read-only file system") {
		t.Errorf("%s lacks a right, or has no log:\n%s", pod.Name, log)
	}
}

// expectConfined asks the kernel, and not the pods' specs.
func expectConfined(t *testing.T) {
	t.Helper()
	processes, err := descendants(node.Process.PID())
	check(t, err)
	replicas := slices.DeleteFunc(processes, func(p procfs.ProcStat) bool { return p.Comm != "muster" })
	if len(replicas) != 2 {
		t.Fatalf("%d processes are called muster", len(replicas))
	}
	for _, replica := range replicas {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", replica.PID))
		check(t, err)
		for _, line := range []string{"CapBnd:\t0000000000000000\n", "NoNewPrivs:\t1\n", "Seccomp:\t2\n"} {
			if !strings.Contains(string(status), line) {
				t.Errorf("%q is not in:\n%s", line, status)
			}
		}
		mounts, err := procfs.GetProcMounts(replica.PID)
		check(t, err)
		if _, readOnly := mounts[0].Options["ro"]; mounts[0].MountPoint != "/" || !readOnly {
			t.Errorf("%s is mounted with %v", mounts[0].MountPoint, mounts[0].Options)
		}
	}
}
