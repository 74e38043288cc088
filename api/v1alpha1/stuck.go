package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Stuck says when the server takes a workload to be stuck, and what it does then.
type Stuck struct {
	// How long a workload must have been stuck, such as 90s, 15m or 1h30m. The default is 5m.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:MaxLength=32
	// +kubebuilder:validation:Pattern=`^([0-9]{1,6}(\.[0-9]+)?(ms|s|m|h))+$`
	After *metav1.Duration `json:"after,omitempty"`
	// Report (the default) writes an Event. Suspend also suspends a workload that holds accelerators, has never been
	// wholly ready, and has a fault that waiting will not mend. It needs the chart value stuck.allowSuspend.
	// +optional
	Action StuckAction `json:"action,omitempty"`
}

// StuckAction is what is done about a stuck workload.
//
// +kubebuilder:validation:Enum=Report;Suspend
type StuckAction string

// The actions.
const (
	StuckReport  StuckAction = "Report"
	StuckSuspend StuckAction = "Suspend"
)
