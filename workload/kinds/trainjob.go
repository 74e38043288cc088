package kinds

import (
	"encoding/json"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds/trainer"
)

const (
	trainJobController = "trainer.kubeflow.org/trainjob-controller"
	// patchManager is Muster's name among a TrainJob's runtimePatches.
	patchManager = api.Prefix + "defaults"
)

var trainJobKind = &workload.Kind{
	GroupVersionKind: trainer.GroupVersion.WithKind("TrainJob"),
	Resource:         "trainjobs",
	Suspend:          specPath.Child("suspend"),
	NameLabel:        jobset.JobSetNameKey,
	Children:         []workload.Child{{Kind: jobSetKind, Delegator: trainJobAdapter{}}},
	ListKeys:         map[string]string{"runtimePatches": "manager", "templates": "metadata.name"},
	Edits:            workload.EditsRefused,
	Adapter:          trainJobAdapter{},
}

// runtimeKinds starts with the default.
var runtimeKinds = []*workload.SourceKind{
	{GroupVersionKind: trainer.GroupVersion.WithKind("ClusterTrainingRuntime"), Resource: "clustertrainingruntimes", ClusterScoped: true},
	{GroupVersionKind: trainer.GroupVersion.WithKind("TrainingRuntime"), Resource: "trainingruntimes"},
}

var runtimeRefPath, trainerPath, patchesPath = specPath.Child("runtimeRef"), specPath.Child("trainer"), specPath.Child("runtimePatches")

// trainJobAdapter leaves the pods to the JobSet's.
type trainJobAdapter struct{ jobSetAdapter }

func (trainJobAdapter) NewObject() runtime.Object { return &trainer.TrainJob{} }

// Translate offers no time to live. The controller would make a failed TrainJob's JobSet again once that had deleted it.
func (trainJobAdapter) Translate(w *workload.Workload) {
	job := w.Object.(*trainer.TrainJob)
	ref := job.Spec.RuntimeRef
	w.Source = &workload.Source{Name: ref.Name}
	for _, kind := range runtimeKinds {
		if ptr.Deref(ref.APIGroup, kind.Group) == kind.Group && ptr.Deref(ref.Kind, runtimeKinds[0].Kind) == kind.Kind {
			w.Source.Kind = kind
		}
	}
	w.Fields.Deadline = []workload.Field{{Path: specPath.Child("activeDeadlineSeconds"), Value: job.Spec.ActiveDeadlineSeconds}}
	w.Status = workload.Status{
		Suspended:  ptr.Deref(job.Spec.Suspend, false),
		Observed:   len(job.Status.JobsStatus) > 0 || len(job.Status.Conditions) > 0,
		Conditions: job.Status.Conditions,
	}
	if manager := ptr.Deref(job.Spec.ManagedBy, ""); manager != trainJobController {
		w.Status.ManagedBy = manager
	}
	conclude(&w.Status, "Complete")
}

func (a trainJobAdapter) Complete(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.jobSetAdapter.Complete(w.Made, at, pod)
}

func (a trainJobAdapter) Configure(w *workload.Workload, at workload.Position, pod *corev1.Pod) {
	a.jobSetAdapter.Configure(w.Made, at, pod)
}

func trainJobSpec(w *workload.Workload) *trainer.Spec {
	return &w.Object.(*trainer.TrainJob).Spec
}

// runtimeOf returns nil where the runtime is not known, or does not decode.
func runtimeOf(w *workload.Workload) *trainer.Runtime {
	if decoded, err := trainer.DecodeRuntime(w.Source.JSON); err == nil {
		return decoded
	}
	return nil
}

func (trainJobAdapter) Sources() []*workload.SourceKind { return runtimeKinds }

func (trainJobAdapter) Resolve(w *workload.Workload) (delegate []byte, guessed bool) {
	spec, known := trainJobSpec(w), runtimeOf(w)
	if guessed = known == nil; guessed {
		known = trainer.LeastRuntime(spec)
	}
	set := trainer.Resolve(w.Name(), spec, known)
	set.Namespace = w.Meta.Namespace
	set.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(&metav1.ObjectMeta{Name: w.Name(), UID: uidOf(w)}, w.Kind.GroupVersionKind)}
	document := jsondoc.New(jsondoc.Marshal(set))
	document.Remove([]string{"status"})
	return document.Bytes(), guessed
}

func (trainJobAdapter) Join(w *workload.Workload) {
	known := runtimeOf(w)
	if w.Provided = trainer.Provides(w.Name()); known == nil {
		return
	}
	if known.OwnGang() {
		w.OwnPodGroup = w.Name()
	}
	processes := workload.Processes{Path: trainerPath.Child("numProcPerNode")}
	switch policy := known.Policy(); {
	case policy.Torch != nil:
		if processes.Count = int64(ptr.Deref(ptr.Deref(trainJobSpec(w).Trainer, trainer.Trainer{}).NumProcPerNode, 0)); processes.Count > 0 {
			w.Processes = &processes
		}
	case policy.MPI != nil:
		w.Hostfile = trainJobHostfile(w, processes, policy.MPI.RunLauncherAsNode)
	}
}

// trainJobHostfile returns nil unless there is one launcher's job and one of workers.
func trainJobHostfile(w *workload.Workload, slots workload.Processes, withLauncher bool) *workload.Hostfile {
	launcher, nodes := w.Role(trainer.Launcher), w.Role(trainer.Node)
	if launcher == nil || nodes == nil || launcher.Group.Count != 1 || nodes.Group.Count != 1 {
		return nil
	}
	for _, variable := range ptr.Deref(trainer.Container(launcher.Template.Spec.Containers, trainer.Node), corev1.Container{}).Env {
		if variable.Name == trainer.SlotsVariable {
			slots.Count = parseIndex(variable.Value)
		}
	}
	file := &workload.Hostfile{File: trainer.Hostfile, Slots: slots, Strict: true, Roles: []*workload.Role{nodes}}
	if withLauncher {
		file.Roles = []*workload.Role{launcher, nodes}
	}
	return file
}

func (trainJobAdapter) Disclosure() *workload.Path {
	return patchesPath.Item(0, "manager="+patchManager)
}

// Disclose sets a time. Otherwise Trainer's webhook would, and so rewrite the quantities in the immutable spec.trainer.
func (trainJobAdapter) Disclose(roles map[string]corev1.PodSpec) json.RawMessage {
	patch := trainer.RuntimePatch{Manager: patchManager, Time: new(metav1.Unix(0, 0))}
	jobs := &patch.Runtime.Template.Spec.ReplicatedJobs
	for _, name := range slices.Sorted(maps.Keys(roles)) {
		job := trainer.JobPatch{Name: name}
		job.Pod().NodeSelector, job.Pod().Tolerations = roles[name].NodeSelector, roles[name].Tolerations
		*jobs = append(*jobs, job)
	}
	return jsondoc.Marshal(patch)
}

// Locate has the gangs follow the JobSet, whose status shows its restarts.
func (a trainJobAdapter) Locate(pod *corev1.Pod) (workload.Member, bool) {
	member, found := a.jobSetAdapter.Locate(pod)
	member.HeldBy = jobSetKind
	return member, found
}
