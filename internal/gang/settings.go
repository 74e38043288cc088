package gang

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/muster-dev/muster/workload"
)

// Request is what a role asks of a scheduler's own grouper, in that scheduler's words.
type Request struct {
	// Minimum is how many of a Job's pods are to start together. Zero means that it does not say.
	Minimum int32
	// OwnGroup says that it asks for a shape of PodGroup which Muster does not make, and so is left to the grouper.
	OwnGroup bool
}

// Extras are the scheduler's own settings, which it reads from a workload only for the PodGroups that it makes
// itself. But for the priority class, they are written once, so a CRD that is too old for one just drops it.
type Extras struct {
	Labels, Annotations map[string]string
	// Spec holds fields that EncodeSpec never sets. It may be nil.
	Spec          json.RawMessage
	PriorityClass string
	// Topologies holds, by role, the constraint that each group of the role has for itself.
	Topologies map[string]json.RawMessage
}

// jobTemplate returns the metadata of the Jobs that a workload makes for a role, which is empty if it makes none.
func jobTemplate(role *workload.Role) *metav1.ObjectMeta {
	if role.Job == nil || role.Job.Metadata.ObjectMeta == nil {
		return &metav1.ObjectMeta{}
	}
	return role.Job.Metadata.ObjectMeta
}

// merged returns all labels and annotations of a workload and some roles. Of two values for a key, the
// workload's wins, and then the earlier role's.
func merged(w *workload.Workload, roles []*workload.Role) *metav1.ObjectMeta {
	sources := []*metav1.ObjectMeta{w.Meta, w.Run.ObjectMeta}
	for _, role := range roles {
		sources = append(sources, jobTemplate(role), &role.Template.ObjectMeta)
	}
	all := &metav1.ObjectMeta{Labels: map[string]string{}, Annotations: map[string]string{}}
	for _, source := range slices.Backward(sources) {
		maps.Copy(all.Labels, source.Labels)
		maps.Copy(all.Annotations, source.Annotations)
	}
	return all
}

// minimumOfJob reads a minimum from a workload that is a plain Job, or runs them. No scheduler reads it from another.
func minimumOfJob(w *workload.Workload, role *workload.Role, key string) int32 {
	text, _, _ := w.Annotation(key)
	minimum, err := strconv.ParseInt(text, 10, 32)
	if err != nil || !role.Group.MayBeShards {
		return 0
	}
	return int32(max(minimum, 0))
}

// withPrefix returns the entries whose keys start with a prefix, or nil.
func withPrefix(entries map[string]string, prefix string) (found map[string]string) {
	for key, value := range entries {
		if strings.HasPrefix(key, prefix) {
			found = labels.Merge(found, labels.Set{key: value})
		}
	}
	return found
}
