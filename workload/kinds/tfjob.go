package kinds

import (
	"fmt"
	"strings"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// The roles start with whichever of them decides that the job has succeeded.
var tfJobKind = kubeflowKind(kubeflow.TFJobKind, kubeflow.TFJobPlural, false, tfAdapter{kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.TFJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.TFJob)
		return kubeflowJob{job.Spec.TFReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField: "tfReplicaSpecs",
	roles: []kubeflow.ReplicaType{
		kubeflow.TFJobReplicaTypeChief, kubeflow.TFJobReplicaTypeMaster, kubeflow.TFJobReplicaTypeWorker,
		kubeflow.TFJobReplicaTypePS, kubeflow.TFJobReplicaTypeEval,
	},
	anyRole:       true,
	container:     kubeflow.TFJobDefaultContainerName,
	restartPolicy: kubeflow.TFJobDefaultRestartPolicy,
	port:          corev1.ContainerPort{Name: kubeflow.TFJobDefaultPortName, ContainerPort: kubeflow.TFJobDefaultPort},
	variables:     tensorFlowVariables,
	configuresOne: true,
}})

type tfAdapter struct{ kubeflowAdapter }

// Translate takes one dynamic worker to be enough, since none of them knows of the others.
func (a tfAdapter) Translate(w *workload.Workload) {
	a.kubeflowAdapter.Translate(w)
	if worker := w.Role(string(kubeflow.TFJobReplicaTypeWorker)); worker != nil && w.Object.(*kubeflow.TFJob).Spec.EnableDynamicWorker {
		w.Elastic = &workload.Elastic{Min: worker.Group.Size() - worker.Pods + 1}
	}
}

// tensorFlowVariables gives the whole cluster. With enableDynamicWorker, a pod gets only itself, and a worker the servers too.
func tensorFlowVariables(a kubeflowAdapter, w *workload.Workload, at workload.Position) []corev1.EnvVar {
	if at.Role.Group.Size() == 1 {
		return nil
	}
	peers := map[string][]string{}
	for _, role := range w.Roles {
		task := strings.ToLower(role.Name)
		port, _ := a.portOf(role)
		for index := range min(role.Pods, mostListedPeers) {
			peers[task] = append(peers[task], a.Hostname(workload.Member{Workload: w.Name()}, task, 0, index)+"."+w.Meta.Namespace+".svc:"+port)
		}
	}
	own := strings.ToLower(at.Role.Name)
	task := fmt.Sprintf(`"task":{"type":%s,"index":%d}`, jsondoc.Marshal(own), at.Index)
	if !w.Object.(*kubeflow.TFJob).Spec.EnableDynamicWorker {
		return variables("TF_CONFIG", fmt.Sprintf(`{"cluster":%s,%s,"environment":"cloud"}`, jsondoc.Marshal(peers), task))
	}
	host, port := a.endpoint(w, at.Role, at.Index)
	self, workers, servers := host+"."+w.Meta.Namespace+".svc:"+port, map[int64]string{}, []string{}
	switch own {
	case "worker":
		workers[at.Index], servers = self, peers["ps"]
	case "ps":
		servers = []string{self}
	}
	return variables("TF_CONFIG", fmt.Sprintf(`{"cluster":{"worker":%s,"ps":%s},%s}`, jsondoc.Marshal(workers), jsondoc.Marshal(servers), task))
}
