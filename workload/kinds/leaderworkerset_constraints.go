package kinds

import (
	"math"
	"slices"

	"github.com/tidwall/gjson"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	lws "sigs.k8s.io/lws/api/leaderworkerset/v1"
	lwsaccelerators "sigs.k8s.io/lws/pkg/utils/accelerators"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

const (
	lwsMostGroups = 1_000_000
	revisionLabel = "revision label"
)

var lwsTemplateField = specField.Child("leaderWorkerTemplate")

// lwsConstraints states what one LeaderWorkerSet must be like.
type lwsConstraints struct {
	constraints
	w   *workload.Workload
	set *lws.LeaderWorkerSet
	// groups and size are as written, and may be negative.
	groups, size int64
}

func (lwsAdapter) Constrain(w *workload.Workload, base *constraint.Set) {
	set := w.Object.(*lws.LeaderWorkerSet)
	c := lwsConstraints{constraints{base}, w, set, int64(ptr.Deref(set.Spec.Replicas, 1)), int64(ptr.Deref(set.Spec.LeaderWorkerTemplate.Size, 1))}
	c.customResource(w)
	c.NameSyntax, c.NameReason = validation.IsDNS1035Label, "it names a Service"
	c.count(specField.Child("replicas"), c.groups, 0, min(lwsMostGroups, math.MaxInt32/max(c.size, 1)), "")
	c.count(lwsTemplateField.Child("size"), c.size, 1, constraint.Unbounded, "it counts the leader too")
	c.choices()
	c.rollout()
	c.derivedNames(c.w.Groups[0].Surge)
	c.subgroups()
	c.topologyKeys()
	c.statefulSets()
	c.claims()
}

func (c lwsConstraints) choices() {
	spec := &c.set.Spec
	enumerate(c.constraints, specField.Child("startupPolicy"), unlessEmpty(spec.StartupPolicy), lws.LeaderCreatedStartupPolicy, lws.LeaderReadyStartupPolicy)
	enumerate(c.constraints, specField.Child("rolloutStrategy", "type"), unlessEmpty(spec.RolloutStrategy.Type), lws.RollingUpdateStrategyType)
	enumerate(c.constraints, lwsTemplateField.Child("restartPolicy"), unlessEmpty(spec.LeaderWorkerTemplate.RestartPolicy),
		lws.RecreateGroupOnPodRestart, lws.RecreateGroupAfterStart, lws.NoneRestartPolicy, lws.DeprecatedDefaultRestartPolicy)
	if spec.NetworkConfig != nil {
		enumerate(c.constraints, specField.Child("networkConfig", "subdomainPolicy"), spec.NetworkConfig.SubdomainPolicy, lws.SubdomainShared, lws.SubdomainUniquePerReplica)
	}
}

func (c lwsConstraints) rollout() {
	config := c.set.Spec.RolloutStrategy.RollingUpdateConfiguration
	if config == nil {
		return
	}
	path := specPath.Child("rolloutStrategy", "rollingUpdateConfiguration")
	c.nonNegative(workload.Field{Path: path.Child("partition"), Value: widen(config.Partition)}, "")
	maxUnavailable := config.MaxUnavailable
	if c.w.Written(path.Child("maxUnavailable")).Type == gjson.Null {
		maxUnavailable = intstr.FromInt32(1)
	}
	unavailable, unavailableKnown := c.share(path.Child("maxUnavailable").Field(), maxUnavailable, false)
	surge, surgeKnown := c.share(path.Child("maxSurge").Field(), config.MaxSurge, true)
	if unavailableKnown && surgeKnown && unavailable == 0 && surge == 0 && c.groups > 0 {
		c.forbid(path.Child("maxUnavailable").Field(), "this and maxSurge both come to 0 groups, so nothing could be replaced; raise one")
	}
}

// share bounds a number or percentage of the groups, and returns it as a number.
func (c lwsConstraints) share(path *field.Path, value intstr.IntOrString, roundUp bool) (groups int64, known bool) {
	if value.Type == intstr.String {
		c.format(path, value.StrVal, isPercentage)
	} else {
		c.bound(path, int64(value.IntVal), constraint.Unbounded, "")
	}
	scaled, err := intstr.GetScaledValueFromIntOrPercent(&value, int(c.groups), roundUp)
	return int64(scaled), err == nil
}

func isPercentage(text string) []string {
	const whole = 100
	percent, err := intstr.GetScaledValueFromIntOrPercent(new(intstr.FromString(text)), whole, false)
	if err != nil || percent > whole || len(validation.IsValidPercent(text)) > 0 {
		return []string{"must be a number without quotes, or a percentage from 0% to 100%"}
	}
	return nil
}

// derivedNames states the longest of them: a label with a StatefulSet's name and a hash.
func (c lwsConstraints) derivedNames(surge int64) {
	label := func(groups int64) string {
		if c.size <= 1 {
			return c.w.Name() + "-" + lwsRevision
		}
		return c.w.Name() + "-" + itoa(max(groups-1, 0)) + "-" + lwsRevision
	}
	c.derive("Service name", c.w.Name(), nil)
	if c.w.Unqueueable != "" && c.set.Labels[kueue.QueueLabel] != "" {
		c.doubt(field.NewPath("metadata", "name"), c.w.Unqueueable)
	}
	if c.groups <= 0 {
		c.deriveLoosely(revisionLabel, label(1), "scaling up will fail")
		return
	}
	c.derive(revisionLabel, label(c.groups), nil)
	c.deriveLoosely(revisionLabel, label(c.groups+surge), "a rollout's extra groups will fail")
}

func (c lwsConstraints) subgroups() {
	policy := c.set.Spec.LeaderWorkerTemplate.SubGroupPolicy
	path := lwsTemplateField.Child("subGroupPolicy")
	if policy == nil {
		if _, found := c.set.Annotations[lws.SubGroupExclusiveKeyAnnotationKey]; found {
			c.forbid(lwsAnnotationField(lws.SubGroupExclusiveKeyAnnotationKey), "there are no subgroups; set subGroupPolicy, or remove this")
		}
		return
	}
	enumerate(c.constraints, path.Child("subGroupPolicyType"), policy.Type, lws.SubGroupPolicyTypeLeaderWorker, lws.SubGroupPolicyTypeLeaderExcluded)
	withoutLeader := ptr.Deref(policy.Type, "") == lws.SubGroupPolicyTypeLeaderExcluded
	c.Subgroups = &constraint.Subgroups{Path: path.Child("subGroupSize"), Size: policy.SubGroupSize, Pods: c.w.Groups[0].Size(), WithoutLeader: withoutLeader}
	if withoutLeader && c.groups > 0 && lwsNumbersTPUs(&c.w.Roles[0].Template.Spec) {
		c.forbid(path.Child("subGroupPolicyType"), "a leader with TPUs is refused unless it is in a subgroup; use LeaderWorker, or a leaderTemplate without TPUs")
	}
}

// lwsNumbersTPUs says whether the kind's pod webhook sets the TPU variables of such a pod.
func lwsNumbersTPUs(spec *corev1.PodSpec) bool {
	for _, container := range slices.Concat(spec.Containers, spec.InitContainers) {
		if lwsaccelerators.ContainersRequestTPUs(container) {
			return !podspec.Sets(&container, lwsaccelerators.TpuWorkerId, lwsaccelerators.TpuWorkerHostNames)
		}
	}
	return false
}

func (c lwsConstraints) topologyKeys() {
	if c.groups <= 0 {
		return
	}
	// Workers wait for the leader's node to have the label, even where its name is empty.
	if key, found := c.set.Annotations[lws.ExclusiveKeyAnnotationKey]; key != "" || found && c.size > 1 {
		c.format(lwsAnnotationField(lws.ExclusiveKeyAnnotationKey), key, content.IsLabelKey)
	}
	if key := c.set.Annotations[lws.SubGroupExclusiveKeyAnnotationKey]; key != "" && c.Subgroups != nil {
		c.format(lwsAnnotationField(lws.SubGroupExclusiveKeyAnnotationKey), key, content.IsLabelKey)
	}
}

func lwsAnnotationField(key string) *field.Path {
	return field.NewPath("metadata", "annotations").Key(key)
}

func (c lwsConstraints) statefulSets() {
	const retention = "persistentVolumeClaimRetentionPolicy"
	for _, role := range c.w.Roles {
		c.Children = append(c.Children, constraint.Child{
			Object: &appsv1.StatefulSet{Spec: appsv1.StatefulSetSpec{
				Template:                             *role.Template,
				PersistentVolumeClaimRetentionPolicy: c.set.Spec.LeaderWorkerTemplate.PersistentVolumeClaimRetentionPolicy,
			}},
			Context: "in the StatefulSet made from this",
			Origins: []constraint.Origin{
				{Field: "spec.template", Path: role.TemplatePath.Field()},
				{Field: "spec." + retention, Path: lwsTemplateField.Child(retention)},
			},
			Idle: role.Idle(),
		})
	}
}

func (c lwsConstraints) claims() {
	for i, claim := range c.set.Spec.LeaderWorkerTemplate.VolumeClaimTemplates {
		path := lwsTemplateField.Child("volumeClaimTemplates").Index(i)
		if c.groups > 0 {
			c.format(path.Child("metadata", "name"), claim.Name, validation.IsDNS1123Label)
		}
		// The controller copies only these fields.
		child := claimChild(corev1.PersistentVolumeClaimSpec{
			AccessModes: claim.Spec.AccessModes, StorageClassName: claim.Spec.StorageClassName,
			VolumeMode: claim.Spec.VolumeMode, Resources: claim.Spec.Resources,
		}, path)
		child.Idle = c.groups <= 0
		c.Children = append(c.Children, child)
	}
}
