package declared

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// adapter serves one declared kind.
type adapter struct{ *Spec }

// object is the metadata of a workload, and what Translate has read of the rest and the model does not hold.
type object struct {
	metav1.PartialObjectMetadata `json:",inline"`

	reader    reader
	counts    []constraint.Bound
	subdomain string
	volumes   []corev1.Volume
	claims    []string
	// requests goes by the name of a role.
	requests map[string]corev1.ResourceList
}

func (adapter) NewObject() runtime.Object { return &object{} }

func (a adapter) Translate(w *workload.Workload) {
	o := w.Object.(*object)
	r := &o.reader
	r.top, o.requests = value{Result: gjson.ParseBytes(w.JSON())}, map[string]corev1.ResourceList{}
	group := w.AddGroup(1, nil, a.translateRoles(w, o)...)
	group.GangOnRequest, group.Resizable, group.InOrder = true, true, r.holds(a.Pods.InOrder, nil)
	// Peers are named from index 0.
	first := min(max(ptr.Deref(r.number(r.get(a.Pods.FirstIndex)), 0), 0), mostPods)
	group.Unindexed = a.Pods.IndexLabel == "" || first > 0
	for _, role := range group.Roles {
		if a.Pods.IndexLabel != "" {
			role.FirstIndex, role.Indexes = first, role.Pods
		}
	}
	if o.subdomain = r.text(r.get(a.Pods.Subdomain)); o.subdomain != "" {
		w.Network = workload.NetworkSubdomain
	}
	a.translateVolumes(w, o)
	w.Fields.BackoffLimit, w.Fields.Deadline, w.Fields.TTL = r.field(a.BackoffLimit), r.field(a.ActiveDeadlineSeconds), r.field(a.TTLSecondsAfterFinished)
	w.Selector, w.Status = a.selector(r), a.status(r)
}

func (r *reader) field(path Path) []workload.Field {
	if path == "" {
		return nil
	}
	v := r.get(path)
	return []workload.Field{{Path: v.path, Value: r.number(v)}}
}

func (a adapter) translateVolumes(w *workload.Workload, o *object) {
	r := &o.reader
	for _, source := range a.Volumes {
		if source.Name != "" {
			o.volumes = append(o.volumes, corev1.Volume{Name: source.Name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
		}
		for _, item := range r.items(r.get(source.List)) {
			if volume := decode[corev1.Volume](r, item, "a volume"); volume != nil {
				o.volumes = append(o.volumes, *volume)
			}
		}
		for _, item := range r.items(r.get(source.ClaimTemplates)) {
			if claim := decode[corev1.PersistentVolumeClaim](r, item, "a claim template"); claim != nil {
				o.claims, w.ClaimTemplates = append(o.claims, claim.Name), append(w.ClaimTemplates, workload.ClaimTemplate{Spec: &claim.Spec, Path: item.path})
			}
		}
	}
}

// selector is empty, and so takes every pod, where nothing but their owner tells the workload's own.
func (a adapter) selector(r *reader) *metav1.LabelSelector {
	stated := decode[metav1.LabelSelector](r, r.get(a.Pods.Selector), "a label selector")
	if _, err := metav1.LabelSelectorAsSelector(stated); stated != nil && err == nil {
		return stated
	}
	if a.Pods.NameLabel != "" {
		return nil
	}
	return &metav1.LabelSelector{}
}

func (a adapter) status(r *reader) workload.Status {
	stored := r.top.Get("status")
	status := workload.Status{Suspended: r.boolean(r.get(a.Suspend))}
	// The API server gives a built-in kind a status of zeros.
	for _, entry := range stored.ForEach {
		status.Observed = status.Observed || !slices.Contains([]string{"0", "{}", "null", `""`}, entry.Raw)
	}
	for _, item := range stored.Get("conditions").Array() {
		if condition := decode[metav1.Condition](&reader{}, value{Result: item}, ""); condition != nil {
			status.Conditions = append(status.Conditions, *condition)
		}
	}
	status.Succeeded, status.Failed = r.holds(a.Succeeded, status.Conditions), r.holds(a.Failed, status.Conditions)
	if status.Failed && a.Failed.Field != "" {
		message := string(a.Failed.Field) + " is " + r.top.Get(string(a.Failed.Field)).String()
		if !meta.IsStatusConditionTrue(status.Conditions, "Failed") {
			status.Conditions = append(status.Conditions, metav1.Condition{Type: "Failed", Status: metav1.ConditionTrue, Message: message})
		}
	}
	return status
}

func (a adapter) Constrain(w *workload.Workload, c *constraint.Set) {
	o := w.Object.(*object)
	c.Mismatches, c.Counts = o.reader.mismatches, o.counts
	c.Roles = constraint.Roles{Path: workload.NewPath(cmp.Or(a.Roles[0].entries(), a.Roles[0].Template).steps()...).Field(), FoldsCase: true}
	if a.MaxNameLength != nil {
		c.Names = append(c.Names, constraint.Name{What: "name", Longest: w.Name(), Uses: 1, Limit: int(*a.MaxNameLength)})
	}
	for _, role := range w.Roles {
		if role.Idle() {
			continue
		}
		if a.Pods.Subdomain != "" {
			c.NameSyntax, c.NameReason = validation.IsDNS1123Label, "the host names of its pods are made from it"
			c.Names = append(c.Names, constraint.Name{What: "host name", Longest: w.Hostname(role.Last()), Uses: 1, Limit: validation.DNS1123LabelMaxLength})
		}
		if restart := role.Template.Spec.RestartPolicy; restart != "" {
			c.RestartPolicies = append(c.RestartPolicies, constraint.Choice{
				Text:    constraint.Text{Path: role.TemplatePath.Child("spec", "restartPolicy").Field(), Value: string(restart)},
				Allowed: []string{string(corev1.RestartPolicyAlways), string(corev1.RestartPolicyOnFailure), string(corev1.RestartPolicyNever)},
			})
		}
	}
}
