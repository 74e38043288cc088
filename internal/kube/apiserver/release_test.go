package apiserver_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	"k8s.io/component-base/featuregate"
	"k8s.io/kubernetes/pkg/features"

	"github.com/muster-dev/muster/internal/kube/apiserver"
)

// Upstream's table of gates says in which releases each fault counts.
func TestAGatedFieldIsJudgedWhereItsGateIsOn(t *testing.T) {
	for gate, fault := range map[featuregate.Feature]struct{ pod, container string }{
		features.ProcMountType:               {container: "securityContext: {procMount: Unmasked}"},
		features.UserNamespacesSupport:       {pod: "hostUsers: false, hostPID: true"},
		features.SupplementalGroupsPolicy:    {pod: "securityContext: {supplementalGroupsPolicy: Odd}"},
		features.SELinuxChangePolicy:         {pod: "securityContext: {seLinuxChangePolicy: Odd}"},
		features.InPlacePodVerticalScaling:   {container: "resizePolicy: [{resourceName: odd, restartPolicy: NotRequired}]"},
		features.RecursiveReadOnlyMounts:     {pod: "volumes: [{name: v}]", container: "volumeMounts: [{name: v, mountPath: /v, recursiveReadOnly: Enabled}]"},
		features.PodLevelResources:           {pod: "resources: {limits: {example.com/npu: 1}}"},
		features.DynamicResourceAllocation:   {container: "resources: {claims: [{name: absent}]}"},
		features.HostnameOverride:            {pod: "hostnameOverride: a_b"},
		features.ContainerRestartRules:       {container: "restartPolicyRules: [{action: Restart}]"},
		features.ImageVolume:                 {pod: "volumes: [{name: v, image: {reference: a, pullPolicy: Odd}}]"},
		features.GenericWorkload:             {pod: "schedulingGroup: {podGroupName: A_}"},
		features.ContainerStopSignals:        {container: "lifecycle: {stopSignal: SIGTERM}"},
		features.PodCertificateRequest:       {pod: "volumes: [{name: v, projected: {sources: [{podCertificate: {}}]}}]"},
		features.MatchLabelKeysInPodAffinity: {pod: "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: a, matchLabelKeys: [a]}]}}"},
	} {
		t.Run(string(gate), func(t *testing.T) {
			pod := fromYAML[corev1.Pod](t, "{spec: {containers: [{name: a, image: a, "+fault.container+"}], "+fault.pod+"}}")
			for release := apiserver.Oldest; release <= apiserver.Compiled; release++ {
				var on bool
				for _, stage := range utilfeature.DefaultMutableFeatureGate.GetAllVersioned()[gate] {
					if apiserver.Release(stage.Version.Minor()) <= release {
						on = stage.Default
					}
				}
				if errs := release.ValidatePod(pod); (len(errs) > 0) != on {
					t.Errorf("in 1.%d the gate is on: %t; got %v", release, on, errs)
				}
			}
			if len(apiserver.ValidatePodStrictly(pod, nil)) == 0 {
				t.Error("the pod has no fault, or lost it")
			}
		})
	}
}
