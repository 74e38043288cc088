package workload

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
)

// kubeflowAdapter is the adapter that the Kubeflow v1 kinds share.
type kubeflowAdapter struct {
	object func() runtime.Object
	parts  func(runtime.Object) kubeflowJob
	// specsField is the field under spec that maps role names to replica specs.
	specsField string
	// roles are the known role names, in rank order.
	roles []kubeflow.ReplicaType
	// anyRole says that the controller makes pods for unknown roles too.
	anyRole bool
	// container is the name that one container of each role must have, if any.
	container     string
	restartPolicy kubeflow.RestartPolicy
}

// kubeflowJob is what the Kubeflow v1 types have in common.
type kubeflowJob struct {
	specs  map[kubeflow.ReplicaType]*kubeflow.ReplicaSpec
	run    *kubeflow.RunPolicy
	status *kubeflow.JobStatus
}

func kubeflowKind(kind, resource string, scales bool, a adapter) *Kind {
	return &Kind{
		GroupVersionKind: kubeflow.GroupVersion.WithKind(kind),
		Resource:         resource,
		Scales:           scales,
		NameLabel:        kubeflow.JobNameLabel,
		Edits:            EditsMixed,
		Gangs:            GangsByGroup,
		adapter:          a,
	}
}

func (a kubeflowAdapter) newObject() runtime.Object { return a.object() }

func (a kubeflowAdapter) translate(w *Workload) {
	job := a.parts(w.object)
	w.addGroup(1, nil, a.translateRoles(job)...)
	w.Network, w.HidesUnready = NetworkPerPod, true
	w.setRunPolicy(job.run.BackoffLimit, job.run.TTLSecondsAfterFinished, job.run.ActiveDeadlineSeconds)
	if p := job.run.SchedulingPolicy; p != nil {
		w.Scheduling.MinAvailable, w.Scheduling.MinResources = p.MinAvailable, ptr.Deref(p.MinResources, nil)
		w.Scheduling.Queue, w.Scheduling.PriorityClass, w.Scheduling.TimeoutSeconds = p.Queue, p.PriorityClass, p.ScheduleTimeoutSeconds
	}
	w.Status = Status{
		Suspended: ptr.Deref(job.run.Suspend, false),
		Observed:  len(job.status.Conditions) > 0 || len(job.status.ReplicaStatuses) > 0,
		Started:   job.status.StartTime != nil,
		ManagedBy: ptr.Deref(job.run.ManagedBy, ""),
	}
	for _, c := range job.status.Conditions {
		w.Status.addCondition(string(c.Type), string(c.Status), c.Reason, c.Message, c.LastTransitionTime)
	}
	w.Status.conclude(string(kubeflow.JobSucceeded))
}

func (a kubeflowAdapter) translateRoles(job kubeflowJob) (roles []*Role) {
	names := slices.SortedFunc(maps.Keys(job.specs), func(x, y kubeflow.ReplicaType) int {
		return cmp.Or(cmp.Compare(a.order(x), a.order(y)), cmp.Compare(x, y))
	})
	for _, name := range names {
		if spec := job.specs[name]; spec != nil { // "Worker:" with no body decodes to nil.
			role := replicaRole(specPath.Child(a.specsField), string(name), &spec.Template, ptr.Deref(spec.Replicas, 1))
			role.Ignored = !a.anyRole && a.order(name) == len(a.roles)
			roles = append(roles, role)
		}
	}
	return roles
}

// order returns a role's place in rank order, with unknown roles last. The controller mends a name's case.
func (a kubeflowAdapter) order(name kubeflow.ReplicaType) int {
	for i, known := range a.roles {
		if strings.EqualFold(string(known), string(name)) {
			return i
		}
	}
	return len(a.roles)
}

func (a kubeflowAdapter) complete(w *Workload, at Position, pod *corev1.Pod) {
	role := strings.ToLower(at.Role.Name)
	pod.Name = w.Kind.Hostname(Member{Workload: w.Name()}, role, 0, at.Index)
	setController(pod, w.Kind.GroupVersionKind, w.Name(), w.uid())
	merge(&pod.Labels, map[string]string{
		kubeflow.OperatorNameLabel: strings.ToLower(w.Kind.Kind) + "-controller",
		kubeflow.JobNameLabel:      w.Name(),
		kubeflow.ReplicaTypeLabel:  role,
		kubeflow.ReplicaIndexLabel: itoa(at.Index),
	})
	spec := a.parts(w.object).specs[kubeflow.ReplicaType(at.Role.Name)]
	pod.Spec.RestartPolicy = podRestartPolicy(cmp.Or(spec.RestartPolicy, a.restartPolicy))
}

func (kubeflowAdapter) locate(pod *corev1.Pod) (Member, bool) {
	name, role := pod.Labels[kubeflow.JobNameLabel], pod.Labels[kubeflow.ReplicaTypeLabel]
	return Member{
		Workload: name, Role: role, Group: name, GangScope: name,
		Attempt: controllerUID(pod), Index: parseIndex(pod.Labels[kubeflow.ReplicaIndexLabel]),
	}, name != "" && role != ""
}

func (kubeflowAdapter) hostname(m Member, role string, _, index int64) string {
	return m.Workload + "-" + role + "-" + itoa(index)
}

// replicaRole translates one entry of a map of replica specs.
func replicaRole(specs *Path, name string, template *corev1.PodTemplateSpec, replicas int32) *Role {
	path := specs.Key(name)
	return &Role{
		Name: name, Template: template, Path: path, TemplatePath: path.Child("template"), CountPath: path.Child("replicas"),
		Pods: int64(replicas), Indexes: int64(replicas),
	}
}

// setRunPolicy records the settings that both Kubeflow operators keep under spec.runPolicy.
func (w *Workload) setRunPolicy(backoffLimit, ttl *int32, deadline *int64) {
	path := specPath.Child("runPolicy")
	w.Fields.BackoffLimit = []Field{{Path: path.Child("backoffLimit"), Value: widen(backoffLimit)}}
	w.Fields.TTL = []Field{{Path: path.Child("ttlSecondsAfterFinished"), Value: widen(ttl)}}
	w.Fields.Deadline = []Field{{Path: path.Child("activeDeadlineSeconds"), Value: deadline}}
	w.Scheduling = &Scheduling{Path: path.Child("schedulingPolicy")}
}

// podRestartPolicy returns what a role's restart policy becomes on its pods.
func podRestartPolicy[T ~string](policy T) corev1.RestartPolicy {
	if string(policy) == string(kubeflow.RestartPolicyExitCode) {
		return corev1.RestartPolicyNever // The controller reads the exit code and replaces the pod.
	}
	return corev1.RestartPolicy(policy)
}
