package gang_test

import (
	"fmt"
	"testing"

	"github.com/muster-dev/muster/e2e/cluster"
)

// Manifests name their workload $NAME. Each $POD takes one slot of the test's own nodes.

const gangAsked = `muster.dev/gang: "true"`

func header(apiVersion, kind, annotations string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: $NAME, annotations: {%s}}\n", apiVersion, kind, annotations)
}

// jobSpec is the inside of an Indexed Job's spec.
func jobSpec(parallelism, completions int) string {
	return fmt.Sprintf("completionMode: Indexed, parallelism: %d, completions: %d, template: $POD", parallelism, completions)
}

func job(parallelism, completions int) string {
	return header("batch/v1", "Job", gangAsked) + "spec: {" + jobSpec(parallelism, completions) + "}"
}

// cronJob runs once a year, so only [site.startRun] starts it.
func cronJob(pods int) string {
	return header("batch/v1", "CronJob", gangAsked) + `spec: {schedule: "0 0 1 1 *", jobTemplate: {spec: {` + jobSpec(pods, pods) + "}}}"
}

func jobSet(annotations, spec string) string {
	return header("jobset.x-k8s.io/v1alpha2", "JobSet", annotations) + "spec: {" + spec + "}"
}

func replicatedJob(name string, jobs, pods int, more string) string {
	return fmt.Sprintf("{name: %s, replicas: %d, template: {spec: {%s}}, %s}", name, jobs, jobSpec(pods, pods), more)
}

func leaderWorkerSet(annotations string, size int, more string) string {
	return header("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", annotations) +
		fmt.Sprintf("spec: {leaderWorkerTemplate: {size: %d, leaderTemplate: $SERVER, workerTemplate: $SERVER}, %s}", size, more)
}

func mpiJob(version, more string) string {
	return header("kubeflow.org/"+version, "MPIJob", "") +
		"spec: {mpiReplicaSpecs: {Launcher: {replicas: 1, template: $POD}, Worker: {replicas: 2, template: $POD}}, " + more + "}"
}

func pyTorchJob(annotations string) string {
	return header("kubeflow.org/v1", "PyTorchJob", annotations) + "spec: {pytorchReplicaSpecs: {" + replicas("Master", 1) + replicas("Worker", 2) + "}}"
}

// replicas is one role of a Kubeflow v1 job. Under any other policy, a pod that fails or is deleted fails the job.
func replicas(role string, count int) string {
	return fmt.Sprintf("%s: {replicas: %d, restartPolicy: ExitCode, template: $POD}, ", role, count)
}

func kubeflowJob(kind, field, leader string) string {
	return header("kubeflow.org/v1", kind, "") + "spec: {" + field + ": {" + replicas(leader, 1) + replicas("Worker", 2) + "}}"
}

// kind is a gang of three pods.
type kind struct {
	name, manifest string
	// suspend is a merge patch with a place for true or false. It is empty for a kind that only runs.
	suspend string
	// keepsFailed says that only a deleted pod gets a replacement.
	keepsFailed bool
	elsewhere   bool
}

const (
	suspendSpec      = `{"spec":{"suspend":%t}}`
	suspendRunPolicy = `{"spec":{"runPolicy":{"suspend":%t}}}`
)

var kinds = []kind{
	{name: "MPIJob-v1", manifest: mpiJob("v1", ""), suspend: suspendRunPolicy, keepsFailed: true, elsewhere: true},
	{name: "Job", manifest: job(3, 3), suspend: suspendSpec},
	{name: "CronJob", manifest: cronJob(3), suspend: suspendSpec},
	{
		name: "JobSet", suspend: suspendSpec,
		manifest: jobSet("", "replicatedJobs: ["+replicatedJob("driver", 1, 1, "")+", "+replicatedJob("workers", 2, 1, "")+"]"),
	},
	{name: "LeaderWorkerSet", manifest: leaderWorkerSet("", 3, "")},
	{name: "MPIJob", manifest: mpiJob("v2beta1", ""), suspend: suspendRunPolicy, keepsFailed: true},
	{name: "PyTorchJob", manifest: pyTorchJob(""), suspend: suspendRunPolicy},
	{name: "TFJob", manifest: kubeflowJob("TFJob", "tfReplicaSpecs", "Chief"), suspend: suspendRunPolicy},
	{name: "XGBoostJob", manifest: kubeflowJob("XGBoostJob", "xgbReplicaSpecs", "Master"), suspend: suspendRunPolicy},
	{name: "PaddleJob", manifest: kubeflowJob("PaddleJob", "paddleReplicaSpecs", "Master"), suspend: suspendRunPolicy},
	{name: "JAXJob", manifest: header("kubeflow.org/v1", "JAXJob", "") + "spec: {jaxReplicaSpecs: {" + replicas("Worker", 3) + "}}", suspend: suspendRunPolicy},
}

// containerNames holds the names that the training operator insists on.
var containerNames = map[string]string{
	"PyTorchJob": "pytorch", "TFJob": "tensorflow", "XGBoostJob": "xgboost", "PaddleJob": "paddle", "JAXJob": "jax", "MPIJob": "mpi",
}

func forEachKind(t *testing.T, test func(*testing.T, *cluster.Cluster, kind)) {
	t.Parallel()
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			cluster.OneBackendIsEnoughFor(t, k.name)
			t.Parallel()
			if k.elsewhere {
				test(t, secondCluster(t), k)
			} else {
				test(t, standard, k)
			}
		})
	}
}
