package operations

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
)

// awaitLeader returns the one replica whose gauge says that it leads.
func awaitLeader(t *testing.T) (leader *replica) {
	t.Helper()
	cluster.WaitFor(t, "one replica leads", func(ctx context.Context) error {
		leaders := 0
		for _, r := range node.ready() {
			if metrics, _ := get(ctx, r.metrics, "/metrics"); strings.Contains(metrics, "\nmuster_leader 1\n") {
				leader = r
				leaders++
			}
		}
		if leaders != 1 {
			return fmt.Errorf("%d do", leaders)
		}
		return nil
	})
	return leader
}

// deletePod waits until the replica is out of service, so that the next test does not count on one that is draining.
func deletePod(t *testing.T, r *replica) {
	t.Helper()
	check(t, c.Client.Delete(t.Context(), r.pod))
	cluster.WaitFor(t, "the replica is out of service", func(context.Context) error {
		if slices.Contains(node.ready(), r) {
			return errors.New("it is still ready")
		}
		return nil
	})
}

func lease(t *testing.T) coordinationv1.LeaseSpec {
	t.Helper()
	var lease coordinationv1.Lease
	check(t, c.Client.Get(t.Context(), muster, &lease))
	return lease.Spec
}

// awaitGangs waits until each Job of the namespace has its two pods running and exactly one PodGroup.
func awaitGangs(t *testing.T, namespace string) {
	t.Helper()
	var jobs batchv1.JobList
	check(t, c.Client.List(t.Context(), &jobs, client.InNamespace(namespace)))
	want := map[string]int{}
	for _, job := range jobs.Items {
		want[job.Name] = 1
	}
	c.WaitForReadyPods(t, namespace, 2*len(want))

	var groups metav1.PartialObjectMetadataList
	groups.SetGroupVersionKind(schema.GroupVersionKind{Group: "scheduling.x-k8s.io", Version: "v1alpha1", Kind: "PodGroupList"})
	check(t, c.Client.List(t.Context(), &groups, client.InNamespace(namespace)))
	got := map[string]int{}
	for _, group := range groups.Items {
		got[group.OwnerReferences[0].Name]++
	}
	if !maps.Equal(got, want) {
		t.Errorf("PodGroups by Job: got %v, want %v", got, want)
	}
}

func TestRollingRestartFailsNoRequest(t *testing.T) {
	install(t)
	old := node.ready()
	withoutFailures(t, servedNamespace(t), func() {
		c.Kubectl("rollout", "restart", "deployment/muster", "--namespace", home).Must(t)
		awaitRollout(t)
		node.awaitExits(t)
	})
	for _, r := range old {
		if code := r.Wait(); code != 0 {
			t.Errorf("%s exited with %d:\n%s", r.pod.Name, code, r.Log())
		}
	}
}

func TestOtherReplicaTakesOverFromAKilledLeader(t *testing.T) {
	install(t)
	namespace, leader := servedNamespace(t), awaitLeader(t)
	createJobs := func() {
		for range 3 {
			// A request may still go to the killed replica: nothing can drain that.
			cluster.WaitFor(t, "a Job is admitted", func(ctx context.Context) error { return admit(ctx, newJob(namespace)) })
		}
	}

	createJobs()
	leader.Kill()
	killed := time.Now()
	createJobs()
	awaitLeader(t)
	now := lease(t)
	t.Logf("took over %s after the kill, with a lease of %ds", now.AcquireTime.Sub(killed).Round(100*time.Millisecond), *now.LeaseDurationSeconds)
	createJobs()
	awaitGangs(t, namespace)

	deletePod(t, leader)
}

func TestLeaseIsReleasedOnShutdown(t *testing.T) {
	install(t)
	leader := awaitLeader(t)
	held := lease(t)
	changes := must(c.Clientset.CoordinationV1().Leases(home).Watch(t.Context(), metav1.ListOptions{TimeoutSeconds: new(int64(180))}))
	defer changes.Stop()

	deletePod(t, leader)
	for change := range changes.ResultChan() {
		if holder := *change.Object.(*coordinationv1.Lease).Spec.HolderIdentity; holder == "" {
			return
		} else if holder != *held.HolderIdentity {
			break
		}
	}
	t.Error("the lease was left to expire")
}

func TestRecoversFromAnAPIServerRestart(t *testing.T) {
	install(t)
	namespace, leader, before := servedNamespace(t), awaitLeader(t), node.ready()

	c.StopAPIServer()
	leader.awaitLog(t, "Failed to renew lease")
	c.RestartAPIServer(t)

	cluster.WaitFor(t, "a Job is admitted", func(ctx context.Context) error { return admit(ctx, newJob(namespace)) })
	awaitGangs(t, namespace)
	for _, r := range before {
		if _, err := get(t.Context(), r.health, r.pod.Spec.Containers[0].LivenessProbe.HTTPGet.Path); err != nil {
			t.Errorf("%s would have been restarted: %v", r.pod.Name, err)
		}
	}
}
