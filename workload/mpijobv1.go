package workload

import (
	"cmp"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

var mpiJobV1Kind = kubeflowKind(kubeflow.MPIJobKind, kubeflow.MPIJobPlural, false, mpiV1Adapter{kubeflowAdapter{
	object: func() runtime.Object { return &kubeflow.MPIJob{} },
	parts: func(object runtime.Object) kubeflowJob {
		job := object.(*kubeflow.MPIJob)
		return kubeflowJob{job.Spec.MPIReplicaSpecs, &job.Spec.RunPolicy, &job.Status}
	},
	specsField:    "mpiReplicaSpecs",
	roles:         []kubeflow.ReplicaType{kubeflow.MPIJobReplicaTypeLauncher, kubeflow.MPIJobReplicaTypeWorker},
	restartPolicy: kubeflow.MPIJobDefaultRestartPolicy,
}})

type mpiV1Adapter struct{ kubeflowAdapter }

func (a mpiV1Adapter) translate(w *Workload) {
	a.kubeflowAdapter.translate(w)
	w.Network, w.HidesUnready = NetworkNone, false
	w.Elastic = elasticHorovod(w, w.object.(*kubeflow.MPIJob).Spec.SlotsPerWorker)
	if launcher := w.Role(mpiLauncher); launcher != nil {
		launcher.WaitsForPeers = true // In an init container that the controller adds.
		launcher.OwnServiceAccount = true
	}
	specs := a.parts(w.object).specs
	if worker := w.Role(mpiWorker); worker != nil && specs[kubeflow.ReplicaType(worker.Name)].Replicas == nil {
		worker.Pods, worker.Indexes = 0, 0
	}
}

func (a mpiV1Adapter) complete(w *Workload, at Position, pod *corev1.Pod) {
	a.kubeflowAdapter.complete(w, at, pod)
	if pod.Labels[kubeflow.ReplicaTypeLabel] == mpiLauncher {
		delete(pod.Labels, kubeflow.ReplicaIndexLabel)
		pod.Spec.ServiceAccountName = cmp.Or(pod.Spec.ServiceAccountName, pod.Name)
		mountInFirstContainer(pod, "mpi-job-kubectl", "/opt/kube", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	}
	mountMPIConfig(pod, w.Name())
}

func (mpiV1Adapter) locate(pod *corev1.Pod) (Member, bool) {
	member, found := locateMPIPod(pod, pod.Labels[kubeflow.ReplicaTypeLabel])
	member.Attempt = controllerUID(pod)
	return member, found
}

func (mpiV1Adapter) hostname(m Member, role string, replica, index int64) string {
	return mpiAdapter{}.hostname(m, role, replica, index)
}
