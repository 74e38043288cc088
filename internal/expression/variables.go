// Package expression compiles and evaluates the CEL of a policy's validations, with Kubernetes' own libraries.
// Nothing is set up before the first expression is compiled.
package expression

import (
	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/types/ref"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// Variables are what one evaluation sees. Role and Container are nil where the expression's forEach has none.
type Variables struct {
	Workload  *Workload
	Role      *Role
	Container *corev1.Container
}

// Lazy is a field that is worked out only if an expression reads it.
type Lazy[T any] func() (T, error)

// Workload is the variable of that name. Users write the names in the tags, so those never change.
type Workload struct {
	Kind            string            `json:"kind"`
	Name            string            `json:"name"`
	Labels          map[string]string `json:"labels"`
	Annotations     map[string]string `json:"annotations"`
	Namespace       string            `json:"namespace"`
	NamespaceLabels map[string]string `json:"namespaceLabels"`
	// Pods, Resources and GPUs are at the workload's peak.
	Pods      int64         `json:"pods"`
	Resources Lazy[*Totals] `json:"resources"`
	GPUs      Lazy[int64]   `json:"gpus"`
	// Queue is the first of Queues that is named where its provider reads it.
	Queue  Lazy[string]   `json:"queue"`
	Queues Lazy[[]string] `json:"queues"`
	// PriorityClassName is the gang's, in a kind that has a field for it.
	PriorityClassName string `json:"priorityClassName"`
	// Deadline is in seconds.
	Deadline         *int64  `json:"deadline"`
	SupportsDeadline bool    `json:"supportsDeadline"`
	StopsAtDeadline  bool    `json:"stopsAtDeadline"`
	Roles            []*Role `json:"roles"`
}

// Role is the variable of that name.
type Role struct {
	Name         string `json:"name"`
	Pods         int64  `json:"pods"`
	Groups       int64  `json:"groups"`
	PodsPerGroup int64  `json:"podsPerGroup"`
	// Resources and GPUs are those of one pod.
	Resources Lazy[*Totals]     `json:"resources"`
	GPUs      Lazy[int64]       `json:"gpus"`
	Pod       Lazy[*corev1.Pod] `json:"pod"`
	// Containers are those of Pod that the user wrote, init containers first.
	Containers Lazy[[]*corev1.Container] `json:"containers"`
}

// Totals is a map from a resource to its amount.
type Totals struct {
	// Names are the keys. A claim may hold devices under other names too, so Of is asked about any.
	Names []corev1.ResourceName
	Of    func(corev1.ResourceName) (resource.Quantity, error)

	converted ref.Val
}

// The names of the variables.
const (
	workloadVariable  = "workload"
	roleVariable      = "role"
	containerVariable = "container"
)

// activation hands the variables to the interpreter.
type activation struct {
	*Variables
	schema *schema
}

func (a activation) ResolveName(name string) (any, bool) {
	switch {
	case name == workloadVariable:
		return a.schema.NativeToValue(a.Workload), true
	case name == roleVariable && a.Role != nil:
		return a.schema.NativeToValue(a.Role), true
	case name == containerVariable && a.Container != nil:
		return a.schema.NativeToValue(a.Container), true
	}
	return nil, false
}

func (activation) Parent() cel.Activation {
	return nil
}
