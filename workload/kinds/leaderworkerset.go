package kinds

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	lws "sigs.k8s.io/lws/api/leaderworkerset/v1"
	lwsaccelerators "sigs.k8s.io/lws/pkg/utils/accelerators"
	lwspod "sigs.k8s.io/lws/pkg/utils/pod"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

const (
	lwsLeader = "leader"
	lwsWorker = "worker"
	// lwsRevision stands for a revision hash, which has up to ten characters.
	lwsRevision = "xxxxxxxxxx"
)

var leaderWorkerSetKind = &workload.Kind{
	GroupVersionKind: lws.GroupVersion.WithKind("LeaderWorkerSet"),
	Resource:         "leaderworkersets",
	Scales:           true,
	NameLabel:        lws.SetNameLabelKey,
	Children:         []workload.Child{{Kind: statefulSetKind, Place: lwsPlace, UnderLeader: true, Ordinals: ordinalsOf}},
	ListKeys:         map[string]string{"volumeClaimTemplates": "metadata.name"},
	Edits:            workload.EditsRolled,
	Adapter:          lwsAdapter{},
}

var statefulSetKind = &workload.Kind{GroupVersionKind: appsv1.SchemeGroupVersion.WithKind("StatefulSet"), Resource: "statefulsets", Scales: true}

func ordinalsOf(set *unstructured.Unstructured) (first, end int64) {
	first, _, _ = unstructured.NestedInt64(set.Object, "spec", "ordinals", "start")
	replicas, _, _ := unstructured.NestedInt64(set.Object, "spec", "replicas")
	return first, first + replicas
}

// longestNameForKueue follows from the name of a group's Workload, which Kueue puts into a label of each pod.
func longestNameForKueue(group *workload.Group) int {
	return content.LabelValueMaxLength - len("leaderworkerset--"+itoa(max(group.Count-1, 0))+"-12345")
}

type lwsAdapter struct{}

func (lwsAdapter) NewObject() runtime.Object { return &lws.LeaderWorkerSet{} }

func (lwsAdapter) Translate(w *workload.Workload) {
	set := w.Object.(*lws.LeaderWorkerSet)
	template, path := &set.Spec.LeaderWorkerTemplate, specPath.Child("leaderWorkerTemplate")
	group := w.AddGroup(int64(ptr.Deref(set.Spec.Replicas, 1)), specPath.Child("replicas"), lwsRoles(template, path)...)
	group.Surge = lwsSurge(set.Spec.RolloutStrategy.RollingUpdateConfiguration, group.Count)
	exclusive := set.Annotations[lws.ExclusiveKeyAnnotationKey]
	group.OwnPlacement = cmp.Or(exclusive, set.Annotations[lws.SubGroupExclusiveKeyAnnotationKey])
	group.AwaitsReadyLeader = set.Spec.StartupPolicy == lws.LeaderReadyStartupPolicy
	group.LeaderFirst = exclusive != "" || group.AwaitsReadyLeader
	group.SizeOnPods, group.OwnTPUVariables, w.Fields.Scale = true, true, group.CountPath
	if policy := template.SubGroupPolicy; policy != nil {
		w.SubgroupSize = max(int64(ptr.Deref(policy.SubGroupSize, 0)), 0)
	}
	for i := range template.VolumeClaimTemplates {
		claim := &template.VolumeClaimTemplates[i]
		w.ClaimTemplates = append(w.ClaimTemplates, workload.ClaimTemplate{Spec: &claim.Spec, Path: path.Child("volumeClaimTemplates").Item(i, claim.Name)})
	}
	w.Network, w.OperatorGangs = workload.NetworkSubdomain, true
	if longest := longestNameForKueue(group); len(w.Name()) > longest {
		w.Unqueueable = "with a name of over " + itoa(int64(longest)) + " characters, Kueue starts it only under its gate ShortWorkloadNames; shorten it"
	}
	w.Fields.LeaderReady = []workload.Assignment{
		assignText(specPath.Child("startupPolicy"), set.Spec.StartupPolicy, lws.LeaderReadyStartupPolicy, lws.LeaderCreatedStartupPolicy),
	}
	restart := assignText(path.Child("restartPolicy"), template.RestartPolicy, lws.RecreateGroupOnPodRestart, lws.RecreateGroupOnPodRestart)
	if template.RestartPolicy == lws.RecreateGroupAfterStart {
		restart.Settled, restart.Contradicted = true, false
	}
	w.Fields.RestartGroup = []workload.Assignment{restart}
	w.Status = workload.Status{Observed: len(set.Status.Conditions) > 0 || set.Status.HPAPodSelector != "", Conditions: set.Status.Conditions}
}

// lwsSurge returns how many more groups exist during a rollout. The controller at most doubles them.
func lwsSurge(config *lws.RollingUpdateConfiguration, groups int64) int64 {
	if config == nil {
		return 0
	}
	surge, _ := intstr.GetScaledValueFromIntOrPercent(&config.MaxSurge, int(groups), true) // Constraints report a bad value.
	return max(min(int64(surge), groups), 0)
}

// lwsRoles returns one role for all pods where the leader has no template of its own.
func lwsRoles(template *lws.LeaderWorkerTemplate, path *workload.Path) []*workload.Role {
	size := int64(ptr.Deref(template.Size, 1))
	role := func(name string, pod *corev1.PodTemplateSpec, pods, firstIndex int64) *workload.Role {
		templatePath := path.Child(name + "Template")
		return &workload.Role{
			Name: name, Template: pod, Path: templatePath, TemplatePath: templatePath, CountPath: path.Child("size"),
			Pods: pods, Indexes: pods, FirstIndex: firstIndex,
		}
	}
	if template.LeaderTemplate == nil {
		return []*workload.Role{role(lwsWorker, &template.WorkerTemplate, size, 0)}
	}
	return []*workload.Role{role(lwsLeader, template.LeaderTemplate, min(size, 1), 0), role(lwsWorker, &template.WorkerTemplate, size-1, 1)}
}

func assignText[T ~string](path *workload.Path, current, value, serverDefault T) workload.Assignment {
	return workload.Assignment{
		Path:          path,
		Value:         json.RawMessage(strconv.Quote(string(value))),
		ServerDefault: json.RawMessage(strconv.Quote(string(serverDefault))),
		Contradicted:  current != "" && current != value,
	}
}

func (a lwsAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	set := w.Object.(*lws.LeaderWorkerSet)
	leader, statefulSet := w.Name()+"-"+itoa(at.Replica), w.Name()
	pod.Name = w.Hostname(at)
	if at.Index > 0 {
		statefulSet = leader
		setEntry(&pod.Annotations, lws.LeaderPodNameAnnotationKey, leader)
		lwsaccelerators.AddTPUAnnotations(corev1.Pod{Spec: w.Roles[0].Template.Spec}, pod.Annotations)
	}
	setController(pod, statefulSetKind.GroupVersionKind, statefulSet, names.PlaceholderUID)
	merge(&pod.Labels, map[string]string{
		lws.SetNameLabelKey:                   w.Name(),
		lws.GroupIndexLabelKey:                itoa(at.Replica),
		lws.WorkerIndexLabelKey:               itoa(at.Index),
		lws.RevisionKey:                       lwsRevision,
		appsv1.StatefulSetPodNameLabel:        pod.Name,
		appsv1.PodIndexLabel:                  itoa(ordinal(pod.Name)),
		appsv1.ControllerRevisionHashLabelKey: statefulSet + "-" + lwsRevision,
	})
	setEntry(&pod.Annotations, lws.SizeAnnotationKey, itoa(at.Role.Group.Size()))
	for _, key := range []string{lws.ExclusiveKeyAnnotationKey, lws.SubGroupExclusiveKeyAnnotationKey} {
		if value := set.Annotations[key]; value != "" {
			pod.Annotations[key] = value
		}
	}
	pod.Spec.Hostname, pod.Spec.Subdomain = pod.Name, w.Name()
	if config := set.Spec.NetworkConfig; config != nil && ptr.Deref(config.SubdomainPolicy, "") == lws.SubdomainUniquePerReplica {
		pod.Spec.Subdomain = leader
		if at.Index == 0 {
			pod.Annotations[lws.SubdomainPolicyAnnotationKey] = string(lws.SubdomainUniquePerReplica)
		}
	}
	for _, claim := range set.Spec.LeaderWorkerTemplate.VolumeClaimTemplates {
		setVolume(pod, claimVolume(claim.Name, claim.Name+"-"+pod.Name))
	}
	a.markSubgroup(w, at, pod)
}

// setVolume replaces the volume of the same name, as the StatefulSet controller does, or appends.
func setVolume(pod *corev1.Pod, volume corev1.Volume) {
	if i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name }); i >= 0 {
		pod.Spec.Volumes[i] = volume
		return
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, volume)
}

func (lwsAdapter) markSubgroup(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	size, subgroupSize := at.Role.Group.Size(), w.SubgroupSize
	if subgroupSize == 0 {
		return
	}
	policy := w.Object.(*lws.LeaderWorkerSet).Spec.LeaderWorkerTemplate.SubGroupPolicy
	policyType := ptr.Deref(policy.Type, lws.SubGroupPolicyTypeLeaderWorker)
	pod.Annotations[lws.SubGroupSizeAnnotationKey] = itoa(subgroupSize)
	pod.Annotations[lws.SubGroupPolicyTypeAnnotationKey] = string(policyType)
	position := at.Index
	if position == 0 && policyType == lws.SubGroupPolicyTypeLeaderExcluded {
		return
	}
	if position > 0 && size%subgroupSize != 0 && (size-1)%subgroupSize == 0 {
		position-- // The leader is one pod too many, and joins the first subgroup.
	}
	pod.Labels[lws.SubGroupIndexLabelKey] = itoa(position / subgroupSize)
}

// Configure runs the code of the kind's own pod webhook, which fails only on shapes that rules report.
func (lwsAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	// A StatefulSet puts its claims first.
	for _, claim := range slices.Backward(w.Object.(*lws.LeaderWorkerSet).Spec.LeaderWorkerTemplate.VolumeClaimTemplates) {
		others := slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == claim.Name })
		pod.Spec.Volumes = slices.Insert(others, 0, claimVolume(claim.Name, claim.Name+"-"+pod.Name))
	}
	if size := at.Role.Group.Size(); size <= mostListedPeers && lwsaccelerators.PodRequestsTPUs(pod.Spec) {
		_ = lwsaccelerators.AddTPUVariables(pod, int(size))
	}
	_ = lwspod.AddLWSVariables(pod)
}

// Locate reads names rather than the labels that the kind's own pod webhook adds, which may not have run yet.
func (lwsAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	member := workload.Member{
		Workload: pod.Labels[lws.SetNameLabelKey], Role: lwsLeader, Group: pod.Name,
		// No UID is common to a leader and its workers: they belong to different StatefulSets.
		Attempt:     pod.Labels[lws.RevisionKey],
		Size:        max(parseIndex(pod.Annotations[lws.SizeAnnotationKey]), 0),
		Subgroup:    pod.Labels[lws.SubGroupIndexLabelKey],
		LeaderFirst: pod.Annotations[lws.ExclusiveKeyAnnotationKey] != "", OwnTPUVariables: true,
	}
	if pod.Labels[lws.WorkerIndexLabelKey] != "0" {
		member.Role, member.Group, member.Index = lwsWorker, pod.Annotations[lws.LeaderPodNameAnnotationKey], ordinal(pod.Name)
	}
	member.GangScope, member.Replica = member.Group, ordinal(member.Group)
	member.OwnPlacement = member.LeaderFirst || pod.Annotations[lws.SubGroupExclusiveKeyAnnotationKey] != ""
	return member, member.Workload != "" && member.Replica != workload.NoIndex && member.Index != workload.NoIndex
}

func (lwsAdapter) Hostname(m workload.Member, _ string, replica, index int64) string {
	leader := m.Workload + "-" + itoa(replica)
	if index == 0 {
		return leader
	}
	return leader + "-" + itoa(index)
}
