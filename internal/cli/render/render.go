// Package render shows what becomes of an admitted workload: the stored object, its pods as the scheduler
// would see them, and what the reconciler would create beside them.
package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"math/big"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/reconciler"
	"github.com/muster-dev/muster/workload"
)

// Rendering yields a workload and what comes of it, and holds one pod at a time. An error ends it.
type Rendering = iter.Seq2[Object, error]

// Object is a workload, a pod or something that Muster creates. Its JSON form is that of a diff.
type Object struct {
	report.Subject
	// Role is set on a pod that stands for all of its role's.
	Role      string     `json:"role,omitempty"`
	Additions []Addition `json:"additions"`
	// Created says that the whole object is Muster's. Its one addition is then its spec.
	Created bool `json:"created,omitempty"`

	whole json.RawMessage
}

// Addition is one value that Muster writes.
type Addition struct {
	Field string          `json:"field"`
	Value json.RawMessage `json:"value"`
	// Policy names the policy that asks for it, and Setting the field of that policy.
	Policy  string `json:"policy,omitempty"`
	Setting string `json:"setting,omitempty"`
}

// Alone renders the workload as it would be stored.
func (r *Renderer) Alone(yield func(Object, error) bool) {
	yield(r.stored(), nil)
}

// WithSamples adds the first pod of each role.
func (r *Renderer) WithSamples(yield func(Object, error) bool) {
	more := r.withDelegate(yield)
	for _, role := range r.predicted.Roles {
		if more && role.Total() > 0 {
			object, err := r.pod(role.First())
			object.Role = role.Name
			more = yield(object, err) && err == nil
		}
	}
}

// WithPods adds the pods that exist at first in each group, up to a number, and the reconciler's objects for those.
func (r *Renderer) WithPods(maxPods int) Rendering {
	return func(yield func(Object, error) bool) {
		shown := 0
		r.preview = reconciler.NewPreview(r.predicted)
		if !r.withDelegate(yield) {
			return
		}
		for position := range r.predicted.Positions() {
			if shown++; shown > maxPods {
				break
			}
			if object, err := r.pod(position); !yield(object, err) || err != nil {
				return
			}
		}
		for _, created := range r.preview.Objects() {
			if !yield(r.created(created), nil) {
				return
			}
		}
	}
}

// OmittedPods returns how many pods WithPods leaves out. It is not positive if there are none.
func OmittedPods(w *workload.Workload, maxPods int) *big.Int {
	omitted := big.NewInt(int64(-maxPods))
	for _, role := range w.Roles {
		omitted.Add(omitted, big.NewInt(role.Total()))
	}
	return omitted
}

// Renderer renders one workload.
type Renderer struct {
	subject   report.Subject
	outcome   admission.Outcome
	predicted *predict.Workload
	// sources maps each setting to its policy.
	sources map[string]string
	// preview is nil where the reconciler's objects are not shown.
	preview *reconciler.Preview
}

// New takes an admitted workload, and what is predicted of it.
func New(subject report.Subject, outcome admission.Outcome, predicted *predict.Workload) *Renderer {
	return &Renderer{subject: subject, outcome: outcome, predicted: predicted, sources: outcome.Policies.Sources()}
}

func (r *Renderer) stored() Object {
	return Object{Subject: r.subject, Additions: r.attribute(r.outcome.Additions), whole: r.outcome.Workload.Bare().JSON()}
}

// withDelegate yields the workload and, where its controller makes another with its templates, that.
func (r *Renderer) withDelegate(yield func(Object, error) bool) bool {
	made := r.outcome.Workload.Made
	return yield(r.stored(), nil) &&
		(made == nil || yield(Object{Subject: r.beside(made.Kind.DisplayName(), made.Name()), Additions: r.attribute(r.outcome.Delegated), whole: made.JSON()}, nil))
}

func (r *Renderer) pod(position workload.Position) (Object, error) {
	pod, err := r.predicted.TracedPodAt(position)
	if err != nil {
		return Object{}, fmt.Errorf("admit a pod of the role %q: %w", position.Role.Name, err)
	}
	if r.preview != nil {
		r.preview.Add(pod.Pod)
	}
	return Object{
		Subject:   r.beside(pod.Kind, cmp.Or(pod.Name, pod.GenerateName)),
		Additions: r.attribute(renumbered(pod.Additions)), whole: jsondoc.Marshal(pod.Pod),
	}, nil
}

func (r *Renderer) created(object client.Object) Object {
	whole := jsondoc.Marshal(object)
	return Object{
		Subject: r.beside(object.GetObjectKind().GroupVersionKind().Kind, object.GetName()), Created: true, whole: whole,
		Additions: []Addition{{Field: "spec", Value: jsondoc.New(whole).Get([]string{"spec"})}},
	}
}

// beside names an object that comes of the workload.
func (r *Renderer) beside(kind, name string) report.Subject {
	subject := r.subject
	subject.Kind, subject.Name = kind, name
	return subject
}

func (r *Renderer) attribute(additions []plan.Addition) []Addition {
	attributed := make([]Addition, len(additions))
	for i, a := range additions {
		attributed[i] = Addition{Field: a.Field, Value: a.Value}
		if policy := r.sources[a.Setting]; policy != "" {
			attributed[i].Policy, attributed[i].Setting = policy, a.Setting
		}
	}
	return attributed
}
