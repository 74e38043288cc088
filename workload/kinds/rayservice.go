package kinds

import (
	"cmp"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
)

var rayServiceKind = &workload.Kind{
	GroupVersionKind: ray.GroupVersion.WithKind(rayServiceName),
	Resource:         "rayservices",
	Children:         []workload.Child{{Kind: rayClusterKind, Mirrors: isRayServicesCluster}},
	Suspend:          specPath.Child("suspend"),
	ListKeys:         rayListKeys,
	Edits:            workload.EditsRolled,
	Adapter:          rayServiceAdapter{},
}

func isRayServicesCluster(w *workload.Workload, name string) bool {
	status := &w.Object.(*ray.RayService).Status
	return name == status.ActiveServiceStatus.RayClusterName || name == status.PendingServiceStatus.RayClusterName
}

type rayServiceAdapter struct{}

func (rayServiceAdapter) NewObject() runtime.Object { return &ray.RayService{} }

// cluster returns the one that the spec describes. In an upgrade, that is the pending one.
func (rayServiceAdapter) cluster(w *workload.Workload) rayCluster {
	service := w.Object.(*ray.RayService)
	return rayCluster{
		RayClusterSpec: &service.Spec.RayClusterSpec, w: w, path: specPath.Child("rayClusterConfig"), creator: rayServiceName,
		name: cmp.Or(service.Status.PendingServiceStatus.RayClusterName, service.Status.ActiveServiceStatus.RayClusterName, w.Name()+raySuffix),
	}
}

func (a rayServiceAdapter) Translate(w *workload.Workload) {
	service := w.Object.(*ray.RayService)
	a.cluster(w).translate()
	w.Selector = madeByKubeRay
	w.Status = workload.Status{
		// Kueue suspends the cluster's spec.
		Suspended:  service.Spec.Suspend || ptr.Deref(service.Spec.RayClusterSpec.Suspend, false),
		Observed:   len(service.Status.Conditions) > 0,
		ManagedBy:  ptr.Deref(service.Spec.ManagedBy, ""),
		Conditions: service.Status.Conditions,
	}
	// The operator never takes up a service again that has timed out.
	if ready := meta.FindStatusCondition(service.Status.Conditions, string(ray.RayServiceReady)); ready != nil {
		w.Status.Failed = ready.Reason == string(ray.RayServiceInitializingTimeout)
	}
}

func (a rayServiceAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.cluster(w).node(at).complete(pod)
}

func (a rayServiceAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.cluster(w).node(at).configure(pod)
}

func (rayServiceAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	return locateInParent(pod)
}

func (rayServiceAdapter) Hostname(_ workload.Member, role string, replica, index int64) string {
	return rayHostname(role, replica, index)
}
