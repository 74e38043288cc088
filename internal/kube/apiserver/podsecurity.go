package apiserver

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

var podSecurityChecks = sync.OnceValue(func() policy.Evaluator {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	utilruntime.Must(err)
	return evaluator
})

// PodSecurity is the level that a namespace enforces.
type PodSecurity struct {
	enforced psa.LevelVersion
}

// Violation is one check of that level which a pod fails, in Kubernetes' words.
type Violation struct {
	Reason, Detail string
}

// PodSecurityOf reads a namespace's labels, and says whether they restrict anything. A cluster's own default
// level and exemptions are in the API server's configuration, which nobody else can read.
func PodSecurityOf(labels map[string]string) (PodSecurity, bool) {
	if _, labelled := labels[psa.EnforceLevelLabel]; !labelled {
		return PodSecurity{}, false
	}
	// The API server too takes a label that does not parse for the strictest.
	parsed, _ := psa.PolicyToEvaluate(labels, psa.Policy{Enforce: psa.LevelVersion{Version: psa.LatestVersion()}})
	return PodSecurity{parsed.Enforce}, parsed.Enforce.Level != psa.LevelPrivileged
}

// Level returns baseline or restricted.
func (p PodSecurity) Level() string {
	return string(p.enforced.Level)
}

// Violations returns the checks that a pod fails both on the compiled release and on an older one.
func (p PodSecurity) Violations(pod *corev1.Pod, oldest Release) []Violation {
	violations := violationsOf(p.enforced, pod)
	if version := psa.MajorMinorVersion(1, int(oldest)); len(violations) > 0 && version.Older(p.enforced.Version) {
		old := violationsOf(psa.LevelVersion{Level: p.enforced.Level, Version: version}, pod)
		violations = slices.DeleteFunc(violations, func(v Violation) bool {
			return !slices.ContainsFunc(old, func(o Violation) bool { return o.Reason == v.Reason })
		})
	}
	return violations
}

func violationsOf(level psa.LevelVersion, pod *corev1.Pod) (violations []Violation) {
	defaulted := &corev1.Pod{Spec: *pod.Spec.DeepCopy()}
	defaultPod(defaulted) // A volume without a source is an emptyDir.
	for _, result := range podSecurityChecks().EvaluatePod(level, &pod.ObjectMeta, &defaulted.Spec) {
		if !result.Allowed {
			violations = append(violations, Violation{result.ForbiddenReason, result.ForbiddenDetail})
		}
	}
	return violations
}
