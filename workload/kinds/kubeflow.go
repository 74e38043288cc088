package kinds

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/workload"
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
	// port is added to that container, unless it has one of this name.
	port corev1.ContainerPort
	// variables returns what the controller adds to each container or, with configuresOne, to that one alone.
	variables     func(a kubeflowAdapter, w *workload.Workload, at workload.Position) []corev1.EnvVar
	configuresOne bool
}

// kubeflowJob is what the Kubeflow v1 types have in common.
type kubeflowJob struct {
	specs  map[kubeflow.ReplicaType]*kubeflow.ReplicaSpec
	run    *kubeflow.RunPolicy
	status *kubeflow.JobStatus
}

func kubeflowKind(kind, resource string, scales bool, a workload.Adapter) *workload.Kind {
	return &workload.Kind{
		GroupVersionKind: kubeflow.GroupVersion.WithKind(kind),
		Resource:         resource,
		Scales:           scales,
		Suspend:          specPath.Child("runPolicy", "suspend"),
		NameLabel:        kubeflow.JobNameLabel,
		Edits:            workload.EditsMixed,
		Adapter:          a,
	}
}

func (a kubeflowAdapter) NewObject() runtime.Object { return a.object() }

func (a kubeflowAdapter) Translate(w *workload.Workload) {
	job := a.parts(w.Object)
	w.AddGroup(1, nil, a.translateRoles(job)...)
	w.Network, w.HidesUnready = workload.NetworkPerPod, true
	if worker := w.Role("worker"); worker != nil && w.Kind.Scales {
		w.Fields.Scale = worker.CountPath
	}
	setRunPolicy(w, job.run.BackoffLimit, job.run.TTLSecondsAfterFinished, job.run.ActiveDeadlineSeconds)
	w.Fields.Cleanup = cleanupAt(specPath.Child("runPolicy"), job.run.CleanPodPolicy)
	w.Fields.Cleanup.StopsWork = true
	if p := job.run.SchedulingPolicy; p != nil {
		w.Scheduling.MinAvailable, w.Scheduling.MinResources = p.MinAvailable, ptr.Deref(p.MinResources, nil)
		w.Scheduling.Queue, w.Scheduling.PriorityClass, w.Scheduling.TimeoutSeconds = p.Queue, p.PriorityClass, p.ScheduleTimeoutSeconds
	}
	w.Status = workload.Status{
		Suspended: ptr.Deref(job.run.Suspend, false),
		Observed:  len(job.status.Conditions) > 0 || len(job.status.ReplicaStatuses) > 0,
		Started:   job.status.StartTime != nil,
		ManagedBy: ptr.Deref(job.run.ManagedBy, ""),
	}
	for _, c := range job.status.Conditions {
		addCondition(&w.Status, string(c.Type), string(c.Status), c.Reason, c.Message, c.LastTransitionTime)
	}
	conclude(&w.Status, string(kubeflow.JobSucceeded))
}

func (a kubeflowAdapter) translateRoles(job kubeflowJob) (roles []*workload.Role) {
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

func (a kubeflowAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	role := strings.ToLower(at.Role.Name)
	pod.Name = w.Hostname(at)
	setController(pod, w.Kind.GroupVersionKind, w.Name(), uidOf(w))
	merge(&pod.Labels, map[string]string{
		kubeflow.OperatorNameLabel: strings.ToLower(w.Kind.Kind) + "-controller",
		kubeflow.JobNameLabel:      w.Name(),
		kubeflow.ReplicaTypeLabel:  role,
		kubeflow.ReplicaIndexLabel: itoa(at.Index),
	})
	if role == "master" || role == "chief" || at.Role.FirstRank+at.Index == 0 && role != "ps" && w.Kind.Kind != kubeflow.PaddleJobKind {
		pod.Labels[kubeflow.JobRoleLabel] = "master"
	}
	spec := a.parts(w.Object).specs[kubeflow.ReplicaType(at.Role.Name)]
	pod.Spec.RestartPolicy = podRestartPolicy(cmp.Or(spec.RestartPolicy, a.restartPolicy))
}

func (a kubeflowAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	env := a.variables(a, w, at)
	for i := range pod.Spec.Containers {
		container := &pod.Spec.Containers[i]
		if _, named := a.portOf(at.Role); !named && container.Name == a.container {
			container.Ports = append(container.Ports, a.port)
		}
		if !a.configuresOne || container.Name == a.container {
			container.Env = append(container.Env, env...)
		}
	}
}

// portOf returns the port on which a role's pods meet their peers, and whether the user named it.
func (a kubeflowAdapter) portOf(role *workload.Role) (number string, named bool) {
	for _, container := range role.Template.Spec.Containers {
		i := slices.IndexFunc(container.Ports, func(port corev1.ContainerPort) bool { return port.Name == a.port.Name })
		if i >= 0 && container.Name == a.container {
			return itoa(int64(container.Ports[i].ContainerPort)), true
		}
	}
	return itoa(int64(a.port.ContainerPort)), false
}

// endpoint returns the host and the port of one pod.
func (a kubeflowAdapter) endpoint(w *workload.Workload, role *workload.Role, index int64) (host, port string) {
	port, _ = a.portOf(role)
	return w.Hostname(workload.Position{Role: role, Index: index}), port
}

func (kubeflowAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	name, role := pod.Labels[kubeflow.JobNameLabel], pod.Labels[kubeflow.ReplicaTypeLabel]
	return workload.Member{
		Workload: name, Role: role, Group: name, GangScope: name,
		Attempt: controllerUID(pod), Index: parseIndex(pod.Labels[kubeflow.ReplicaIndexLabel]),
	}, name != "" && role != ""
}

func (kubeflowAdapter) Hostname(m workload.Member, role string, _, index int64) string {
	return m.Workload + "-" + role + "-" + itoa(index)
}

// replicaRole translates one entry of a map of replica specs.
func replicaRole(specs *workload.Path, name string, template *corev1.PodTemplateSpec, replicas int32) *workload.Role {
	path := specs.Key(name)
	return &workload.Role{
		Name: name, Template: template, Path: path, TemplatePath: path.Child("template"), CountPath: path.Child("replicas"),
		Pods: int64(replicas), Indexes: int64(replicas),
	}
}

// setRunPolicy records the settings that both Kubeflow operators keep under spec.runPolicy.
func setRunPolicy(w *workload.Workload, backoffLimit, ttl *int32, deadline *int64) {
	path := specPath.Child("runPolicy")
	w.Fields.BackoffLimit = []workload.Field{{Path: path.Child("backoffLimit"), Value: widen(backoffLimit)}}
	w.Fields.TTL = []workload.Field{{Path: path.Child("ttlSecondsAfterFinished"), Value: widen(ttl)}}
	w.Fields.Deadline = []workload.Field{{Path: path.Child("activeDeadlineSeconds"), Value: deadline}}
	w.Scheduling, w.OperatorGangs = &workload.Scheduling{Path: path.Child("schedulingPolicy")}, true
}

// cleanupAt translates the cleanPodPolicy below a path. Both operators take an unset one for None.
func cleanupAt[T ~string](parent *workload.Path, policy *T) *workload.Cleanup {
	return &workload.Cleanup{
		Path:      parent.Child("cleanPodPolicy"),
		KeepsPods: policy == nil || string(*policy) == string(kubeflow.CleanPodPolicyNone),
	}
}

// podRestartPolicy returns what a role's restart policy becomes on its pods.
func podRestartPolicy[T ~string](policy T) corev1.RestartPolicy {
	if string(policy) == string(kubeflow.RestartPolicyExitCode) {
		return corev1.RestartPolicyNever // The controller reads the exit code and replaces the pod.
	}
	return corev1.RestartPolicy(policy)
}
