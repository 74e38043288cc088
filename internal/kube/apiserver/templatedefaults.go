package apiserver

import (
	corev1 "k8s.io/api/core/v1"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
)

// DefaultTemplate fills in what the API server does in the pod template of a built-in kind.
func DefaultTemplate(template *corev1.PodTemplateSpec) {
	holder := corev1.PodTemplate{Template: *template}
	coredefaults.SetObjectDefaults_PodTemplate(&holder)
	*template = holder.Template
}
