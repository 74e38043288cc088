// Package admission tests Muster's main job on a real API server, with every kind's real
// controller: workloads are defaulted and validated, and applying them again does no harm.
package admission

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/e2e/cluster"
)

const checkout = "../.."

// With a gang back end Muster writes into pod specs too, which gives a re-apply more to lose.
var c = cluster.New(cluster.Options{
	Components:  cluster.Standard(),
	Nodes:       []cluster.Node{{Capacity: map[corev1.ResourceName]string{"nvidia.com/gpu": "10000"}}},
	MusterFlags: []string{"--gang-backend=scheduler-plugins"},
})

func TestMain(m *testing.M) { os.Exit(c.Run(m)) }

// kind is a workload kind, with what is expected of its two files in examples/.
type kind struct {
	name, file string
	// pods has the role and rank of each pod of the good example.
	pods   []string
	groups int
	gang   bool
	// fault is the field that is wrong in the broken example.
	fault string
}

var (
	job = kind{
		name: "Job", file: "job.yaml", groups: 1, gang: true,
		pods:  []string{"worker/0", "worker/1", "worker/2", "worker/3"},
		fault: "metadata.annotations[muster.dev/min-available]",
	}
	cronJob = kind{
		name: "CronJob", file: "cronjob.yaml", groups: 1,
		pods:  []string{"worker/0", "worker/1"},
		fault: "metadata.annotations[muster.dev/gnag]",
	}
	jobSet = kind{
		name: "JobSet", file: "jobset.yaml", groups: 1, gang: true,
		pods:  []string{"workers/0", "workers/1", "workers/2", "workers/3"},
		fault: "spec.replicatedJobs[0].template.spec.template.spec.containers[0].resources.limits",
	}
	leaderWorkerSet = kind{
		name: "LeaderWorkerSet", file: "leaderworkerset.yaml", groups: 2, gang: true,
		pods:  []string{"leader/0", "leader/0", "worker/1", "worker/1", "worker/2", "worker/2"},
		fault: "spec.leaderWorkerTemplate.workerTemplate.spec.containers[0].ports[0].name",
	}
	mpiJob = kind{
		name: "MPIJob", file: "mpijob.yaml", groups: 1, gang: true,
		pods:  []string{"launcher/0", "worker/1", "worker/2"},
		fault: "spec.mpiReplicaSpecs[Worker].restartPolicy",
	}
	mpiJobV1 = kind{
		name: "MPIJob", file: "mpijob-v1.yaml", groups: 1, gang: true,
		pods:  []string{"launcher/0", "worker/1", "worker/2"},
		fault: "spec.mpiReplicaSpecs[Launcher]",
	}

	// kinds are those that the cluster starts with: all but mpiJobV1.
	kinds = []kind{job, cronJob, jobSet, leaderWorkerSet, mpiJob, {
		name: "PyTorchJob", file: "pytorchjob.yaml", groups: 1, gang: true,
		pods:  []string{"master/0", "worker/1", "worker/2", "worker/3"},
		fault: "spec.pytorchReplicaSpecs[Worker].template.spec.containers[0].livenessProbe.successThreshold",
	}, {
		name: "TFJob", file: "tfjob.yaml", groups: 1, gang: true,
		pods:  []string{"chief/0", "ps/3", "worker/1", "worker/2"},
		fault: "spec.tfReplicaSpecs[Worker].template.spec.containers[0].volumeMounts[0].name",
	}, {
		name: "XGBoostJob", file: "xgboostjob.yaml", groups: 1, gang: true,
		pods:  []string{"master/0", "worker/1", "worker/2"},
		fault: "spec.xgbReplicaSpecs[Worker].template.spec.containers[0].resources.requests",
	}, {
		name: "PaddleJob", file: "paddlejob.yaml", groups: 1, gang: true,
		pods:  []string{"worker/0", "worker/1"},
		fault: "metadata.name",
	}, {
		name: "JAXJob", file: "jaxjob.yaml", groups: 1, gang: true,
		pods:  []string{"worker/0", "worker/1"},
		fault: "spec.jaxReplicaSpecs[Worker].template.metadata.labels",
	}}
)

func (k kind) goodFile() string   { return filepath.Join(checkout, "examples", k.file) }
func (k kind) brokenFile() string { return filepath.Join(checkout, "examples", "broken", k.file) }

// good returns the good example, after the given changes.
func (k kind) good(t *testing.T, changes ...func(*unstructured.Unstructured)) string {
	t.Helper()
	object := cluster.Parse(t, read(t, k.goodFile()))[0]
	for _, change := range changes {
		change(object)
	}
	return toYAML(t, object)
}

func annotated(key, value string) func(*unstructured.Unstructured) {
	return func(object *unstructured.Unstructured) {
		_ = unstructured.SetNestedField(object.Object, value, "metadata", "annotations", key) // The path is made of maps.
	}
}

func forEach(t *testing.T, kinds []kind, test func(*testing.T, kind)) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			t.Parallel()
			test(t, k)
		})
	}
}

// fireCronJobs has each CronJob of a namespace run now, by telling its controller of a missed run.
func fireCronJobs(t *testing.T, namespace string) {
	t.Helper()
	var cronJobs batchv1.CronJobList
	must(t, c.Client.List(t.Context(), &cronJobs, client.InNamespace(namespace)))
	for _, cronJob := range cronJobs.Items {
		must(t, c.RunNow(t.Context(), namespace, cronJob.Name))
	}
}

// fetch returns the stored object that a manifest names.
func fetch(ctx context.Context, namespace string, named *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	stored := &unstructured.Unstructured{}
	stored.SetGroupVersionKind(named.GroupVersionKind())
	return stored, c.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: named.GetName()}, stored)
}

// resent runs a kubectl command until no status update gets between its read and its write, as one
// can with "kubectl replace".
func resent(t *testing.T, command cluster.Command) (result cluster.Result) {
	t.Helper()
	cluster.WaitFor(t, "kubectl meets no concurrent write", func(context.Context) error {
		if result = command.Run(t); strings.Contains(result.Stderr, "the object has been modified") {
			return errors.New(result.Stderr)
		}
		return nil
	})
	return result
}

// send gives a manifest to a kubectl command that must succeed, and returns what was stored.
func send(t *testing.T, ns, command, manifest string) string {
	t.Helper()
	result := resent(t, kubectl(ns, command+" -o yaml", manifest))
	if result.ExitCode != 0 {
		t.Fatalf("kubectl %s: %s", command, result)
	}
	return result.Stdout
}

// kubectl spares kubectl the parsing of the CRDs' schemas, where it can. That is most of its time,
// and changes neither patch nor object.
func kubectl(ns, command, manifest string) cluster.Command {
	args := append(strings.Fields(command), "-n", ns, "-f", "-")
	if args[0] != "diff" {
		args = append(args, "--validate=false")
	}
	if args[0] == "apply" {
		args = append(args, "--openapi-patch=false")
	}
	return c.Kubectl(args...).WithInput(manifest)
}

func byMuster(err error) bool {
	return err != nil && strings.Contains(err.Error(), `muster.dev" denied the request`)
}

func wantRefusal(t *testing.T, err error, mentions ...string) {
	t.Helper()
	if !byMuster(err) {
		t.Fatalf("want a refusal by Muster, got: %v", err)
	}
	for _, text := range mentions {
		if !strings.Contains(err.Error(), text) {
			t.Errorf("the refusal does not mention %q: %v", text, err)
		}
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	return string(content)
}

func toYAML(t *testing.T, object client.Object) string {
	t.Helper()
	content, err := yaml.Marshal(object)
	must(t, err)
	return string(content)
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}
