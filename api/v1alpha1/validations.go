package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Validation is a rule of the platform team's own, on every kind.
type Validation struct {
	// A DNS label. The rule id of a finding is POLICY/NAME.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name"`
	// What the expression is evaluated for: the workload (the default), each role, or each container, init container and sidecar.
	// +optional
	ForEach Scope `json:"forEach,omitempty"`
	// CEL that must be true, over the variables workload, role and container. One that fails counts as false.
	// +kubebuilder:validation:MaxLength=16384
	Expression string `json:"expression"`
	// What a user is told where it is false. The default is the expression.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Message string `json:"message,omitempty"`
	// An error (the default) follows the policy's mode. A warning refuses nothing.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self != 'off'",message="must be error or warning"
	Severity Severity `json:"severity,omitempty"`
}

// Scope says what an expression is evaluated for. Each is the name of a variable too.
//
// +kubebuilder:validation:Enum=workload;role;container
type Scope string

// The scopes.
const (
	ScopeWorkload  Scope = "workload"
	ScopeRole      Scope = "role"
	ScopeContainer Scope = "container"
)

// Exception lets some workloads break some rules for a time. Their errors become warnings.
type Exception struct {
	// The names of this policy's validations, the ids of its limits, such as limit-pods, or the ids of built-in rules.
	// +kubebuilder:validation:MinItems=1
	// +listType=set
	Rules []string `json:"rules"`
	// The namespace of the workloads.
	Namespace string `json:"namespace"`
	// Their name, in which * stands for any text and ? for one character. Empty means all.
	// +optional
	Name string `json:"name,omitempty"`
	// When it ends, such as "2027-02-01T00:00:00Z". Workloads that exist by then are left alone.
	Expires metav1.Time `json:"expires"`
	// Why it was granted. Users see this in each warning.
	// +kubebuilder:validation:MaxLength=1024
	Reason string `json:"reason"`
}
