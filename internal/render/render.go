// Package render shows what becomes of an admitted workload: the stored object, its pods as the scheduler
// would see them, and what the reconciler would create beside them.
package render

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/defaulting"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/jsondoc"
	"github.com/muster-dev/muster/internal/plan"
	"github.com/muster-dev/muster/internal/reconciler"
	"github.com/muster-dev/muster/internal/report"
	"github.com/muster-dev/muster/workload"
)

// Rendering is one workload and what comes of it.
type Rendering struct {
	Objects []Object
	// OmittedPods is nil unless pods were left out for their number.
	OmittedPods *big.Int
}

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
	return newRenderer(subject, outcome).Rendering
}

// WithSamples adds the first pod of each role.
func WithSamples(subject report.Subject, outcome admission.Outcome) (Rendering, error) {
	r := newRenderer(subject, outcome)
	for _, role := range outcome.Workload.Roles {
		if role.Total() == 0 {
			continue
		}
		if err := r.addPod(role.First(), role.Name); err != nil {
			return Rendering{}, err
		}
	}
	return r.Rendering, nil
}

// WithPods adds the pods that exist at first in each group, up to a number, and the reconciler's objects for those.
func WithPods(subject report.Subject, outcome admission.Outcome, maxPods int) (Rendering, error) {
	r := newRenderer(subject, outcome)
	for position := range r.workload.Positions() {
		if len(r.pods) == maxPods {
			r.OmittedPods = big.NewInt(int64(-maxPods))
			for _, role := range r.workload.Roles {
				r.OmittedPods.Add(r.OmittedPods, big.NewInt(role.Total()))
			}
			break
		}
		if err := r.addPod(position, ""); err != nil {
			return Rendering{}, err
		}
	}
	for _, created := range reconciler.Objects(r.workload, r.pods) {
		whole := jsondoc.Marshal(created)
		r.Objects = append(r.Objects, Object{
			Subject: r.beside(created.GetObjectKind().GroupVersionKind().Kind, created.GetName()), Created: true, whole: whole,
			Additions: []Addition{{Field: "spec", Value: jsondoc.New(whole).Get([]string{"spec"})}},
		})
	}
	return r.Rendering, nil
}

type renderer struct {
	Rendering
	subject  report.Subject
	workload *workload.Workload
	// sources maps each setting to its policy.
	sources map[string]string
	pods    []*corev1.Pod
}

func newRenderer(subject report.Subject, outcome admission.Outcome) *renderer {
	r := &renderer{subject: subject, workload: outcome.Workload, sources: outcome.Policies.InForce().Sources()}
	r.Objects = []Object{{Subject: subject, Additions: r.attribute(outcome.Additions), whole: outcome.Object}}
	return r
}

func (r *renderer) addPod(position workload.Position, standsFor string) error {
	pod := r.workload.Pod(position)
	result, err := defaulting.Pod(pod)
	if err != nil {
		return fmt.Errorf("admit a pod of the role %q: %w", position.Role.Name, err)
	}
	r.pods = append(r.pods, pod)
	r.Objects = append(r.Objects, Object{
		Subject: r.beside(pod.Kind, cmp.Or(pod.Name, pod.GenerateName)), Role: standsFor,
		Additions: r.attribute(renumbered(result.Additions)), whole: jsondoc.Marshal(pod),
	})
	return nil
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
