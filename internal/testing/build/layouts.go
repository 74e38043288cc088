package build

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// layout is the smallest spec of one kind.
type layout struct {
	name, apiVersion, container string
	restartPolicy               corev1.RestartPolicy
	spec                        string
}

func (l layout) gvk() schema.GroupVersionKind {
	return schema.FromAPIVersionAndKind(l.apiVersion, strings.TrimSuffix(l.name, "V1"))
}

const jobSpec = `{"parallelism":$PODS,"completions":$PODS,"template":$TEMPLATE}`

func leaderAndWorkers(field, leader string) string {
	return fmt.Sprintf(`{%q:{%q:{"replicas":1,"template":$LEADER},"Worker":{"replicas":$OTHERS,"template":$TEMPLATE}}}`, field, leader)
}

var layouts = []layout{
	{"Job", "batch/v1", "main", corev1.RestartPolicyNever, jobSpec},
	{"CronJob", "batch/v1", "main", corev1.RestartPolicyNever, `{"schedule":"0 0 1 1 *","jobTemplate":{"spec":` + jobSpec + `}}`},
	{"JobSet", "jobset.x-k8s.io/v1alpha2", "main", "", `{"replicatedJobs":[{"name":"worker","replicas":$GROUPS,"template":{"spec":` + jobSpec + `}}]}`},
	{"LeaderWorkerSet", "leaderworkerset.x-k8s.io/v1", "main", "", `{"replicas":$GROUPS,"leaderWorkerTemplate":{"size":$PODS,"leaderTemplate":$LEADER,"workerTemplate":$TEMPLATE}}`},
	{"MPIJob", "kubeflow.org/v2beta1", "main", "", leaderAndWorkers("mpiReplicaSpecs", "Launcher")},
	{"PyTorchJob", "kubeflow.org/v1", "pytorch", "", leaderAndWorkers("pytorchReplicaSpecs", "Master")},
	{"TFJob", "kubeflow.org/v1", "tensorflow", "", leaderAndWorkers("tfReplicaSpecs", "Chief")},
	{"XGBoostJob", "kubeflow.org/v1", "xgboost", "", leaderAndWorkers("xgbReplicaSpecs", "Master")},
	{"PaddleJob", "kubeflow.org/v1", "paddle", "", leaderAndWorkers("paddleReplicaSpecs", "Master")},
	{"JAXJob", "kubeflow.org/v1", "jax", "", `{"jaxReplicaSpecs":{"Worker":{"replicas":$PODS,"template":$TEMPLATE}}}`},
	{"MPIJobV1", "kubeflow.org/v1", "main", "", leaderAndWorkers("mpiReplicaSpecs", "Launcher")},
}
