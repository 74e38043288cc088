package kinds

import (
	"fmt"
	"regexp"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
	"github.com/muster-dev/muster/workload/kinds/trainer"
)

const (
	mostPatches          = 16
	mostJobPatches       = 100
	mostContainerPatches = 64
	mostPullSecrets      = 64
	mostGates            = 16
	// mostEntries limits a TrainJob's variables, volumes, mounts and tolerations, and the words of its command.
	mostEntries  = 128
	longestImage = 500
)

var storageURI = regexp.MustCompile(`^$|^[A-Za-z][A-Za-z0-9+.-]*://.+$`)

// trainJobConstraints states what a TrainJob must be like, by itself and beside its runtime.
type trainJobConstraints struct {
	constraints
	w    *workload.Workload
	spec *trainer.Spec
	// trainer is empty where the TrainJob has none.
	trainer trainer.Trainer
}

func (a trainJobAdapter) Constrain(w *workload.Workload, base *constraint.Set) {
	spec := trainJobSpec(w)
	c := trainJobConstraints{constraints: constraints{base}, w: w, spec: spec, trainer: ptr.Deref(spec.Trainer, trainer.Trainer{})}
	if w.Made == nil {
		c.likelyNames()
	} else {
		a.jobSetAdapter.Constrain(w.Made, base)
		c.KeyedLists = true // No schema has seen the JobSet yet.
		c.Metadata = append(c.Metadata, constraint.Metadata{ObjectMeta: w.Made.Meta, Path: w.MadeMetadata().Path.Field()})
	}
	c.NameSyntax, c.NameReason = validation.IsDNS1035Label, "the names of Jobs and of a Service are made from it"
	c.reference()
	c.patches()
	if !c.Accepted {
		c.schema()
	}
	if w.Source == nil || w.Source.JSON == nil {
		return
	}
	if known, err := trainer.DecodeRuntime(w.Source.JSON); err != nil {
		c.forbid(runtimeRefPath.Field(), fmt.Sprintf("the %s is malformed: %v; mend it", runtimeName(w), err))
	} else {
		runtimeConstraints{c, known}.state()
	}
}

// runtimeName is for a workload whose source has a kind.
func runtimeName(w *workload.Workload) string {
	return w.Source.Kind.Kind + " " + strconv.Quote(w.Source.Name)
}

// likelyNames stands in for the JobSet's, where the names of the runtime's jobs are not known.
func (c trainJobConstraints) likelyNames() {
	c.derive("shortest Job name", jobSetJobName(c.w.Name(), "x", 0), nil)
	last := max(int64(ptr.Deref(c.trainer.NumNodes, 1))-1, 0)
	c.deriveLoosely("pod name", jobSetJobName(c.w.Name(), trainer.Node, 0)+"-"+itoa(last)+"-xxxxx", "with the usual runtime, whose job is called node, it gets no pods")
}

func (c trainJobConstraints) reference() {
	ref, path := c.spec.RuntimeRef, runtimeRefPath.Field()
	choose(c.constraints, path.Child("apiGroup"), ref.APIGroup, trainer.GroupVersion.Group)
	choose(c.constraints, path.Child("kind"), ref.Kind, runtimeKinds[0].Kind, runtimeKinds[1].Kind)
	switch source := c.w.Source; {
	case ref.Name == "":
		c.need(path.Child("name"), "the pods come from a runtime; name one")
	case source != nil && source.Missing && !c.w.Status.Observed: // Once it has begun, the controller has a copy.
		c.forbid(path.Child("name"), fmt.Sprintf("there is no %s; create it first, or correct the name or the kind", runtimeName(c.w)))
	default:
		c.format(path.Child("name"), ref.Name, validation.IsDNS1123Subdomain)
	}
}

// eachJobPatch goes through the patches of all managers.
func (c trainJobConstraints) eachJobPatch(visit func(*field.Path, *trainer.JobPatch)) {
	for i := range c.spec.RuntimePatches {
		jobs := c.spec.RuntimePatches[i].Runtime.Template.Spec.ReplicatedJobs
		for j := range jobs {
			visit(patchPath(i).Field().Child("spec", "replicatedJobs").Index(j), &jobs[j])
		}
	}
}

func patchPath(i int) *workload.Path {
	return patchesPath.Item(i, "").Child("trainingRuntimeSpec", "template")
}

func podOfJob(job *field.Path) *field.Path {
	return job.Child("template", "spec", "template", "spec")
}

func (c trainJobConstraints) patches() {
	var managers []constraint.Text
	for i, patch := range c.spec.RuntimePatches {
		managers = append(managers, constraint.Text{Path: patchesPath.Field().Index(i).Child("manager"), Value: patch.Manager})
		c.format(managers[i].Path, patch.Manager, func(name string) []string {
			if len(validation.IsDomainPrefixedPath(specField, name)) > 0 {
				return []string{"must be a domain and a path, such as example.com/team"}
			}
			return nil
		})
	}
	c.Distinct = append(c.Distinct, managers)
	elsewhere := map[string]string{trainer.Node: "spec.trainer.env", "dataset-initializer": "spec.initializer.dataset.env", "model-initializer": "spec.initializer.model.env"}
	c.eachJobPatch(func(path *field.Path, job *trainer.JobPatch) {
		for i, container := range job.Pod().Containers {
			if place := elsewhere[container.Name]; place != "" && len(container.Env) > 0 {
				c.forbid(podOfJob(path).Child("containers").Index(i).Child("env"), "no patch may set this container's variables; move them to "+place)
			}
		}
	})
}

func (c trainJobConstraints) schema() {
	path := trainerPath.Field()
	enumerate(c.constraints, specField.Child("managedBy"), c.spec.ManagedBy, trainJobController, kueue.MultiCluster)
	c.entries(patchesPath.Field(), len(c.spec.RuntimePatches), mostPatches)
	c.entries(path.Child("command"), len(c.trainer.Command), mostEntries)
	c.entries(path.Child("args"), len(c.trainer.Args), mostEntries)
	c.bound(path.Child("image"), int64(len(ptr.Deref(c.trainer.Image, ""))), longestImage, "that is how many characters it may have")
	c.variables(path.Child("env"), c.trainer.Env)
	for i := range c.spec.RuntimePatches {
		jobs := c.spec.RuntimePatches[i].Runtime.Template.Spec.ReplicatedJobs
		keyedByName(c.constraints, patchPath(i).Field().Child("spec", "replicatedJobs"), jobs, mostJobPatches, func(job *trainer.JobPatch) string { return job.Name })
	}
	c.eachJobPatch(func(path *field.Path, job *trainer.JobPatch) { c.podPatchSchema(podOfJob(path), job.Pod()) })
	for _, step := range c.spec.Steps() {
		path := specField.Child("initializer", step.Field)
		c.variables(path.Child("env"), step.Env)
		c.format(path.Child("storageUri"), ptr.Deref(step.StorageURI, ""), func(uri string) []string {
			if !storageURI.MatchString(uri) {
				return []string{"must start with a scheme, such as s3:// or hf://"}
			}
			return nil
		})
	}
}

func (c trainJobConstraints) podPatchSchema(path *field.Path, pod *trainer.PodPatch) {
	c.bound(path.Child("terminationGracePeriodSeconds"), ptr.Deref(pod.TerminationGracePeriodSeconds, 0), constraint.Unbounded, "")
	keyedByName(c.constraints, path.Child("volumes"), pod.Volumes, mostEntries, func(v *corev1.Volume) string { return v.Name })
	keyedByName(c.constraints, path.Child("imagePullSecrets"), pod.ImagePullSecrets, mostPullSecrets, func(s *corev1.LocalObjectReference) string { return s.Name })
	keyedByName(c.constraints, path.Child("schedulingGates"), pod.SchedulingGates, mostGates, func(g *corev1.PodSchedulingGate) string { return g.Name })
	c.entries(path.Child("tolerations"), len(pod.Tolerations), mostEntries)
	c.containerPatchSchema(path.Child("initContainers"), pod.InitContainers)
	c.containerPatchSchema(path.Child("containers"), pod.Containers)
}

func (c trainJobConstraints) containerPatchSchema(path *field.Path, containers []trainer.ContainerPatch) {
	keyedByName(c.constraints, path, containers, mostContainerPatches, func(container *trainer.ContainerPatch) string { return container.Name })
	for i, container := range containers {
		c.variables(path.Index(i).Child("env"), container.Env)
		keyedByName(c.constraints, path.Index(i).Child("volumeMounts"), container.VolumeMounts, mostEntries, func(m *corev1.VolumeMount) string { return m.Name })
	}
}

func (c trainJobConstraints) variables(path *field.Path, env []corev1.EnvVar) {
	keyedByName(c.constraints, path, env, mostEntries, func(variable *corev1.EnvVar) string { return variable.Name })
}

// keyedByName is for a list that the schema makes a map.
func keyedByName[T any](c constraints, path *field.Path, list []T, most int, name func(*T) string) {
	c.entries(path, len(list), most)
	names := make([]constraint.Text, len(list))
	for i := range list {
		names[i] = constraint.Text{Path: path.Index(i), Value: name(&list[i])}
	}
	c.Distinct = append(c.Distinct, names)
}

func containerNames(containers []corev1.Container) (names []string) {
	for i := range containers {
		names = append(names, containers[i].Name)
	}
	return names
}
