package apiserver_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

func TestValidateSpec(t *testing.T) {
	const badPod = `template: {metadata: {labels: {a: b-}}, spec: {restartPolicy: Never, containers: [{name: A}]}}`
	for name, c := range map[string]struct {
		object runtime.Object
		want   []string
	}{
		"a Job's pod is left to ValidatePod": {fromYAML[batchv1.Job](t, `{spec: {`+badPod+`}}`), nil},
		"a Job's rule names a container": {
			fromYAML[batchv1.Job](t, `{spec: {`+badPod+`, podFailurePolicy: {rules: [
    {action: Ignore, onPodConditions: [{type: DisruptionTarget}]},
    {action: FailJob, onExitCodes: {containerName: A, operator: In, values: [1]}},
    {action: FailJob, onExitCodes: {containerName: b, operator: In, values: [1]}}]}}}`),
			[]string{"spec.podFailurePolicy.rules[2].onExitCodes.containerName"},
		},
		"a Job with its own selector needs one": {fromYAML[batchv1.Job](t, `{spec: {manualSelector: true, `+badPod+`}}`), []string{"spec.selector", "spec.template.metadata.labels"}},
		"a CronJob":                             {fromYAML[batchv1.CronJob](t, `{spec: {schedule: never, jobTemplate: {spec: {`+badPod+`}}}}`), []string{"spec.schedule"}},
		"a StatefulSet":                         {fromYAML[appsv1.StatefulSet](t, `{spec: {`+badPod+`}}`), []string{"spec.template.spec.restartPolicy"}},
		"a Service":                             {fromYAML[corev1.Service](t, `{spec: {clusterIP: None, ports: [{name: a, port: 1}, {port: 2}]}}`), []string{"spec.ports[1].name"}},
		"a claim":                               {fromYAML[corev1.PersistentVolumeClaim](t, `{spec: {accessModes: [ReadWriteOnce]}}`), []string{"spec.resources[storage]"}},
		"an autoscaler": {
			fromYAML[autoscalingv2.HorizontalPodAutoscaler](t, `{spec: {scaleTargetRef: {apiVersion: a/v1, kind: A, name: a}, minReplicas: 2, maxReplicas: 1}}`),
			[]string{"spec.maxReplicas"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			before := c.object.DeepCopyObject()
			if diff := cmp.Diff(c.want, fieldsOf(apiserver.ValidateSpec(c.object))); diff != "" {
				t.Errorf("fields (-want +got):\n%s", diff)
			}
			if diff := cmp.Diff(before, c.object); diff != "" {
				t.Errorf("the object changed:\n%s", diff)
			}
		})
	}
}
