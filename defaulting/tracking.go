package defaulting

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/workload"
)

// instanceLabel is how Argo CD knows its objects before version 3. Most charts set it too.
const instanceLabel = "app.kubernetes.io/instance"

// trackingKeys are the labels and annotations that only Argo CD and Flux write.
var trackingKeys = []string{
	"argocd.argoproj.io/tracking-id",
	"argocd.argoproj.io/instance",
	"kustomize.toolkit.fluxcd.io/name",
	"helm.toolkit.fluxcd.io/name",
}

// tracked says whether a GitOps tool or a controller may create the workload again once it is deleted.
func tracked(w *workload.Workload) bool {
	has := func(key string) bool { return w.Meta.Labels[key] != "" || w.Meta.Annotations[key] != "" }
	return metav1.GetControllerOfNoCopy(w.Meta) != nil || slices.ContainsFunc(trackingKeys, has) || has(instanceLabel) && !installedByHelm(w.Meta)
}

// installedByHelm tells a release from a chart that Argo CD has only rendered, which has the same labels.
// Helm annotates all that it installs but hooks, and is the field manager of those too.
func installedByHelm(meta *metav1.ObjectMeta) bool {
	return meta.Annotations["meta.helm.sh/release-name"] != "" ||
		slices.ContainsFunc(meta.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == "helm" })
}
