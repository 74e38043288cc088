package kinds

import (
	"slices"

	mpi "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	kubeflow "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

const (
	oneLauncher      = "one launcher starts the job"
	launcherRequired = "it starts the job"
	noWorkers        = "for a job without workers, leave the role out"
	noSlots          = "mpirun will find no slot for a process"
)

func (a mpiAdapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c := constraints{set}
	spec := &w.Object.(*mpi.MPIJob).Spec
	c.customResource(w)
	c.wholeQuantities(w)
	c.NameSyntax, c.NameReason = validation.IsDNS1035Label, "it names a Service"
	c.Roles = constraint.Roles{
		Path:      specField.Child("mpiReplicaSpecs"),
		Known:     []string{string(mpi.MPIReplicaTypeLauncher), string(mpi.MPIReplicaTypeWorker)},
		Otherwise: "the controller makes no pods for it",
		Blank:     blankRoles(spec.MPIReplicaSpecs),
	}
	c.needRole(string(mpi.MPIReplicaTypeLauncher), launcherRequired)
	lastWorker := int64(0)
	for _, role := range w.Groups[0].Roles {
		constrainMPIRole(c, role, spec.MPIReplicaSpecs[mpi.MPIReplicaType(role.Name)])
		lastWorker = role.Last().Index
	}
	c.derive("host name", a.Hostname(workload.Member{Workload: w.Name()}, mpiWorker, 0, lastWorker), nil)

	enumerate(c, specField.Child("mpiImplementation"), unlessEmpty(spec.MPIImplementation), mpi.MPIImplementationOpenMPI, mpi.MPIImplementationIntel, mpi.MPIImplementationMPICH)
	expect(c, specField.Child("launcherCreationPolicy"), unlessEmpty(spec.LauncherCreationPolicy), "the launcher will wait for the workers",
		mpi.LauncherCreationPolicyAtStartup, mpi.LauncherCreationPolicyWaitForWorkersReady)
	if spec.SSHAuthMountPath == mpiConfigPath {
		c.forbid(specField.Child("sshAuthMountPath"), "the launcher's host file is mounted there; choose another folder")
	}
	c.nonNegative(workload.Field{Path: specPath.Child("slotsPerWorker"), Value: widen(spec.SlotsPerWorker)}, "")
	c.slots(spec.SlotsPerWorker)
	c.nonNegative(w.Fields.TTL[0], "")
	c.nonNegative(w.Fields.BackoffLimit[0], "")
	choose(c, runPolicyField.Child("cleanPodPolicy"), spec.RunPolicy.CleanPodPolicy, mpi.CleanPodPolicyNone, mpi.CleanPodPolicyRunning, mpi.CleanPodPolicyAll)
	choose(c, runPolicyField.Child("managedBy"), spec.RunPolicy.ManagedBy, mpi.KubeflowJobController, mpi.MultiKueueController)
}

func constrainMPIRole(c constraints, role *workload.Role, spec *mpi.ReplicaSpec) {
	count := replicaCount(role, spec.Replicas)
	if role.Name == string(mpi.MPIReplicaTypeLauncher) {
		count.Min, count.Max, count.Reason = 1, 1, oneLauncher
	} else {
		count.Min, count.Unset, count.Reason = 1, spec.Replicas == nil, noWorkers
	}
	c.Counts = append(c.Counts, count)
	if spec.RestartPolicy != "" {
		c.RestartPolicies = append(c.RestartPolicies, choice(role.Path.Child("restartPolicy").Field(), spec.RestartPolicy, mpi.RestartPolicyNever, mpi.RestartPolicyOnFailure))
	}
}

func (c constraints) slots(slots *int32) {
	if slots != nil {
		c.Bounds = append(c.Bounds, constraint.Bound{Path: specField.Child("slotsPerWorker"), Value: int64(*slots), Min: 1, Max: constraint.Unbounded, Otherwise: noSlots})
	}
}

func (a mpiV1Adapter) Constrain(w *workload.Workload, set *constraint.Set) {
	c := constraints{set}
	spec := &w.Object.(*kubeflow.MPIJob).Spec
	a.constrainRoles(w, c)
	a.constrainRunPolicy(w, c, false)
	c.needRole(string(kubeflow.MPIJobReplicaTypeLauncher), launcherRequired)
	c.derive("job-name label", w.Name(), nil)
	c.slots(spec.SlotsPerWorker)
	c.cleanPodPolicy(specField, spec.CleanPodPolicy)
	if launcher := w.Role(mpiLauncher); launcher != nil {
		c.narrow(launcher, 1, 1, oneLauncher)
	}
	switch worker := w.Role(mpiWorker); {
	case worker == nil:
	case spec.MPIReplicaSpecs[kubeflow.ReplicaType(worker.Name)].Replicas == nil:
		c.Bounds = append(c.Bounds, constraint.Bound{Path: worker.CountPath.Field(), Unset: true, Min: 1, Max: constraint.Unbounded, Otherwise: "there will be no workers"})
	case worker.Pods > 0:
		c.deriveLoosely("pod name", w.Hostname(worker.Last()), "host names will be cut short")
		c.mainContainer(spec.MainContainer, worker)
	}
}

func (c constraints) mainContainer(name string, worker *workload.Role) {
	if name == "" {
		return
	}
	reference := constraint.Reference{
		Text: constraint.Text{Path: specField.Child("mainContainer"), Value: name},
		What: "a container of the workers", Otherwise: "the launcher cannot start processes there",
	}
	for _, container := range worker.Containers() {
		reference.Among = append(reference.Among, container.Name)
	}
	c.References = append(c.References, reference)
}

// blankRoles returns the names under which nothing is written.
func blankRoles[Name ~string, Spec any](specs map[Name]*Spec) (blank []string) {
	for name, spec := range specs {
		if spec == nil {
			blank = append(blank, string(name))
		}
	}
	slices.Sort(blank)
	return blank
}
