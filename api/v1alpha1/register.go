// Package v1alpha1 defines WorkloadPolicy: a platform team's defaults and limits for all workload kinds.
//
// +kubebuilder:object:generate=true
// +groupName=muster.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

//go:generate go tool controller-gen object crd:generateEmbeddedObjectMeta=true paths=. output:crd:dir=.

// GroupVersion is the API group and version of WorkloadPolicy.
var GroupVersion = schema.GroupVersion{Group: "muster.dev", Version: "v1alpha1"}

// AddToScheme registers WorkloadPolicy.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &WorkloadPolicy{}, &WorkloadPolicyList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
