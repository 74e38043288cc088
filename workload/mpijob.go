package workload

import (
	"cmp"
	"maps"
	"slices"

	mpi "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/names"
)

const (
	mpiLauncher = "launcher"
	mpiWorker   = "worker"
)

var mpiJobKind = &Kind{
	GroupVersionKind: mpi.SchemeGroupVersionKind,
	Resource:         "mpijobs",
	JobMakersRight:   "finalizers", // The operator lets every editor update the status.
	NameLabel:        mpi.JobNameLabel,
	Edits:            EditsMixed,
	Gangs:            GangsByGroup,
	adapter:          mpiAdapter{},
}

type mpiAdapter struct{}

func (mpiAdapter) newObject() runtime.Object { return &mpi.MPIJob{} }

func (mpiAdapter) translate(w *Workload) {
	job := w.object.(*mpi.MPIJob)
	w.addGroup(1, nil, mpiRoles(job)...)
	w.Network, w.HidesUnready = NetworkSubdomain, !ptr.Deref(job.Spec.RunLauncherAsWorker, false)
	w.Elastic = elasticHorovod(w, job.Spec.SlotsPerWorker)
	run := &job.Spec.RunPolicy
	w.setRunPolicy(run.BackoffLimit, run.TTLSecondsAfterFinished, run.ActiveDeadlineSeconds)
	if p := run.SchedulingPolicy; p != nil {
		w.Scheduling.MinAvailable, w.Scheduling.MinResources = p.MinAvailable, ptr.Deref(p.MinResources, nil)
		w.Scheduling.Queue, w.Scheduling.PriorityClass, w.Scheduling.TimeoutSeconds = p.Queue, p.PriorityClass, p.ScheduleTimeoutSeconds
	}
	w.Status = Status{
		Suspended: ptr.Deref(run.Suspend, false),
		Observed:  len(job.Status.Conditions) > 0,
		Started:   job.Status.StartTime != nil,
		ManagedBy: ptr.Deref(run.ManagedBy, ""),
	}
	for _, c := range job.Status.Conditions {
		w.Status.addCondition(string(c.Type), string(c.Status), c.Reason, c.Message, c.LastTransitionTime)
	}
	w.Status.conclude(string(mpi.JobSucceeded))
}

// mpiRoles relies on Launcher sorting before Worker.
func mpiRoles(job *mpi.MPIJob) (roles []*Role) {
	for _, name := range slices.Sorted(maps.Keys(job.Spec.MPIReplicaSpecs)) {
		spec := job.Spec.MPIReplicaSpecs[name]
		if spec == nil { // "Worker:" with no body decodes to nil.
			continue
		}
		role := replicaRole(specPath.Child("mpiReplicaSpecs"), string(name), &spec.Template, ptr.Deref(spec.Replicas, 0))
		switch name {
		case mpi.MPIReplicaTypeLauncher:
			role.Pods = int64(ptr.Deref(spec.Replicas, 1))
			role.Indexes = role.Pods
			role.Late = cmp.Or(job.Spec.LauncherCreationPolicy, mpi.LauncherCreationPolicyAtStartup) != mpi.LauncherCreationPolicyAtStartup
			role.WaitsForPeers = role.Late
		case mpi.MPIReplicaTypeWorker:
		default:
			role.Ignored = true
		}
		roles = append(roles, role)
	}
	return roles
}

func (a mpiAdapter) complete(w *Workload, at Position, pod *corev1.Pod) {
	job := w.object.(*mpi.MPIJob)
	name, role, restart := w.Name(), mpiWorker, mpi.RestartPolicyNever
	if at.Role.Name == string(mpi.MPIReplicaTypeLauncher) {
		role, restart = mpiLauncher, mpi.RestartPolicyOnFailure
	}
	merge(&pod.Labels, map[string]string{mpi.OperatorNameLabel: mpi.OperatorName, mpi.JobNameLabel: name, mpi.JobRoleLabel: role})
	pod.Spec.Hostname, pod.Spec.Subdomain = a.hostname(Member{Workload: name}, role, 0, at.Index), name
	pod.Spec.RestartPolicy = podRestartPolicy(cmp.Or(job.Spec.MPIReplicaSpecs[mpi.MPIReplicaType(at.Role.Name)].RestartPolicy, restart))
	if pod.Spec.HostNetwork {
		pod.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
	mountInFirstContainer(pod, "ssh-auth", cmp.Or(job.Spec.SSHAuthMountPath, "/root/.ssh"),
		corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: name + "-ssh"}})
	if role == mpiLauncher {
		mountMPIConfig(pod, name)
		completeJobPod(pod, &JobSpec{JobSpec: &batchv1.JobSpec{}}, pod.Spec.Hostname, names.PlaceholderUID, 0)
		return
	}
	pod.Name = pod.Spec.Hostname
	setController(pod, w.Kind.GroupVersionKind, name, w.uid())
	pod.Labels[mpi.ReplicaIndexLabel] = itoa(at.Index)
	if ptr.Deref(job.Spec.RunLauncherAsWorker, false) {
		pod.Labels[mpi.ReplicaIndexLabel] = itoa(at.Index + 1)
	}
	pod.Spec.DNSConfig = cmp.Or(pod.Spec.DNSConfig, &corev1.PodDNSConfig{})
	pod.Spec.DNSConfig.Searches = append(pod.Spec.DNSConfig.Searches, name+"."+cmp.Or(pod.Namespace, "default")+".svc.cluster.local")
}

func mountMPIConfig(pod *corev1.Pod, name string) {
	mountInFirstContainer(pod, "mpi-job-config", "/etc/mpi", configMapSource(name+"-config"))
}

// locate leaves Attempt empty: the launcher belongs to a Job, so no UID is common to it and the workers.
func (mpiAdapter) locate(pod *corev1.Pod) (Member, bool) {
	return locateMPIPod(pod, pod.Labels[mpi.JobRoleLabel])
}

func locateMPIPod(pod *corev1.Pod, role string) (Member, bool) {
	name := pod.Labels[mpi.JobNameLabel]
	member := Member{Workload: name, Role: role, Group: name, GangScope: name}
	if role == mpiWorker {
		member.Index = ordinal(pod.Name) // The index label is off by one where the launcher is a worker too.
	}
	return member, name != "" && (role == mpiWorker || role == mpiLauncher)
}

func (mpiAdapter) hostname(m Member, role string, _, index int64) string {
	if role == mpiLauncher {
		return m.Workload + "-" + role
	}
	return m.Workload + "-" + role + "-" + itoa(index)
}
