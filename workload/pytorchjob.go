package workload

import (
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/api"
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
}})

type pyTorchAdapter struct{ kubeflowAdapter }

func (a pyTorchAdapter) translate(w *Workload) {
	a.kubeflowAdapter.translate(w)
	policy := w.object.(*kubeflow.PyTorchJob).Spec.ElasticPolicy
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

// complete adds the two torchrun variables that the controller sets even where it names no master.
func (a pyTorchAdapter) complete(w *Workload, at Position, pod *corev1.Pod) {
	a.kubeflowAdapter.complete(w, at, pod)
	spec := &w.object.(*kubeflow.PyTorchJob).Spec
	if spec.ElasticPolicy != nil {
		return
	}
	for i := range pod.Spec.Containers {
		pod.Spec.Containers[i].Env = append(pod.Spec.Containers[i].Env,
			corev1.EnvVar{Name: "PET_NPROC_PER_NODE", Value: ptr.Deref(spec.NprocPerNode, kubeflow.DefaultNprocPerNode)},
			corev1.EnvVar{Name: "PET_NNODES", Value: itoa(at.Role.Group.Size())})
	}
}
