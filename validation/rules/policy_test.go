package rules_test

import (
	"testing"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/testing/build"
)

func TestCheckPolicy(t *testing.T) {
	for spec, field := range map[string]string{
		"{}":                                 "",
		"match: {kinds: [Jobset]}":           "spec.match.kinds[0]",
		"mode: audit":                        "spec.mode",
		"gang: {backend: yunikorn}":          "spec.gang.backend",
		"job: {activeDeadlineSeconds: 0}":    "spec.job.activeDeadlineSeconds",
		"queue: {name: Research}":            "spec.queue.name",
		"rules: {gang-sise: warning}":        "spec.rules[gang-sise]",
		"rules: {gang-size: info}":           "spec.rules[gang-size]",
		"rules: {limit-pods: warning}":       "spec.rules[limit-pods]",
		"limits: {maxResources: {gpu: 1}}":   "spec.limits.maxResources[gpu]",
		"pod: {restartPolicy: Always}":       "spec.pod.restartPolicy",
		"pod: {labels: {muster.dev/a: b}}":   "spec.pod.labels[muster.dev/a]",
		"pod: {labels: {a: b-}}":             "spec.pod.labels[a]",
		"pod: {initContainers: [{name: a}]}": "spec.pod.initContainers[0].image",

		"{match: {workloadSelector: {}}, mode: Warn}":                                   "spec.match.workloadSelector",
		"match: {namespaceSelector: {matchExpressions: [{key: a, operator: In}]}}":      "spec.match.namespaceSelector.matchExpressions[0].values",
		"{gang: {backend: scheduler-plugins}, queue: {provider: scheduler}}":            "spec.queue.provider",
		"container: {resources: {requests: {cpu: 2}, limits: {cpu: 1}}}":                "spec.container.resources.requests",
		"container: {resources: {limits: {memory: 512m}}}":                              "spec.container.resources.limits[memory]",
		"container: {volumeMounts: [{name: theirs, mountPath: /a}]}":                    "",
		"container: {env: [{name: A, valueFrom: {fieldRef: {fieldPath: spec.bogus}}}]}": "spec.container.env[0].valueFrom.fieldRef.fieldPath",
	} {
		errs := admission.Builtin().CheckPolicy(build.Policy("p", spec))
		if field == "" && len(errs) > 0 || field != "" && (len(errs) != 1 || errs[0].Field != field) {
			t.Errorf("%s: got %v, want an error at %q", spec, errs, field)
		}
	}
}
