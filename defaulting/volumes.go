package defaulting

import (
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

// fillMountedVolumes writes the policy's volumes that the user's own containers mount. The API server
// refuses a template without them, so they cannot wait for pod admission.
//
// A built-in kind merges this list by name, and so does Argo CD's diff of it. In a custom resource, the
// user's list stays as it is, and Child completes the objects that are made from it, unless the kind's
// webhook would refuse it before that.
func (p *planner) fillMountedVolumes(role *workload.Role) {
	path := role.TemplatePath.Child("spec", "volumes")
	if !p.w.Kind.Builtin && !p.w.Kind.JudgesTemplates && p.hasOwnList(path) {
		return
	}
	for _, volume := range unmetVolumes(p.w, role, p.policyVolumes) {
		if p.w.Kind.Builtin {
			volume = apiserver.StoredVolume(volume)
		}
		p.fill(change{path: path, value: jsondoc.Marshal(volume), element: true, setting: policy.Setting("pod.volumes", volume.Name), reshapes: true})
	}
}

// volumeOffer gives the volumes that a template's pods get from a policy.
type volumeOffer func(*corev1.PodTemplateSpec) []corev1.Volume

func (p *planner) policyVolumes(*corev1.PodTemplateSpec) []corev1.Volume {
	return p.defaults.Pod.Volumes
}

func plannedVolumes(template *corev1.PodTemplateSpec) []corev1.Volume {
	p, err := plan.Read(template.Annotations)
	if err != nil {
		return nil
	}
	return p.Pod.Volumes
}

// unmetVolumes returns the offered volumes that a role mounts, and gets from neither its template nor its controller.
func unmetVolumes(w *workload.Workload, role *workload.Role, offer volumeOffer) []corev1.Volume {
	own := sets.New[string]()
	for _, volume := range role.Template.Spec.Volumes {
		own.Insert(volume.Name)
	}
	for _, container := range role.Containers() {
		if slices.ContainsFunc(container.VolumeMounts, func(m corev1.VolumeMount) bool { return !own.Has(m.Name) }) {
			return mountedAndMissing(&w.Pod(role.First()).Spec, offer(role.Template))
		}
	}
	return nil // The usual case, which reads no plan and copies no pod.
}

func mountedAndMissing(spec *corev1.PodSpec, volumes []corev1.Volume) []corev1.Volume {
	return slices.DeleteFunc(slices.Clone(volumes), func(v corev1.Volume) bool { return hasVolume(spec, v.Name) || !podspec.Mounts(spec, v.Name) })
}

// WithMountedVolumes returns a planned workload with the templates that its children will have.
func WithMountedVolumes(w *workload.Workload) *workload.Workload {
	return withMountedVolumes(w, plannedVolumes)
}

func withMountedVolumes(w *workload.Workload, offer volumeOffer) *workload.Workload {
	var document *jsondoc.Document
	for _, role := range w.Roles {
		if role.Ignored {
			continue
		}
		for _, volume := range unmetVolumes(w, role, offer) {
			if document == nil {
				document = jsondoc.New(w.JSON())
			}
			document.Append(role.TemplatePath.Child("spec", "volumes").Steps(), jsondoc.Marshal(volume))
		}
	}
	if document == nil {
		return w
	}
	completed, err := w.Reread(document.Bytes())
	if err != nil {
		return w // A volume has the type of its list, so this does not happen.
	}
	return completed
}

// child is what Child reads of a Job or a StatefulSet.
type child struct {
	Spec struct {
		Template             corev1.PodTemplateSpec         `json:"template"`
		VolumeClaimTemplates []corev1.PersistentVolumeClaim `json:"volumeClaimTemplates"`
	} `json:"spec"`
}

// Child returns the patch that gives a Job or StatefulSet the planned volumes that its template mounts
// and lacks. Like Pod, it needs nothing but the object.
func Child(object []byte) ([]jsondoc.Operation, error) {
	var c child
	if err := jsondoc.Decode(object, &c); err != nil {
		return nil, fmt.Errorf("decode the pod template: %w", err)
	}
	template := &c.Spec.Template
	for _, claim := range c.Spec.VolumeClaimTemplates {
		template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: claim.Name})
	}
	document, managers := jsondoc.New(object), readManagers(object)
	// A controller that applies the object owns the volume, so that one of the user's can take its name later.
	applier := slices.IndexFunc(managers, func(m manager) bool { return m.applies && manages(m.fields, []string{"spec", "template"}) })
	for _, volume := range mountedAndMissing(&template.Spec, plannedVolumes(template)) {
		value := jsondoc.Marshal(apiserver.StoredVolume(volume))
		document.Append([]string{"spec", "template", "spec", "volumes"}, value)
		if applier >= 0 {
			managers[applier].claim([]string{"f:spec", "f:template", "f:spec", "f:volumes", elementStep(volume.Name)}, gjson.ParseBytes(value))
		}
	}
	if applier >= 0 && len(document.Patch()) > 0 {
		writeManagers(document, managers)
	}
	return document.Patch(), nil
}
