package kinds

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	volcano "volcano.sh/apis/pkg/apis/batch/v1alpha1"
	bus "volcano.sh/apis/pkg/apis/bus/v1alpha1"
	scheduling "volcano.sh/apis/pkg/apis/scheduling/v1beta1"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// volcanoScheduler is the name of both the gang back end and its scheduler.
const volcanoScheduler = "volcano"

var volcanoJobKind = &workload.Kind{
	GroupVersionKind: volcano.SchemeGroupVersion.WithKind("Job"),
	Resource:         "jobs",
	ShortName:        "vcjob",
	Qualified:        true,
	JudgesTemplates:  true,
	NameLabel:        volcano.JobNameKey,
	Edits:            workload.EditsRefused,
	Adapter:          volcanoAdapter{},
}

type volcanoAdapter struct{}

func (volcanoAdapter) NewObject() runtime.Object { return &volcano.Job{} }

func volcanoSpec(w *workload.Workload) *volcano.JobSpec {
	return &w.Object.(*volcano.Job).Spec
}

func (volcanoAdapter) Translate(w *workload.Workload) {
	spec := volcanoSpec(w)
	plugins := volcanoPlugins(spec.Plugins)
	w.Scheduling = volcanoScheduling(w)
	w.AddGroup(1, nil, volcanoRoles(spec, w.Scheduling.Roles, plugins.leader())...).OwnGang = true
	// The plugin leaves a template's own host name and subdomain as they are.
	if plugins.has(svcPlugin) && !slices.ContainsFunc(spec.Tasks, namesItself) {
		w.Network, w.HidesUnready = workload.NetworkSubdomain, !plugins.svc().publishesUnready
	}
	for i, volume := range spec.Volumes {
		if path := specPath.Child("volumes").Item(i, "mountPath="+volume.MountPath); volume.VolumeClaim != nil {
			claim := workload.ClaimTemplate{SharedAs: volcanoClaim(w, i), Spec: volume.VolumeClaim, Path: path.Child("volumeClaim"), Inline: true}
			w.ClaimTemplates = append(w.ClaimTemplates, claim)
		} else if volume.VolumeClaimName != "" {
			w.ExistingClaims = append(w.ExistingClaims, workload.Claim{Name: volume.VolumeClaimName, Path: path.Child("volumeClaimName")})
		}
	}
	w.Fields, w.Status = volcanoFields(w), volcanoStatus(w)
}

func namesItself(task volcano.TaskSpec) bool {
	return task.Template.Spec.Hostname != "" || task.Template.Spec.Subdomain != ""
}

func taskName(spec *volcano.JobSpec, i int) string {
	return cmp.Or(spec.Tasks[i].Name, volcano.DefaultTaskSpec+itoa(int64(i)))
}

// taskPath goes by position where the name is the webhook's to give. No update can move a task.
func taskPath(spec *volcano.JobSpec, i int) *workload.Path {
	step := taskName(spec, i)
	if position := itoa(int64(i)); step == volcano.DefaultTaskSpec+position {
		step = jsondoc.Position + position
	}
	return specPath.Child("tasks").Item(i, step)
}

func taskOf(w *workload.Workload, role *workload.Role) *volcano.TaskSpec {
	return &volcanoSpec(w).Tasks[role.Path.Index()]
}

func taskMinimum(task *volcano.TaskSpec) int64 {
	switch partitions := task.PartitionPolicy; {
	case task.MinAvailable != nil:
		return int64(*task.MinAvailable)
	case partitions != nil:
		return int64(partitions.MinPartitions) * int64(partitions.PartitionSize)
	}
	return int64(task.Replicas)
}

func volcanoRoles(spec *volcano.JobSpec, minimums map[string]int64, leader string) (roles []*workload.Role) {
	for i := range spec.Tasks {
		task, path := &spec.Tasks[i], taskPath(spec, i)
		role := &workload.Role{
			Name: taskName(spec, i), Template: &task.Template, Path: path, TemplatePath: path.Child("template"), CountPath: path.Child("replicas"),
			Pods: int64(task.Replicas), Indexes: int64(task.Replicas), After: awaitedTasks(task.DependsOn, minimums), KeepsRestartPolicy: true,
		}
		role.Late, role.WaitsForPeers = len(role.After) > 0, len(role.After) > 0
		if role.Name == leader {
			roles = slices.Insert(roles, 0, role)
		} else {
			roles = append(roles, role)
		}
	}
	return roles
}

// awaitedTasks leaves out the tasks with a minimum of none, which count as ready from the start.
func awaitedTasks(dependsOn *volcano.DependsOn, minimums map[string]int64) []string {
	if dependsOn == nil {
		return nil
	}
	awaited := slices.DeleteFunc(slices.Clone(dependsOn.Name), func(name string) bool { return minimums[name] == 0 })
	if dependsOn.Iteration == volcano.IterationAny && len(awaited) < len(dependsOn.Name) {
		return nil
	}
	return awaited
}

func volcanoScheduling(w *workload.Workload) *workload.Scheduling {
	spec := volcanoSpec(w)
	own := &workload.Scheduling{
		Path: specPath, Backend: volcanoScheduler, PodGroup: volcanoPodGroup(w), Roles: make(map[string]int64, len(spec.Tasks)),
		Queue: cmp.Or(spec.Queue, scheduling.DefaultQueue), PriorityClass: spec.PriorityClassName, MinAvailable: new(spec.MinAvailable),
	}
	for i := range spec.Tasks {
		minimum := max(min(taskMinimum(&spec.Tasks[i]), int64(spec.Tasks[i].Replicas)), 0) // Constraints report one out of range.
		if own.Roles[taskName(spec, i)] = minimum; spec.MinAvailable == 0 {
			*own.MinAvailable += int32(minimum)
		}
	}
	return own
}

func volcanoPodGroup(w *workload.Workload) string {
	return w.Name() + "-" + string(uidOf(w))
}

func volcanoFields(w *workload.Workload) workload.Fields {
	spec := volcanoSpec(w)
	// The job fails at the restart that reaches maxRetry, so that is one more than the restarts it gets.
	restarts := workload.Field{Path: specPath.Child("maxRetry"), ServerDefault: json.RawMessage("3"), Offset: 1}
	if spec.MaxRetry != 0 {
		restarts.Value = new(int64(spec.MaxRetry) - restarts.Offset)
	}
	settled := slices.ContainsFunc(spec.Policies, restartsOnFailure)
	fields := workload.Fields{
		BackoffLimit: []workload.Field{restarts}, MaxRestarts: &restarts,
		TTL: []workload.Field{{Path: specPath.Child("ttlSecondsAfterFinished"), Value: widen(spec.TTLSecondsAfterFinished)}},
		RestartGroup: []workload.Assignment{{
			Path:    specPath.Child("policies"),
			Value:   jsondoc.Marshal([]volcano.LifecyclePolicy{{Events: []bus.Event{bus.PodFailedEvent, bus.PodEvictedEvent}, Action: bus.RestartJobAction}}),
			Settled: settled, Contradicted: !settled && spec.Policies != nil,
		}},
	}
	for _, role := range w.Roles { // The job has no deadline of its own.
		fields.Deadline = append(fields.Deadline, workload.Field{Path: role.TemplatePath.Child("spec", "activeDeadlineSeconds"), Value: role.Template.Spec.ActiveDeadlineSeconds})
	}
	return fields
}

func restartsOnFailure(policy volcano.LifecyclePolicy) bool {
	return policy.Action == bus.RestartJobAction && (handles(policy, bus.PodFailedEvent) || handles(policy, bus.AnyEvent))
}

func handles(policy volcano.LifecyclePolicy, event bus.Event) bool {
	return policy.Event == event || slices.Contains(policy.Events, event)
}

func volcanoStatus(w *workload.Workload) workload.Status {
	state := w.Object.(*volcano.Job).Status.State
	status := workload.Status{Observed: state.Phase != "", Started: state.Phase != ""}
	switch state.Phase {
	case volcano.Completing, volcano.Completed:
		status.Succeeded = true
	case volcano.Terminating, volcano.Terminated, volcano.Failed:
		status.Failed = true
		addCondition(&status, "Failed", string(metav1.ConditionTrue), cmp.Or(state.Reason, string(state.Phase)), state.Message, state.LastTransitionTime)
	case volcano.Aborting, volcano.Aborted:
		status.Suspended, status.Resume = true, fmt.Sprintf("vcctl job resume -n %s -N %s", w.Meta.Namespace, w.Name())
	}
	return status
}

// volcanoClaim names a volume's claim. The controller writes the name of one that it makes into the spec.
func volcanoClaim(w *workload.Workload, i int) string {
	return cmp.Or(volcanoSpec(w).Volumes[i].VolumeClaimName, w.Name()+"-pvc-"+volcanoRandom(i))
}

// volcanoRandom stands for twelve random characters.
func volcanoRandom(i int) string {
	return fmt.Sprintf("xxxxxxxx%04d", i)
}

func (volcanoAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	job, task := w.Object.(*volcano.Job), taskOf(w, at.Role)
	pod.Name = w.Hostname(at)
	setController(pod, w.Kind.GroupVersionKind, w.Name(), uidOf(w))
	pod.Spec.SchedulerName = cmp.Or(pod.Spec.SchedulerName, job.Spec.SchedulerName, volcanoScheduler)
	pod.Spec.PriorityClassName = cmp.Or(pod.Spec.PriorityClassName, job.Spec.PriorityClassName)
	if pod.Spec.HostNetwork {
		pod.Spec.DNSPolicy = cmp.Or(pod.Spec.DNSPolicy, corev1.DNSClusterFirstWithHostNet)
	}
	place := map[string]string{
		volcano.JobNameKey: w.Name(), volcano.TaskSpecKey: at.Role.Name, volcano.TaskIndex: itoa(at.Index), volcano.QueueNameKey: w.Scheduling.Queue,
	}
	merge(&pod.Labels, place)
	pod.Labels[volcano.JobNamespaceKey] = pod.Namespace
	if partitions := task.PartitionPolicy; partitions != nil {
		pod.Labels[volcano.TaskPartitionID] = itoa(at.Index / int64(max(partitions.PartitionSize, 1)))
	}
	merge(&pod.Annotations, place)
	merge(&pod.Annotations, map[string]string{
		scheduling.KubeGroupNameAnnotationKey: w.Scheduling.PodGroup, volcano.PodTemplateKey: w.Name() + "-" + at.Role.Name,
		volcano.JobVersion: itoa(int64(job.Status.Version)), volcano.JobRetryCountKey: itoa(int64(job.Status.RetryCount)),
	})
	if task.TopologyPolicy != "" {
		pod.Annotations[scheduling.NumaPolicyKey] = string(task.TopologyPolicy)
	}
	copyEntries(pod.Labels, job.Labels, scheduling.PodPreemptable, scheduling.CooldownTime)
	copyEntries(pod.Annotations, job.Annotations, scheduling.PodPreemptable, scheduling.CooldownTime, scheduling.RevocableZone, volcanoBudgetKey(job))
	mountVolcanoClaims(w, pod)
	volcanoPlugins(job.Spec.Plugins).complete(w, at, pod)
}

// volcanoBudgetKey returns the one of two annotations that reaches the pods.
func volcanoBudgetKey(job *volcano.Job) string {
	if _, found := job.Annotations[scheduling.JDBMinAvailable]; found {
		return scheduling.JDBMinAvailable
	}
	return scheduling.JDBMaxUnavailable
}

func copyEntries(to, from map[string]string, keys ...string) {
	for _, key := range keys {
		if value, found := from[key]; found {
			to[key] = value
		}
	}
}

func mountVolcanoClaims(w *workload.Workload, pod *corev1.Pod) {
	mounted := map[string]bool{}
	for i, volume := range volcanoSpec(w).Volumes {
		name, claim := w.Name()+"-"+volcanoRandom(i), volcanoClaim(w, i)
		if !mounted[claim] {
			mounted[claim], pod.Spec.Volumes = true, append(pod.Spec.Volumes, claimVolume(name, claim))
			mountInEach(pod.Spec.Containers, corev1.VolumeMount{Name: name, MountPath: volume.MountPath})
		}
	}
}

func mountInEach(containers []corev1.Container, mount corev1.VolumeMount) {
	for i := range containers {
		containers[i].VolumeMounts = append(containers[i].VolumeMounts, mount)
	}
}

func (volcanoAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	volcanoPlugins(volcanoSpec(w).Plugins).configure(w, at, pod)
}

func (volcanoAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	name, role := pod.Labels[volcano.JobNameKey], pod.Labels[volcano.TaskSpecKey]
	return workload.Member{
		Workload: name, Role: strings.ToLower(role), Group: name, GangScope: name, Attempt: controllerUID(pod), Index: ordinal(pod.Name),
	}, name != "" && role != ""
}

func (volcanoAdapter) Hostname(m workload.Member, role string, _, index int64) string {
	return m.Workload + "-" + role + "-" + itoa(index)
}
