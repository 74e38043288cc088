package explain

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/muster-dev/muster/e2e/cluster"
)

// shape holds what a test changes in a workload. Each text is a list of YAML fields in flow style.
type shape struct {
	// pods is the size of a group, and groups their number.
	pods, groups                        int
	meta, spec, podMeta, pod, container string
}

const manual = `annotations: {` + cluster.ManualStatus + `: ""}`

func gpus(count int) string {
	return fmt.Sprintf("resources: {limits: {nvidia.com/gpu: %d}}", count)
}

func fields(parts ...string) string {
	var written []string
	for _, part := range parts {
		if part != "" {
			written = append(written, part)
		}
	}
	return "{" + strings.Join(written, ", ") + "}"
}

func (s shape) size() int { return cmp.Or(s.pods, 2) }

func (s shape) template(container, restartPolicy string) string {
	if restartPolicy != "" && !strings.Contains(s.pod, "restartPolicy") {
		restartPolicy = "restartPolicy: " + restartPolicy
	} else {
		restartPolicy = ""
	}
	containers := "containers: [" + fields("name: "+container, "image: example.com/train:1", s.container) + "]"
	return fields("metadata: "+fields(s.podMeta), "spec: "+fields(containers, restartPolicy, s.pod))
}

func (s shape) object(apiVersion, kind string, spec ...string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: %s\nspec: %s\n", apiVersion, kind, fields("name: train", s.meta), fields(append(spec, s.spec)...))
}

func (s shape) jobFields() string {
	return fmt.Sprintf("completionMode: Indexed, parallelism: %d, completions: %[1]d, template: %s", s.size(), s.template("main", "Never"))
}

func job(s shape) string { return s.object("batch/v1", "Job", s.jobFields()) }

func cronJob(s shape) string {
	return s.object("batch/v1", "CronJob", `schedule: "0 0 29 2 *"`, "jobTemplate: {spec: {"+s.jobFields()+"}}")
}

func (s shape) replicatedJob(name, more string) string {
	return fields("name: "+name, fmt.Sprint("replicas: ", cmp.Or(s.groups, 1)), "template: {spec: {backoffLimit: 0, "+s.jobFields()+"}}", more)
}

func jobSet(s shape) string {
	return s.object("jobset.x-k8s.io/v1alpha2", "JobSet", "replicatedJobs: ["+s.replicatedJob("workers", "")+"]")
}

func leaderWorkerSet(s shape) string {
	return s.object("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", fmt.Sprint("replicas: ", cmp.Or(s.groups, 1)),
		fmt.Sprintf("leaderWorkerTemplate: {size: %d, workerTemplate: %s}", s.size(), s.template("main", "")))
}

// replicaSpecs gives the leader one pod, if there is a leader, and the workers the rest.
func (s shape) replicaSpecs(field, container, leader string) string {
	role := func(name string, pods int) string {
		return fmt.Sprintf("%s: {replicas: %d, restartPolicy: Never, template: %s}", name, pods, s.template(container, ""))
	}
	if leader == "" {
		return field + ": " + fields(role("Worker", s.size()))
	}
	return field + ": " + fields(role(leader, 1), role("Worker", s.size()-1))
}

func kubeflowJob(kind, field, container, leader string) func(shape) string {
	return func(s shape) string {
		return s.object("kubeflow.org/v1", kind, s.replicaSpecs(field, container, leader))
	}
}

var (
	pyTorchJob = kubeflowJob("PyTorchJob", "pytorchReplicaSpecs", "pytorch", "Master")
	mpiJobV1   = kubeflowJob("MPIJob", "mpiReplicaSpecs", "main", "Launcher")
)

func mpiJob(s shape) string {
	return s.object("kubeflow.org/v2beta1", "MPIJob", s.replicaSpecs("mpiReplicaSpecs", "main", "Launcher"))
}

// makers has one kind for each way in which pods come about.
var makers = map[string]func(shape) string{"job": job, "jobset": jobSet, "lws": leaderWorkerSet, "pytorchjob": pyTorchJob}
