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

// Workload is the variable of that name. Users write the names in the tags, so those never change. The comments on
// its fields, and on those of Role, are in docs/validations.md.
type Workload struct {
	// Kind is the kind's name, as in a policy's `match.kinds`.
	Kind string `json:"kind"`
	// Name, Labels, Annotations and Namespace are the workload's own.
	Name        string            `json:"name"`
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
	Namespace   string            `json:"namespace"`
	// NamespaceLabels are the labels of that namespace.
	NamespaceLabels map[string]string `json:"namespaceLabels"`
	// Pods is the most pods that exist at once, as limits count them.
	Pods int64 `json:"pods"`
	// Resources maps each resource to the quantity that those request or claim. It always has `cpu` and `memory`.
	Resources Lazy[*Totals] `json:"resources"`
	// GPUs adds up the resources whose names end in `/gpu`.
	GPUs Lazy[int64] `json:"gpus"`
	// Queue is the first of Queues that meets `requireQueue`, or "".
	Queue Lazy[string] `json:"queue"`
	// Queues are all in which pods may wait.
	Queues Lazy[[]string] `json:"queues"`
	// PriorityClassName is the gang's, in a kind that has a field for it, or "".
	PriorityClassName string `json:"priorityClassName"`
	// Deadline is the longest `activeDeadlineSeconds`. It is unset if any part has none.
	Deadline *int64 `json:"deadline"`
	// SupportsDeadline says that the kind has that field.
	SupportsDeadline bool `json:"supportsDeadline"`
	// StopsAtDeadline says that the job neither restarts nor works on after it.
	StopsAtDeadline bool `json:"stopsAtDeadline"`
	// Roles has each role, also one that has no pods now.
	Roles []*Role `json:"roles"`
}

// Role is the variable of that name.
type Role struct {
	// Name is the name as written, such as `Worker`.
	Name string `json:"name"`
	// Pods is how many of its pods exist at once. An autoscaler's maximum counts.
	Pods int64 `json:"pods"`
	// Groups and PodsPerGroup are how many groups it is in, and its pods in each.
	Groups       int64 `json:"groups"`
	PodsPerGroup int64 `json:"podsPerGroup"`
	// Resources and GPUs are what one of its pods requests or claims.
	Resources Lazy[*Totals] `json:"resources"`
	GPUs      Lazy[int64]   `json:"gpus"`
	// Pod is a Kubernetes pod, with the defaults of its controller, the policies, LimitRanges and the API server. The
	// containers that a controller adds by its own settings are left out.
	Pod Lazy[*corev1.Pod] `json:"pod"`
	// Containers are those of Pod that the user wrote, init containers and sidecars first. The variable `container` is
	// one of them.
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
