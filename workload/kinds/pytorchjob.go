package kinds

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/workload"
)

var pyTorchJobKind = kubeflowKind(kubeflow.PyTorchJobKind, kubeflow.PyTorchJobPlural, true, pyTorchAdapter{kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.PyTorchJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.PyTorchJob)
		return kubeflowJob{job.Spec.PyTorchReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "pytorchReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.PyTorchJobReplicaTypeMaster, kubeflow.PyTorchJobReplicaTypeWorker},
	container:     kubeflow.PyTorchJobDefaultContainerName,
	restartPolicy: kubeflow.PyTorchJobDefaultRestartPolicy,
	port:          corev1.ContainerPort{Name: kubeflow.PyTorchJobDefaultPortName, ContainerPort: kubeflow.PyTorchJobDefaultPort},
	variables:     torchVariables,
}})

type pyTorchAdapter struct{ kubeflowAdapter }

func (a pyTorchAdapter) Translate(w *workload.Workload) {
	a.kubeflowAdapter.Translate(w)
	spec := &w.Object.(*kubeflow.PyTorchJob).Spec
	policy := spec.ElasticPolicy
	w.Processes = torchProcesses(spec)
	if policy != nil || w.Role(string(kubeflow.PyTorchJobReplicaTypeMaster)) != nil {
		w.Framework = api.FrameworkTorch
	}
	if policy == nil {
		return
	}
	if w.Elastic = elasticPolicy(w, policy.MinReplicas, policy.MaxReplicas); w.Elastic != nil {
		w.Elastic.Binding, w.Elastic.Autoscaled = !ptr.Deref(policy.Standalone, false), policy.Metrics != nil
	}
}

func (a pyTorchAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.kubeflowAdapter.Complete(w, at, pod)
	if master := w.Role("master"); master != nil && at.Role != master {
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, operatorsContainer("init-pytorch", cpuAndMemory("50m", "10Mi"), cpuAndMemory("100m", "20Mi")))
	}
}

func torchVariables(a kubeflowAdapter, w *workload.Workload, at workload.Position) []corev1.EnvVar {
	spec, pods := &w.Object.(*kubeflow.PyTorchJob).Spec, at.Role.Group.Size()
	perNode, env := ptr.Deref(spec.NprocPerNode, kubeflow.DefaultNprocPerNode), variables("PYTHONUNBUFFERED", "1")
	if master := w.Role("master"); master != nil {
		host, port := a.endpoint(w, master, 0)
		rank := itoa(at.Role.FirstRank + at.Index)
		env = append(env, variables("MASTER_PORT", port, "PET_MASTER_PORT", port, "MASTER_ADDR", host, "PET_MASTER_ADDR", host,
			"WORLD_SIZE", itoa(pods*max(parseIndex(perNode), 1)), "RANK", rank, "PET_NODE_RANK", rank)...)
	}
	policy, worker := spec.ElasticPolicy, w.Role("worker")
	if policy == nil || policy.NProcPerNode == nil {
		env = append(env, variables("PET_NPROC_PER_NODE", perNode)...)
	}
	if policy == nil || worker == nil {
		return append(env, variables("PET_NNODES", itoa(pods))...)
	}
	host, port := a.endpoint(w, worker, 0)
	if policy.RDZVPort != nil {
		port = itoa(int64(*policy.RDZVPort))
	}
	workers := new(int32(worker.Pods))
	return slices.Concat(env, variables(
		"PET_RDZV_ENDPOINT", ptr.Deref(policy.RDZVHost, host)+":"+port,
		"PET_RDZV_BACKEND", string(ptr.Deref(policy.RDZVBackend, kubeflow.BackendC10D)),
		"PET_NNODES", fmt.Sprintf("%d:%d", *cmp.Or(policy.MinReplicas, policy.MaxReplicas, workers), *cmp.Or(policy.MaxReplicas, policy.MinReplicas, workers)),
	), optionalTorchVariables(policy))
}

func optionalTorchVariables(policy *kubeflow.ElasticPolicy) []corev1.EnvVar {
	settings := make([]string, len(policy.RDZVConf))
	for i, setting := range policy.RDZVConf {
		settings[i] = setting.Key + "=" + setting.Value
	}
	env := slices.DeleteFunc(variables("PET_MAX_RESTARTS", optionalNumber(policy.MaxRestarts), "PET_NPROC_PER_NODE", optionalNumber(policy.NProcPerNode),
		"PET_RDZV_ID", ptr.Deref(policy.RDZVID, ""), "PET_RDZV_CONF", strings.Join(settings, ",")), func(e corev1.EnvVar) bool { return e.Value == "" })
	if ptr.Deref(policy.Standalone, false) {
		env = append(env, corev1.EnvVar{Name: "PET_STANDALONE"})
	}
	return env
}

func optionalNumber(number *int32) string {
	if number == nil {
		return ""
	}
	return itoa(int64(*number))
}
