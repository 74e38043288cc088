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

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/cli/report"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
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
func Alone(subject report.Subject, outcome admission.Outcome) Rendering {
	return func(yield func(Object, error) bool) {
		yield(newRenderer(subject, outcome).stored(), nil)
	}
}

// WithSamples adds the first pod of each role.
func WithSamples(subject report.Subject, outcome admission.Outcome) Rendering {
	return func(yield func(Object, error) bool) {
		r := newRenderer(subject, outcome)
		if !yield(r.stored(), nil) {
			return
		}
		for _, role := range outcome.Workload.Roles {
			if role.Total() == 0 {
				continue
			}
			object, err := r.pod(role.First())
			if object.Role = role.Name; !yield(object, err) || err != nil {
				return
			}
		}
	}
}

// WithPods adds the pods that exist at first in each group, up to a number, and the reconciler's objects for those.
func WithPods(subject report.Subject, outcome admission.Outcome, maxPods int) Rendering {
	return func(yield func(Object, error) bool) {
		r, shown := newRenderer(subject, outcome), 0
		if !yield(r.stored(), nil) {
			return
		}
		for position := range outcome.Workload.Positions() {
			if shown++; shown > maxPods {
				break
			}
			if object, err := r.pod(position); !yield(object, err) || err != nil {
				return
			}
		}
		for _, created := range r.preview.Objects(outcome.Workload) {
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

type renderer struct {
	subject report.Subject
	outcome admission.Outcome
	// sources maps each setting to its policy.
	sources map[string]string
	preview reconciler.Preview
}

func newRenderer(subject report.Subject, outcome admission.Outcome) *renderer {
	return &renderer{subject: subject, outcome: outcome, sources: outcome.Policies.InForce().Sources()}
}

func (r *renderer) stored() Object {
	return Object{Subject: r.subject, Additions: r.attribute(r.outcome.Additions), whole: r.outcome.Object}
}

func (r *renderer) pod(position workload.Position) (Object, error) {
	pod := r.outcome.Workload.Pod(position)
	result, err := defaulting.Pod(pod)
	if err != nil {
		return Object{}, fmt.Errorf("admit a pod of the role %q: %w", position.Role.Name, err)
	}
	r.preview.Add(pod)
	return Object{
		Subject:   r.beside(pod.Kind, cmp.Or(pod.Name, pod.GenerateName)),
		Additions: r.attribute(renumbered(result.Additions)), whole: jsondoc.Marshal(pod),
	}, nil
}

func (r *renderer) created(object client.Object) Object {
	whole := jsondoc.Marshal(object)
	return Object{
		Subject: r.beside(object.GetObjectKind().GroupVersionKind().Kind, object.GetName()), Created: true, whole: whole,
		Additions: []Addition{{Field: "spec", Value: jsondoc.New(whole).Get([]string{"spec"})}},
	}
}

// beside names an object that comes of the workload.
func (r *renderer) beside(kind, name string) report.Subject {
	subject := r.subject
	subject.Kind, subject.Name = kind, name
	return subject
}

func (r *renderer) attribute(additions []plan.Addition) []Addition {
	attributed := make([]Addition, len(additions))
	for i, a := range additions {
		attributed[i] = Addition{Field: a.Field, Value: a.Value}
		if policy := r.sources[a.Setting]; policy != "" {
			attributed[i].Policy, attributed[i].Setting = policy, a.Setting
		}
	}
	return attributed
}
