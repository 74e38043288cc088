package payload

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// What the policies set. The peers' policies in e2e/bench/peers have the same values.
const (
	MaxPods      = 20_000
	MaxGPUs      = 100_000
	TTLSeconds   = 3600
	BackoffLimit = 2
	PoolLabel    = "example.com/pool"
	Pool         = "training"
)

// Policies returns two policies that match the samples' kinds, and more for one team each, of
// which one in ten matches the samples.
func Policies(count int) []*v1alpha1.WorkloadPolicy {
	policies := []*v1alpha1.WorkloadPolicy{policy("cluster", clusterWide()), policy("accelerators", accelerators())}
	for i := len(policies); i < count; i++ {
		team := fmt.Sprint("team-", i)
		if i%10 == 9 {
			team = "research"
		}
		policies = append(policies, policy(fmt.Sprintf("team-%03d", i), v1alpha1.WorkloadPolicySpec{
			Priority: int32(i),
			Match:    v1alpha1.Match{WorkloadSelector: &metav1.LabelSelector{MatchLabels: map[string]string{TeamLabel: team}}},
			Defaults: v1alpha1.Defaults{Pod: v1alpha1.PodDefaults{Labels: map[string]string{"example.com/cost-center": team}}},
		}))
	}
	return policies
}

func policy(name string, spec v1alpha1.WorkloadPolicySpec) *v1alpha1.WorkloadPolicy {
	return &v1alpha1.WorkloadPolicy{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: "WorkloadPolicy"},
		ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: spec,
	}
}

func clusterWide() v1alpha1.WorkloadPolicySpec {
	return v1alpha1.WorkloadPolicySpec{
		Defaults: v1alpha1.Defaults{
			Gang: v1alpha1.GangDefaults{Backend: "scheduler-plugins"},
			Job:  v1alpha1.JobDefaults{TTLSecondsAfterFinished: new(int32(TTLSeconds)), BackoffLimit: new(int32(BackoffLimit))},
			Pod:  v1alpha1.PodDefaults{EnableServiceLinks: new(false)},
			Container: v1alpha1.ContainerDefaults{
				ImagePullPolicy: corev1.PullAlways,
				Env:             []corev1.EnvVar{{Name: "CLUSTER", Value: "east"}},
			},
		},
		Limits: &v1alpha1.Limits{
			MaxPods:        new(int64(MaxPods)),
			MaxResources:   corev1.ResourceList{GPU: *resource.NewQuantity(MaxGPUs, resource.DecimalSI)},
			RequiredLabels: []string{TeamLabel},
		},
	}
}

func accelerators() v1alpha1.WorkloadPolicySpec {
	return v1alpha1.WorkloadPolicySpec{
		Match: v1alpha1.Match{UsesAccelerators: new(true)},
		Defaults: v1alpha1.Defaults{Pod: v1alpha1.PodDefaults{
			NodeSelector: map[string]string{PoolLabel: Pool},
			Tolerations:  []corev1.Toleration{{Key: string(GPU), Operator: corev1.TolerationOpExists}},
			SharedMemory: new(true),
		}},
	}
}
