package status

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/e2e/cluster"
	"github.com/muster-dev/muster/internal/testing/build"
)

const suspends = "stuck: {after: 2s, action: Suspend}"

var granted sync.Once

// grant gives Muster the rights of the chart with stuck.allowSuspend. They are never taken back.
func grant(t *testing.T) {
	granted.Do(func() {
		c.Apply(t, "", c.Helm("template", "muster", "../../deploy/chart", "--namespace=muster-system", "--kube-version=1.36.0",
			"--set=stuck.allowSuspend=true", "--show-only=templates/rbac-workloads.yaml").Must(t)).Must(t)
	})
}

func isSuspended(ctx context.Context, b build.Builder, object *unstructured.Unstructured) bool {
	object = object.DeepCopy()
	if err := c.Client.Get(ctx, client.ObjectKeyFromObject(object), object); err != nil {
		panic(err)
	}
	return must(b.Kind().Decode(must(object.MarshalJSON()))).Status.Suspended
}

// This one runs alone, and so before any other has granted the right.
func TestTheDefaultChartCannotSuspend(t *testing.T) {
	ns, b := c.Namespace(t), job("Job", "train").Template(manual)
	policy := setPolicy(t, ns, suspends)
	awaitReady(t, policy, "set the chart value stuck.allowSuspend")
	object := c.Create(t, ns, b.String()).Must(t)
	block(t, ns, "train", 2, noSuchImage)
	cluster.WaitFor(t, "the API server has refused Muster's patch", func(context.Context) error {
		for _, request := range requests() {
			if request.Verb == "patch" && request.ObjectRef.Namespace == ns && request.ObjectRef.Resource == "jobs" && request.ResponseStatus.Code == 403 {
				return nil
			}
		}
		return errors.New("it has not")
	})
	awaitVerdicts(t, ns, "train", "Stuck image-pull")
	err := c.ClientAs(t, account).Patch(t.Context(), object, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"suspend":true}}`)))
	if !apierrors.IsForbidden(err) || isSuspended(t.Context(), b, object) {
		t.Errorf("Muster could patch the Job: %v", err)
	}
	grant(t)
	awaitReady(t, setPolicy(t, ns, "stuck: {after: 3s, action: Suspend}"), `"reason":"InForce"`)
	awaitVerdicts(t, ns, "train", "Stuck image-pull, Suspended image-pull")
}

func resume(t *testing.T, b build.Builder, object *unstructured.Unstructured) {
	t.Helper()
	patch := fmt.Sprintf(`[{"op":"replace","path":"/%s","value":false}]`, strings.Join(b.Kind().Suspend.Steps(), "/"))
	if err := c.Client.Patch(t.Context(), object, client.RawPatch(types.JSONPatchType, []byte(patch))); err != nil {
		t.Fatal(err)
	}
}

func TestAStuckGangMakesWayAndResumes(t *testing.T) {
	t.Parallel()
	grant(t)
	for _, kind := range []string{"Job", "JobSet", "MPIJob", "PyTorchJob", "JAXJob"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			if kind != "JobSet" {
				cluster.FullOnly(t)
			}
			ns := c.Namespace(t)
			nodes := pool(t, "for-"+strings.ToLower(kind), 2)
			stuck := job(kind, "stuck").Annotate(api.AnnotationGang, "true").Template(nodes).Template(manual)
			object := c.Create(t, ns, stuck.String()).Must(t)
			pods := boundPods(t, ns, "stuck", 2)
			c.ReadyPod(t, &pods[0])
			block(t, ns, pods[1].Name, 1, noSuchImage)
			next := c.Create(t, ns, job("Job", "next").Template(nodes).String()).Must(t)
			setPolicy(t, ns, suspends)

			awaitVerdicts(t, ns, "stuck", "Stuck image-pull, Suspended image-pull")
			boundPods(t, ns, "stuck", 0)
			for _, pod := range c.WaitForReadyPods(t, ns, 2) {
				if !strings.HasPrefix(pod.Name, next.GetName()) {
					t.Fatalf("%s is ready", pod.Name)
				}
				c.SucceedPod(t, &pod)
			}
			if explained := muster(t.Context(), "explain", kind+"/stuck", "-n", ns).Stdout; !strings.Contains(explained, "Muster suspended it") || !strings.Contains(explained, "[image-pull]") {
				t.Errorf("explain says:\n%s", explained)
			}

			setPolicy(t, ns, "stuck: {after: 1h, action: Suspend}")
			resume(t, stuck, object)
			for _, pod := range boundPods(t, ns, "stuck", 2) {
				c.ReadyPod(t, &pod)
			}
			cluster.WaitFor(t, "it runs", func(ctx context.Context) error {
				rows, err := list(ctx, "-n", ns)
				if err == nil && brief(rows[1]) != "running  16" {
					return fmt.Errorf("%v", rows)
				}
				return err
			})
		})
	}
}

func TestOneOfTwoJobsThatBlockEachOtherYields(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	grant(t)
	ns, nodes := c.Namespace(t), pool(t, "contested", 4)
	setPolicy(t, ns, "gang: {backend: none}")
	// Each job's workers wait behind a gate until both have two of the four nodes.
	gate := spec(func(s *corev1.PodSpec) { s.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/test"}} })
	for _, name := range []string{"a", "b"} {
		c.Create(t, ns, job("JobSet", name).Pods(3).Template(nodes).Template(gate).String()).Must(t)
	}
	pods := c.WaitForPods(t, ns, 6)
	for round, indexes := range [][]int{{0, 1, 3, 4}, {2, 5}} {
		for _, i := range indexes {
			if err := c.Client.Patch(t.Context(), &pods[i], client.RawPatch(types.MergePatchType, []byte(`{"spec":{"schedulingGates":null}}`))); err != nil {
				t.Fatal(err)
			}
		}
		if round == 0 {
			c.WaitForReadyPods(t, ns, 4)
		}
	}
	setPolicy(t, ns, "gang: {backend: none}, "+suspends)
	cluster.WaitFor(t, "one runs, and the other is suspended", func(ctx context.Context) error {
		rows, err := list(ctx, "-n", ns)
		if err != nil {
			return err
		}
		if got := brief(rows[0]) + ", " + brief(rows[1]); got != "running  24, suspended suspended 0" && got != "suspended suspended 0, running  24" {
			return errors.New(got)
		}
		return nil
	})
}

func TestWhatIsOnlyReported(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	grant(t)
	noImage := func(t *testing.T, ns string) { block(t, ns, "train", 2, noSuchImage) }
	for name, test := range map[string]struct {
		workload      build.Builder
		before, mode  string
		then          func(*testing.T, string)
		cause, reason string
	}{
		"a kind without suspension": {workload: job("LeaderWorkerSet", "train").Template(manual), then: noImage, cause: "image-pull"},
		"no accelerators":           {workload: build.New("Job").Template(manual), then: noImage, cause: "image-pull"},
		"Warn mode":                 {workload: job("Job", "train").Template(manual), mode: "mode: Warn, ", then: noImage, cause: "image-pull", reason: "would suspend it"},
		"Audit mode":                {workload: job("Job", "train").Template(manual), mode: "mode: Audit, ", then: noImage, cause: "image-pull", reason: "would suspend it"},
		"a job of Kueue's": {
			workload: job("Job", "train").Template(manual).Label("kueue.x-k8s.io/queue-name", "roomy"), then: noImage, cause: "image-pull",
			before: `{apiVersion: kueue.x-k8s.io/v1beta2, kind: ResourceFlavor, metadata: {name: roomy}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: ClusterQueue, metadata: {name: roomy}, spec: {namespaceSelector: {},
  resourceGroups: [{coveredResources: [nvidia.com/gpu], flavors: [{name: roomy, resources: [{name: nvidia.com/gpu, nominalQuota: 64}]}]}]}}
---
{apiVersion: kueue.x-k8s.io/v1beta2, kind: LocalQueue, metadata: {name: roomy}, spec: {clusterQueue: roomy}}`,
		},
		"a registry that limits its rate": {
			workload: job("Job", "train").Template(manual), cause: "image-pull",
			then: func(t *testing.T, ns string) {
				block(t, ns, "train", 2, waiting("ErrImagePull", "429 Too Many Requests"))
			},
		},
		"a job that has run": {
			workload: job("JobSet", "train").Template(manual), cause: "image-pull",
			then: func(t *testing.T, ns string) {
				pods := boundPods(t, ns, "train", 2)
				c.ReadyPod(t, &pods[0])
				c.ReadyPod(t, &pods[1])
				if err := c.Client.Delete(t.Context(), &pods[1]); err != nil {
					t.Fatal(err)
				}
				c.WaitUntilGone(t, &pods[1])
				block(t, ns, "train-worker-0-1", 1, noSuchImage)
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			ns, other := c.Namespace(t), c.Namespace(t)
			setPolicy(t, ns, test.mode+"stuck: {after: 1h}")
			if test.before != "" {
				cluster.WaitFor(t, "it is set up", func(context.Context) error { return c.Apply(t, ns, test.before).Err })
			}
			object := c.Create(t, ns, test.workload.String()).Must(t)
			test.then(t, ns)
			setPolicy(t, ns, test.mode+suspends)
			if message := awaitVerdicts(t, ns, "train", "Stuck "+test.cause).Message; !strings.Contains(message, test.reason) {
				t.Errorf("got the message %q", message)
			}
			// One that got stuck later is suspended meanwhile.
			setPolicy(t, other, suspends)
			c.Create(t, other, job("Job", "witness").Pods(1).Template(manual).String()).Must(t)
			block(t, other, "witness", 1, noSuchImage)
			awaitVerdicts(t, other, "witness", "Stuck image-pull, Suspended image-pull")
			if isSuspended(t.Context(), test.workload, object) {
				t.Error("it was suspended")
			}
		})
	}
}

// These kinds have their pods through a child, which must follow the parent.
func TestKindsWithAChildAreSuspendedToo(t *testing.T) {
	cluster.FullOnly(t)
	t.Parallel()
	grant(t)
	pod := strings.Replace(template(""), "{spec:", "{metadata: {annotations: {"+cluster.ManualStatus+": ''}}, spec:", 1)
	for kind, manifest := range map[string]string{
		"RayCluster": written("ray.io/v1", "RayCluster", "stuck", "headGroupSpec: {"+pod+"}", "").manifest,
		"RayJob":     written("ray.io/v1", "RayJob", "stuck", "entrypoint: python a.py, shutdownAfterJobFinishes: true, rayClusterSpec: {headGroupSpec: {"+pod+"}}", "").manifest,
		"TrainJob": written("trainer.kubeflow.org/v1alpha1", "TrainingRuntime", "own",
			"mlPolicy: {numNodes: 1}, template: {spec: {replicatedJobs: [{name: node, template: {metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}, spec: {"+
				strings.Replace(pod, "name: main", "name: node", 1)+"}}}]}}", "").manifest + "\n---\n" +
			written("trainer.kubeflow.org/v1alpha1", "TrainJob", "stuck", "runtimeRef: {name: own, kind: TrainingRuntime}", "").manifest,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			ns := c.Namespace(t)
			cluster.WaitFor(t, "it is stored", func(context.Context) error { return c.Apply(t, ns, manifest).Err })
			block(t, ns, "stuck", 1, noSuchImage)
			setPolicy(t, ns, suspends)
			if last := awaitVerdicts(t, ns, "stuck", "Stuck image-pull, Suspended image-pull"); last.InvolvedObject.Kind != kind {
				t.Errorf("the Event is about a %s", last.InvolvedObject.Kind)
			}
			boundPods(t, ns, "stuck", 0)
		})
	}
}
