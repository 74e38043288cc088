package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WorkloadPolicy sets defaults and limits for the workloads that it matches. A default fills only
// what the user left unset, and a workload keeps the defaults that it was created with.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=wlp
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Priority",type=integer,JSONPath=`.spec.priority`
// +kubebuilder:printcolumn:name="Mode",type=string,JSONPath=`.spec.mode`
// +kubebuilder:printcolumn:name="Gang",type=string,JSONPath=`.spec.gang.backend`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// What the policy matches, and the defaults and limits that it sets.
	// +optional
	Spec WorkloadPolicySpec `json:"spec,omitzero"`
	// Whether the policy is in force.
	// +optional
	Status WorkloadPolicyStatus `json:"status,omitzero"`
}

// WorkloadPolicyList is a list of policies.
//
// +kubebuilder:object:root=true
type WorkloadPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []WorkloadPolicy `json:"items"`
}

// WorkloadPolicySpec says which workloads a policy matches and what it does to them.
//
// +kubebuilder:validation:XValidation:rule="!has(self.match) || !has(self.match.workloadSelector) || !(has(self.limits) || has(self.rules) || has(self.mode))",message="users choose their own labels, so a policy with a workloadSelector may not set limits, rules or mode"
// +kubebuilder:validation:XValidation:rule="!has(self.match) || !has(self.match.workloadSelector) || !has(self.stuck)",message="users choose their own labels, so a policy with a workloadSelector may not set stuck"
// +kubebuilder:validation:XValidation:rule="!has(self.match) || !has(self.match.workloadSelector) || !(has(self.validations) || has(self.exceptions))",message="users choose their own labels, so a policy with a workloadSelector may not set validations or exceptions"
type WorkloadPolicySpec struct {
	// Where matching policies set the same field, the higher priority wins, and then the name that sorts first.
	// +optional
	Priority int32 `json:"priority,omitempty"`
	// The workloads that the policy applies to. Empty matches all.
	// +optional
	Match Match `json:"match,omitzero"`
	// Enforce (the default) refuses errors. Warn turns errors into warnings. Audit changes and refuses
	// nothing, and reports what would have happened. A mode governs only what this policy sets. Muster's
	// own rules follow the strictest matching policy.
	// +optional
	Mode Mode `json:"mode,omitempty"`

	Defaults `json:",inline"`

	// Bounds on a workload. The limits of every matching policy apply, each in its own policy's mode.
	// +optional
	Limits *Limits `json:"limits,omitempty"`
	// A severity for each rule id: error, warning or "off". "muster rules" lists the ids.
	// +optional
	Rules map[string]Severity `json:"rules,omitempty"`
	// Rules of your own, in CEL. Those of every matching policy apply, each in its own policy's mode.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=256
	Validations []Validation `json:"validations,omitempty"`
	// Who may break which of this policy's validations and limits, or which built-in rule, until when.
	// +optional
	// +listType=atomic
	Exceptions []Exception `json:"exceptions,omitempty"`
	// When a workload counts as stuck, and what is done about it then.
	// +optional
	Stuck *Stuck `json:"stuck,omitempty"`
}

// Match selects workloads. All of its parts must hold.
type Match struct {
	// Kind names, such as Job or JobSet.
	// +optional
	// +listType=set
	Kinds []string `json:"kinds,omitempty"`
	// Selects by the labels of the workload's namespace.
	// +optional
	NamespaceSelector *metav1.LabelSelector `json:"namespaceSelector,omitempty"`
	// Selects by the workload's own labels.
	// +optional
	WorkloadSelector *metav1.LabelSelector `json:"workloadSelector,omitempty"`
	// Selects by whether a pod asks for an extended resource, such as a GPU or TPU, or has a resource claim.
	// +optional
	UsesAccelerators *bool `json:"usesAccelerators,omitempty"`
}

// Mode says how strictly a policy is applied.
//
// +kubebuilder:validation:Enum=Enforce;Warn;Audit
type Mode string

// The modes.
const (
	ModeEnforce Mode = "Enforce"
	ModeWarn    Mode = "Warn"
	ModeAudit   Mode = "Audit"
)

// Severity says what a rule's finding does.
//
// +kubebuilder:validation:Enum=error;warning;off
type Severity string

// The severities.
const (
	SeverityError   Severity = "error"
	SeverityWarning Severity = "warning"
	SeverityOff     Severity = "off"
)

// Limits bound a workload on create, on update and on scale.
type Limits struct {
	// The most pods that may exist at once, with the extra groups of a rolling update.
	// +optional
	// +kubebuilder:validation:Minimum=0
	MaxPods *int64 `json:"maxPods,omitempty"`
	// The most of each resource that those pods may request in all. Devices that they claim count under
	// CLASS.deviceclass.resource.k8s.io/devices, and under the extended resource of their DeviceClass.
	// +optional
	MaxResources corev1.ResourceList `json:"maxResources,omitempty"`
	// The longest activeDeadlineSeconds. A workload whose kind has that field must then set it, or get it as a default,
	// and must end when it passes.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxActiveDeadlineSeconds *int64 `json:"maxActiveDeadlineSeconds,omitempty"`
	// Label keys that the workload must have, each with a value.
	// +optional
	// +listType=set
	RequiredLabels []string `json:"requiredLabels,omitempty"`
	// The queues in which a workload's pods may wait.
	// +optional
	// +listType=set
	AllowedQueues []string `json:"allowedQueues,omitempty"`
	// Refuses a workload with pods that wait in no queue, or only in a scheduler's default one.
	// +optional
	RequireQueue bool `json:"requireQueue,omitempty"`
}

// WorkloadPolicyStatus says whether a policy is in force.
type WorkloadPolicyStatus struct {
	// Ready is False for a policy that is invalid, and therefore left out. Its reason is PartlyInForce
	// where only some entries are.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// The exceptions that have ended, and can be removed.
	// +optional
	// +listType=atomic
	ExpiredExceptions []Exception `json:"expiredExceptions,omitempty"`
}
