package kinds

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
	"github.com/muster-dev/muster/workload"
)

const (
	mpiLauncher = "launcher"
	mpiWorker   = "worker"
)

var mpiJobKind = &workload.Kind{
	GroupVersionKind: mpi.SchemeGroupVersionKind,
	Resource:         "mpijobs",
	Children:         []workload.Child{{Kind: jobKind, Place: mpiPlace}},
	Suspend:          specPath.Child("runPolicy", "suspend"),
	NameLabel:        mpi.JobNameLabel,
	Edits:            workload.EditsMixed,
	Adapter:          mpiAdapter{},
}

type mpiAdapter struct{}

func (mpiAdapter) NewObject() runtime.Object { return &mpi.MPIJob{} }

func (mpiAdapter) Translate(w *workload.Workload) {
	job := w.Object.(*mpi.MPIJob)
	w.AddGroup(1, nil, mpiRoles(job)...)
	w.Network, w.HidesUnready = workload.NetworkSubdomain, !ptr.Deref(job.Spec.RunLauncherAsWorker, false)
	w.Elastic = elasticHorovod(w, job.Spec.SlotsPerWorker)
	openMPI := cmp.Or(job.Spec.MPIImplementation, mpi.MPIImplementationOpenMPI) == mpi.MPIImplementationOpenMPI
	w.Hostfile = mpiHostfile(w, job.Spec.SlotsPerWorker, ptr.Deref(job.Spec.RunLauncherAsWorker, false), openMPI)
	run := &job.Spec.RunPolicy
	setRunPolicy(w, run.BackoffLimit, run.TTLSecondsAfterFinished, run.ActiveDeadlineSeconds)
	w.Fields.Cleanup = cleanupAt(specPath.Child("runPolicy"), run.CleanPodPolicy)
	if p := run.SchedulingPolicy; p != nil {
		w.Scheduling.MinAvailable, w.Scheduling.MinResources = p.MinAvailable, ptr.Deref(p.MinResources, nil)
		w.Scheduling.Queue, w.Scheduling.PriorityClass, w.Scheduling.TimeoutSeconds = p.Queue, p.PriorityClass, p.ScheduleTimeoutSeconds
	}
	w.Status = workload.Status{
		Suspended: ptr.Deref(run.Suspend, false),
		Observed:  len(job.Status.Conditions) > 0,
		Started:   job.Status.StartTime != nil,
		ManagedBy: ptr.Deref(run.ManagedBy, ""),
	}
	for _, c := range job.Status.Conditions {
		addCondition(&w.Status, string(c.Type), string(c.Status), c.Reason, c.Message, c.LastTransitionTime)
	}
	conclude(&w.Status, string(mpi.JobSucceeded))
}

// mpiRoles relies on Launcher sorting before Worker.
func mpiRoles(job *mpi.MPIJob) (roles []*workload.Role) {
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
			role.NeverExits = true
		default:
			role.Ignored = true
		}
		roles = append(roles, role)
	}
	return roles
}

func (a mpiAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	job := w.Object.(*mpi.MPIJob)
	name, role, restart := w.Name(), mpiWorker, mpi.RestartPolicyNever
	if at.Role.Name == string(mpi.MPIReplicaTypeLauncher) {
		role, restart = mpiLauncher, mpi.RestartPolicyOnFailure
	}
	merge(&pod.Labels, map[string]string{mpi.OperatorNameLabel: mpi.OperatorName, mpi.JobNameLabel: name, mpi.JobRoleLabel: role})
	pod.Spec.Hostname, pod.Spec.Subdomain = a.Hostname(workload.Member{Workload: name}, role, 0, at.Index), name
	pod.Spec.RestartPolicy = podRestartPolicy(cmp.Or(job.Spec.MPIReplicaSpecs[mpi.MPIReplicaType(at.Role.Name)].RestartPolicy, restart))
	if pod.Spec.HostNetwork {
		pod.Spec.DNSPolicy = corev1.DNSClusterFirstWithHostNet
	}
	mountSSHKeys(pod, name, cmp.Or(job.Spec.SSHAuthMountPath, rootsKeys))
	if role == mpiLauncher {
		mountMPIConfig(pod, name, hostfile, "discover_hosts.sh")
		if ptr.Deref(job.Spec.RunLauncherAsWorker, false) {
			pod.Labels[mpi.ReplicaIndexLabel] = "0"
		}
		completeJobPod(pod, &workload.JobSpec{JobSpec: &batchv1.JobSpec{}}, pod.Spec.Hostname, names.PlaceholderUID, 0)
		return
	}
	pod.Name = pod.Spec.Hostname
	setController(pod, w.Kind.GroupVersionKind, name, uidOf(w))
	pod.Labels[mpi.ReplicaIndexLabel] = itoa(at.Index)
	if ptr.Deref(job.Spec.RunLauncherAsWorker, false) {
		pod.Labels[mpi.ReplicaIndexLabel] = itoa(at.Index + 1)
	}
	pod.Spec.DNSConfig = cmp.Or(pod.Spec.DNSConfig, &corev1.PodDNSConfig{})
	pod.Spec.DNSConfig.Searches = append(pod.Spec.DNSConfig.Searches, name+"."+cmp.Or(pod.Namespace, "default")+".svc.cluster.local")
}

// Locate leaves Attempt empty: the launcher belongs to a Job, so no UID is common to it and the workers.
func (mpiAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	return locateMPIPod(pod, pod.Labels[mpi.JobRoleLabel])
}

func locateMPIPod(pod *corev1.Pod, role string) (workload.Member, bool) {
	name := pod.Labels[mpi.JobNameLabel]
	member := workload.Member{Workload: name, Role: role, Group: name, GangScope: name}
	if role == mpiWorker {
		member.Index = ordinal(pod.Name) // The index label is off by one where the launcher is a worker too.
	}
	return member, name != "" && (role == mpiWorker || role == mpiLauncher)
}

func (mpiAdapter) Hostname(m workload.Member, role string, _, index int64) string {
	if role == mpiLauncher {
		return m.Workload + "-" + role
	}
	return m.Workload + "-" + role + "-" + itoa(index)
}
