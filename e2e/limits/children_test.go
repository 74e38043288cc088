package limits_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

// awaitChild fills in an object once its controller has made it.
func awaitChild[T client.Object](t *testing.T, e editor, name string, child T) T {
	t.Helper()
	cluster.WaitFor(t, name+" exists", func(ctx context.Context) error {
		return e.Get(ctx, client.ObjectKey{Namespace: e.ns, Name: name}, child)
	})
	return child
}

func mergePatch(format string, args ...any) client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, format, args...))
}

func parallelism(pods int) client.Patch  { return mergePatch(`{"spec":{"parallelism":%d}}`, pods) }
func replicaCount(pods int) client.Patch { return mergePatch(`{"spec":{"replicas":%d}}`, pods) }

// growable is a JobSet of two Jobs with one pod each, and completions to spare.
func growable() build.Builder {
	return build.New("JobSet").Set("spec.replicatedJobs", `[{"name":"w","replicas":2,"template":{"spec":{"parallelism":1,"completions":9,
		"completionMode":"NonIndexed","template":{"spec":{"containers":[{"name":"main","image":"trainer:1"}]}}}}}]`)
}

// grantAll gives the user every right on some API groups, in their namespace.
func grantAll(t *testing.T, e editor, groups string) {
	t.Helper()
	c.Apply(t, e.ns, fmt.Sprintf(`
{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: all}, rules: [{apiGroups: [%s], resources: ["*"], verbs: ["*"]}]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: all}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: all}
subjects: [{kind: User, name: %s}]
`, groups, e.ns)).Must(t)
	e.waitForRight(t, authorizationv1.ResourceAttributes{Namespace: e.ns, Verb: "update", Group: "batch", Resource: "cronjobs", Subresource: "finalizers"})
}

func TestAJobSetsJobsShareItsLimit(t *testing.T) {
	t.Parallel()
	e, ctx := newEditor(t), t.Context()
	grantAll(t, e, `"*"`)
	policy := putPolicy(t, e.ns, "pods", "{match: {kinds: [JobSet]}, limits: {maxPods: 4}}")
	e.apply(t, growable().String()).Must(t)
	first, second := awaitChild(t, e, "train-w-0", &batchv1.Job{}), awaitChild(t, e, "train-w-1", &batchv1.Job{})

	refused(t, "one Job over the limit", e.Patch(ctx, first, parallelism(4)), policy.Name, "[limit-pods]", "5 pods", `JobSet "train"`)
	must(t, e.Patch(ctx, first, parallelism(3)))
	must(t, e.Patch(ctx, first, mergePatch(`{"metadata":{"labels":{%q:null}}}`, jobset.JobSetNameKey)))
	refused(t, "two Jobs over it together", e.Patch(ctx, second, parallelism(2)), policy.Name, "5 pods")

	owners := fmt.Sprintf(`[{"apiVersion":"jobset.x-k8s.io/v1alpha2","kind":"JobSet","name":"train","uid":%q,"controller":true}]`, second.OwnerReferences[0].UID)
	other := e.apply(t, build.New("Job").Name("other").String()).Must(t)
	refused(t, "a Job handed to the JobSet", e.Patch(ctx, other, mergePatch(`{"metadata":{"ownerReferences":%s}}`, owners)), policy.Name, "6 pods")
	refused(t, "a Job made for the JobSet", e.apply(t, build.New("Job").Name("new").Set("metadata.ownerReferences", owners).String()).Err, policy.Name, "6 pods")

	must(t, e.Patch(ctx, first, parallelism(1)))
	must(t, e.Patch(ctx, second, parallelism(2)))
}

func TestALeaderWorkerSetsStatefulSetsShareItsLimit(t *testing.T) {
	t.Parallel()
	e, ctx := newEditor(t), t.Context()
	policy := putPolicy(t, e.ns, "pods", "limits: {maxPods: 4, maxResources: {cpu: 8}}")
	set := build.New("LeaderWorkerSet").Request(corev1.ResourceCPU, "10m")
	e.apply(t, set.String()).Must(t)
	leaders, workers := awaitChild(t, e, "train", &appsv1.StatefulSet{}), awaitChild(t, e, "train-0", &appsv1.StatefulSet{})
	scale := func(child *appsv1.StatefulSet, pods string) error {
		if result := e.kubectl("scale", "statefulset", child.Name, "--replicas", pods).Run(t); result.ExitCode != 0 {
			return errors.New(result.Stderr)
		}
		return nil
	}

	refused(t, "scaling the workers", scale(workers, "12"), policy.Name, "spec.replicas", "13 pods")
	refused(t, "scaling the leaders", scale(leaders, "3"), policy.Name, "6 pods")
	refused(t, "patching the workers", e.Patch(ctx, workers, replicaCount(4)), policy.Name, "5 pods")
	larger := client.RawPatch(types.StrategicMergePatchType, []byte(`{"spec":{"template":{"spec":{"containers":[{"name":"main","resources":{"requests":{"cpu":"9"}}}]}}}}`))
	refused(t, "larger workers", e.Patch(ctx, workers, larger), policy.Name, "[limit-resources]")

	must(t, scale(workers, "2"))
	refused(t, "a second group beside the grown one", e.scale(t, set, 2), policy.Name, "5 pods")
	must(t, scale(workers, "1"))
	must(t, e.scale(t, set, 2))
	awaitChild(t, e, "train-1", &appsv1.StatefulSet{})
}

func TestAnMPIJobsLauncherIsHeldToItsLimits(t *testing.T) {
	t.Parallel()
	e, ctx := newEditor(t), t.Context()
	policy := putPolicy(t, e.ns, "limits", "{match: {kinds: [MPIJob]}, limits: {maxPods: 2, maxActiveDeadlineSeconds: 600}}")
	e.apply(t, build.New("MPIJob").Set("spec.runPolicy.activeDeadlineSeconds", "600").String()).Must(t)
	launcher := awaitChild(t, e, "train-launcher", &batchv1.Job{})

	refused(t, "no deadline", e.Patch(ctx, launcher, mergePatch(`{"spec":{"activeDeadlineSeconds":null}}`)), policy.Name, "spec.activeDeadlineSeconds")
	must(t, e.Patch(ctx, launcher, mergePatch(`{"spec":{"activeDeadlineSeconds":500}}`)))

	extra := build.New("Job").Name("extra").Set("metadata.ownerReferences", fmt.Sprintf(
		`[{"apiVersion":"kubeflow.org/v2beta1","kind":"MPIJob","name":"train","uid":%q,"controller":true}]`, launcher.OwnerReferences[0].UID))
	refused(t, "a second launcher", e.apply(t, extra.String()).Err, policy.Name, "4 pods")
}

func TestACronJobsRunIsHeldToItsLimits(t *testing.T) {
	t.Parallel()
	e, ctx := newEditor(t), t.Context()
	policy := putPolicy(t, e.ns, "limits", "{match: {kinds: [CronJob]}, limits: {maxPods: 3, maxActiveDeadlineSeconds: 600, allowedQueues: [small]}}")
	e.apply(t, build.New("CronJob").Set("spec.jobTemplate.spec.completions", "9").Set("spec.jobTemplate.spec.activeDeadlineSeconds", "600").String()).Must(t)
	e.kubectl("create", "job", "run", "--from=cronjob/train").Must(t)
	run := awaitChild(t, e, "run", &batchv1.Job{})

	refused(t, "more pods", e.Patch(ctx, run, parallelism(4)), policy.Name, "spec.parallelism", `CronJob "train"`)
	refused(t, "a longer deadline", e.Patch(ctx, run, mergePatch(`{"spec":{"activeDeadlineSeconds":601}}`)), policy.Name, "[limit-deadline]")
	refused(t, "another queue", e.Patch(ctx, run, mergePatch(`{"metadata":{"labels":{"kueue.x-k8s.io/queue-name":"large"}}}`)), policy.Name, "[limit-queue]")
	must(t, e.Patch(ctx, run, parallelism(3)))
}

func TestAWildcardMakesNobodyAController(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	grantAll(t, e, "batch, jobset.x-k8s.io, kubeflow.org")
	policy := putPolicy(t, e.ns, "pods", "limits: {maxPods: 4}")
	for _, kind := range []string{"CronJob", "JobSet", "MPIJob"} {
		parent := e.apply(t, build.New(kind).String()).Must(t)
		for _, uid := range []types.UID{parent.GetUID(), "made-up"} {
			owner := fmt.Sprintf(`[{"apiVersion":%q,"kind":%q,"name":"train","uid":%q,"controller":true}]`, parent.GetAPIVersion(), kind, uid)
			refused(t, "a Job that names a "+kind, e.apply(t, build.New("Job").Name("large").Pods(6).Set("metadata.ownerReferences", owner).String()).Err, policy.Name)
		}
	}
}

// The user plays a controller that was installed for one namespace, with every right there.
func TestAControllerWithAWildcardIsKnownByItsWork(t *testing.T) {
	t.Parallel()
	e, ctx := newEditor(t), t.Context()
	grantAll(t, e, `"*"`)
	e.apply(t, build.New("JobSet").Pods(3).Set("spec.managedBy", `"example.com/controller"`).String()).Must(t)
	putPolicy(t, e.ns, "later", "limits: {maxPods: 1, maxActiveDeadlineSeconds: 1, requiredLabels: [team]}")
	set := awaitChild(t, e, "train", &jobset.JobSet{})
	job := &batchv1.Job{
		ObjectMeta: metav1.ObjectMeta{Namespace: e.ns, Name: "train-worker-0", OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(set, jobset.GroupVersion.WithKind("JobSet"))}},
		Spec:       set.Spec.ReplicatedJobs[0].Template.Spec,
	}
	job.Spec.Suspend = new(true)
	plan := job.Spec.Template.Annotations[api.AnnotationPlan]

	must(t, e.Create(ctx, job))
	if record, got := job.Annotations[api.AnnotationPlan], job.Spec.Template.Annotations[api.AnnotationPlan]; record != "" || got != plan {
		t.Errorf("the Job was planned again: it has the record %q and the plan %s, want none and %s", record, got, plan)
	}
	must(t, e.Patch(ctx, job, parallelism(1)))
	must(t, e.Patch(ctx, job, mergePatch(`{"spec":{"parallelism":3,"suspend":false}}`)))
}

func TestChildrenFromBeforeALimitCanShrinkAndGo(t *testing.T) {
	t.Parallel()
	e, ctx := newEditor(t), t.Context()
	set := e.apply(t, growable().String()).Must(t)
	job := awaitChild(t, e, "train-w-0", &batchv1.Job{})
	must(t, e.Patch(ctx, job, parallelism(4)))
	policy := putPolicy(t, e.ns, "pods", "limits: {maxPods: 1}")

	must(t, e.Patch(ctx, job, parallelism(3)))
	refused(t, "growing again", e.Patch(ctx, job, parallelism(4)), policy.Name)
	must(t, e.Patch(ctx, set, mergePatch(`{"spec":{"suspend":true}}`)))
	c.WaitForPods(t, e.ns, 0)
	must(t, e.Delete(ctx, set, client.PropagationPolicy(metav1.DeletePropagationOrphan)))
	c.WaitUntilGone(t, set)
}

func TestEditsAtOnceAreRefusedOrReported(t *testing.T) {
	t.Parallel()
	e := newEditor(t)
	policy := putPolicy(t, e.ns, "pods", "limits: {maxPods: 4}")
	e.apply(t, growable().String()).Must(t)
	first, second := awaitChild(t, e, "train-w-0", &batchv1.Job{}), awaitChild(t, e, "train-w-1", &batchv1.Job{})

	answer := make(chan error)
	go func() { answer <- e.Patch(t.Context(), first, parallelism(3)) }()
	if err := errors.Join(e.Patch(t.Context(), second, parallelism(3)), <-answer); err != nil {
		refused(t, "the later edit", err, policy.Name, "6 pods")
		return
	}
	t.Log("neither edit saw the other")
	cluster.WaitFor(t, "the JobSet has an Event", func(ctx context.Context) error {
		var events corev1.EventList
		err := e.List(ctx, &events, client.InNamespace(e.ns), client.MatchingFields{"reason": "OverLimit", "involvedObject.kind": "JobSet"})
		if err == nil && len(events.Items) == 0 {
			return errors.New("it has none")
		}
		return err
	})
}
