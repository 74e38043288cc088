package trainer_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/testing/sample"
)

// user returns a client that may write Jobs and JobSets in the whole cluster, and whatever further rules allow.
func (s site) user(name, rules string) client.Client {
	s.Helper()
	name = s.namespace + "-" + name
	must(s, c.Create(s, "", fmt.Sprintf(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: %[1]s}
rules: [{apiGroups: [batch, jobset.x-k8s.io], resources: [jobs, jobsets], verbs: ["*"]}, %s]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: %[1]s}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: %[1]s}
subjects: [{kind: User, name: %[1]s}]`, name, rules)).Err)
	cluster.WaitFor(s, "the user has the role", func(ctx context.Context) error {
		if said, _ := s.kubectl("auth", "can-i", "create", "jobs", "--as", name).Exec(ctx); !strings.HasPrefix(said.Stdout, "yes") {
			return errors.New(said.String())
		}
		return nil
	})
	return c.ClientAs(s, name)
}

func ownedBy(m sample.Manifest, owner *unstructured.Unstructured) sample.Manifest {
	return m.With("metadata.ownerReferences", fmt.Sprintf("[{apiVersion: %s, kind: %s, name: %s, uid: %s, controller: true}]",
		owner.GetAPIVersion(), owner.GetKind(), owner.GetName(), owner.GetUID()))
}

func testChildren(t *testing.T) {
	s := newSite(t, "limits: {maxPods: 3}")
	s.kubectl("patch", "workloadpolicy", s.namespace, "--type=merge", "-p", `{"spec":{"match":{"kinds":["TrainJob"]}}}`).Must(t)
	s.create(sample.TrainingRuntime.With("spec.mlPolicy.numNodes", "2"))
	cluster.WaitFor(t, "Trainer knows the runtime", func(context.Context) error {
		return c.Create(t, s.namespace, string(sample.TrainJob.With("spec.trainer", "{}").JSON())).Err
	})
	c.WaitForReadyPods(t, s.namespace, 2)
	grow := func(pods int) cluster.Command {
		return s.kubectl("patch", "job/train-node-0", "--type=merge", "-p", fmt.Sprintf(`{"spec":{"parallelism":%d,"completions":%[1]d}}`, pods))
	}
	s.wantText("the answer to an edit of its Job", grow(4).Run(t).Stderr, "[limit-pods]", `TrainJob "train"`)
	grow(3).Must(t)

	// The controller makes the JobSet again, from a runtime that has grown meanwhile.
	s.kubectl("patch", "trainingruntime/torch", "--type=merge", "-p", `{"spec":{"mlPolicy":{"numNodes":4}}}`).Must(t)
	cluster.WaitFor(t, "the JobSet is refused", func(ctx context.Context) error {
		if said := c.CLI("explain", "-n", s.namespace, "trainjob/train").Run(t).Stdout; !strings.Contains(said, "limit") {
			_, err := s.kubectl("delete", "--ignore-not-found", "configmap/train-runtime-snapshot", "jobset/train").Exec(ctx)
			return errors.Join(errors.New(said), err)
		}
		return nil
	})
	s.waitFor(0, "jobset.x-k8s.io/v1alpha2", "JobSet")
}

func testForgedChild(t *testing.T) {
	s := newSite(t, "limits: {requiredLabels: [team]}, queue: {name: research}")
	// No controller here acts on this one, so the name of its JobSet stays free.
	parent := s.create(stock.With("metadata.labels[team]", "vision").With("spec.managedBy", kueue.MultiCluster))
	user := cluster.Through(s.user("user", ""))
	for _, name := range []string{"train", "other"} {
		forged := ownedBy(sample.JobSet, parent).With("metadata.name", name)
		s.wantText("the answer to a JobSet "+name, fmt.Sprint(c.Create(t, s.namespace, string(forged.JSON()), user).Err), "[limit-labels]")
		own := c.Create(t, s.namespace, string(forged.With("metadata.labels[team]", "vision").JSON()), user, cluster.DryRun).Must(t)
		s.want("its queue", own.GetLabels()[kueue.QueueLabel], "research")
		s.wantText("its record", own.GetAnnotations()[api.AnnotationPlan], kueue.QueueLabel)
	}
}

// A queued Pod stands for the owner: Kueue holds it, and Muster knows no controller of Pods that makes Jobs.
func testUnknownOwner(t *testing.T) {
	s := newSite(t, "limits: {requireQueue: true}, queue: {name: research}")
	const pod = `{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {%s}}, spec: {containers: [{name: a, image: a}]}}`
	queued := c.Create(t, s.namespace, fmt.Sprintf(pod, "queued", kueue.QueueLabel+": outer")).Must(t)
	unqueued := c.Create(t, s.namespace, fmt.Sprintf(pod, "unqueued", "")).Must(t)
	s.waitFor(1, kueue.Group+"/v1beta2", "Workload")
	user, controller := s.user("user", ""), s.user("controller", `{apiGroups: [""], resources: [pods/finalizers], verbs: [update]}`)
	for name, want := range map[string]struct {
		sender client.Client
		owner  *unstructured.Unstructured
		queue  string
	}{
		"a queued owner's controller":    {controller, queued, ""},
		"an unqueued owner's controller": {controller, unqueued, "research"},
		"a user who names a queued one":  {user, queued, "research"},
	} {
		job := c.Create(t, s.namespace, string(ownedBy(sample.Job, want.owner).JSON()), cluster.Through(want.sender), cluster.DryRun).Must(t)
		s.want("the queue of a Job from "+name, job.GetLabels()[kueue.QueueLabel], want.queue)
	}
}
