package plan

import (
	"encoding/json"
	"strings"

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
)

// Record is what Muster remembers on the workload itself, so that an update needs no policy.
type Record struct {
	Version int `json:"v"`
	// Defaults are the ones that the workload was created with.
	Defaults v1alpha1.Defaults `json:"defaults,omitzero"`
	// Confined says that a quota limited affinity across namespaces when the workload was created.
	Confined bool `json:"confined,omitempty"`
	// DeadlineLimit is the longest deadline that was enforced when the workload was created, if any was.
	DeadlineLimit int64 `json:"deadlineLimit,omitempty"`
	// LeavesQueue says that the policy's queue in Kueue was left out, since an ancestor may be in one.
	LeavesQueue bool `json:"leavesQueue,omitempty"`
	// Added leaves out Muster's own label and annotation, which are never the user's.
	Added []Addition `json:"added,omitempty"`
}

// Addition is one value that Muster wrote.
type Addition struct {
	// Path names list elements by their name.
	Path  []string        `json:"path"`
	Value json.RawMessage `json:"value"`
	// Element says that Value is one element of the list at Path.
	Element bool `json:"element,omitempty"`
	// ServerDefault is what the API server puts at Path when the user leaves it out.
	ServerDefault json.RawMessage `json:"serverDefault,omitempty"`

	// Field is the path as users read it. It is not stored.
	Field string `json:"-"`
	// Setting is the policy field behind the addition, such as pod.labels[team], if any. It is not stored.
	Setting string `json:"-"`
}

// Key is equal for two additions that write to the same place.
func (a Addition) Key() string {
	key := strings.Join(a.Path, "\x00")
	if a.Element {
		key += "\x00" + string(a.Value)
	}
	return key
}

// ReadRecord returns the record in a workload's annotations.
func ReadRecord(annotations map[string]string) (*Record, error) {
	return read(annotations, func(r *Record) int { return r.Version })
}

// String returns the record as it is stored.
func (r *Record) String() string {
	return string(jsondoc.Marshal(r))
}
