package kinds

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds/trainer"
)

var (
	trainJobField = regexp.MustCompile(`^metadata|^spec$|^spec\.(runtimeRef|initializer|trainer|runtimePatches|suspend|activeDeadlineSeconds|managedBy)\b`)
	annotationKey = regexp.MustCompile(`^metadata\.annotations\[(.*)\]$`)
	// jobField captures a replicated job's index, what follows it, and of that a container's index and what follows.
	jobField  = regexp.MustCompile(`^spec\.replicatedJobs\[(\d+)\]((?:\.template\.spec\.template\.spec\.containers\[(\d+)\])?(.*))$`)
	envField  = regexp.MustCompile(`^\.env\[(\d+)\]`)
	firstStep = regexp.MustCompile(`^(?:\.?(\w+)|\[([^\]]*)\])`)
	lastKey   = regexp.MustCompile(`\[([^\]]*)\]$`)
)

// frames are the fields that a patch has only to lead to others, so that a fault there is not its own.
var frames = []string{"", "template", "spec", "metadata", "replicatedJobs", "containers", "initContainers"}

// Trace tries what the controller applies last first: spec.trainer and the initializers, the patches, and the runtime.
func (trainJobAdapter) Trace(w *workload.Workload, field string) workload.Trace {
	inJobSet, found := jobSetField(w, field)
	if !found {
		return workload.Trace{Field: field}
	}
	t := tracer{w: w, spec: trainJobSpec(w)}
	fallback := workload.Trace{Field: runtimeRefPath.String(), Within: "spec.template." + inJobSet}
	if match := jobField.FindStringSubmatch(inJobSet); match != nil && int(parseIndex(match[1])) < len(w.Made.Roles) {
		job := &w.Made.Object.(*jobset.JobSet).Spec.ReplicatedJobs[parseIndex(match[1])]
		if trace, found := t.inJob(job, w.Made.View(w.Made.Roles[parseIndex(match[1])].Path), parseIndex(match[3]), match[4]); found {
			return trace
		}
		rest := strings.TrimPrefix(strings.TrimPrefix(match[2], ".template.spec.template.spec"), ".")
		fallback.Within = strings.TrimSuffix("job "+strconv.Quote(job.Name)+", "+rest, ", ")
		if strings.HasPrefix(match[4], ".ports[") {
			fallback.Within += "; Trainer merges ports that share a number or lack a name, so give each its own"
		}
		if t.overrides(job) && (rest == "" || match[4] == "") { // It is about the pod or the container as a whole.
			fallback.Field = trainerPath.String()
		}
	}
	for i := range slices.Backward(t.spec.RuntimePatches) {
		if trace, found := follow(inJobSet, w.Made.View(nil), w.Bare().View(patchPath(i)), patchPath(i)); found {
			return trace
		}
	}
	if w.Source.Kind != nil {
		fallback.Within = runtimeName(w) + ", " + fallback.Within
	}
	return fallback
}

// jobSetField returns a field of the model as the JobSet has it, unless it is the TrainJob's own.
func jobSetField(w *workload.Workload, field string) (string, bool) {
	if rest, found := strings.CutPrefix(field, w.MadeMetadata().Path.String()); found {
		return "metadata" + rest, true
	}
	if match := annotationKey.FindStringSubmatch(field); match != nil {
		_, own := w.Bare().Meta.Annotations[match[1]]
		_, made := w.Made.Meta.Annotations[match[1]]
		return field, made && !own
	}
	return field, !trainJobField.MatchString(field)
}

type tracer struct {
	w    *workload.Workload
	spec *trainer.Spec
}

func (t tracer) policy() trainer.MLPolicy {
	return cmp.Or(runtimeOf(t.w), &trainer.Runtime{}).Policy()
}

// overrides says whether spec.trainer has a say in a job.
func (t tracer) overrides(job *jobset.ReplicatedJob) bool {
	return t.spec.Trainer != nil && (job.Template.Labels[trainer.StepLabel] == trainer.TrainerStep || job.Name == trainer.Node && t.policy().MPI != nil)
}

// inJob traces a field of the container at an index or, without one, of the job.
func (t tracer) inJob(job *jobset.ReplicatedJob, made jsondoc.View, container int64, field string) (workload.Trace, bool) {
	containers := trainer.PodOf(job).Containers
	if container == workload.NoIndex || container >= int64(len(containers)) {
		nodes := trainer.Jobs(t.w.Made.Object.(*jobset.JobSet).Spec.ReplicatedJobs).Nodes(t.policy().MPI != nil)
		counts := field == ".template.spec.parallelism" || field == ".template.spec.completions"
		return workload.Trace{Field: trainerPath.Child("numNodes").String()}, counts && job == nodes && ptr.Deref(t.spec.Trainer, trainer.Trainer{}).NumNodes != nil
	}
	c, made := &containers[container], made.Get("template", "spec", "template", "spec", "containers", itoa(container))
	if c.Name == trainer.Node && t.overrides(job) {
		return t.inTrainer(c, made, field)
	}
	for _, step := range t.spec.Steps() {
		path := specPath.Child("initializer", step.Field)
		switch {
		case c.Name != step.Name:
		case strings.HasPrefix(field, ".envFrom["+strconv.Itoa(len(c.EnvFrom)-1)+"]") && step.SecretRef != nil:
			return workload.Trace{Field: path.Child("secretRef", "name").String()}, true
		default:
			return follow(field, made, t.w.Bare().View(path), path)
		}
	}
	return workload.Trace{}, false
}

func (t tracer) inTrainer(c *corev1.Container, made jsondoc.View, field string) (workload.Trace, bool) {
	written := t.w.Bare().View(trainerPath)
	if field == ".image" && c.Image == "" {
		return workload.Trace{Field: trainerPath.Child("image").String(), Absent: true}, true
	}
	if rest, found := strings.CutPrefix(field, ".resources"); found {
		own, key := t.spec.Trainer.ResourcesPerNode, lastKey.FindStringSubmatch(rest)
		names := func(list corev1.ResourceList) bool {
			_, found := list[corev1.ResourceName(key[1])]
			return found
		}
		return workload.Trace{Field: trainerPath.Child("resourcesPerNode").String() + rest}, own != nil && (key == nil || names(own.Limits) || names(own.Requests))
	}
	counts := map[string]string{trainer.NodesVariable: "numNodes", trainer.ProcessesVariable: "numProcPerNode", trainer.SlotsVariable: "numProcPerNode"}
	if match := envField.FindStringSubmatch(field); match != nil {
		if count := counts[made.Get("env", match[1], "name").Value().Str]; count != "" && written.Get(count).Exists() {
			return workload.Trace{Field: trainerPath.Child(count).String()}, true
		}
	}
	return follow(field, made, written, trainerPath)
}

// follow looks for a field of one document in another of the same shape, which is at a path. It finds one that
// both have, or that both lack below something which both have.
func follow(field string, made, written jsondoc.View, at *workload.Path) (workload.Trace, bool) {
	var name string
	for field != "" {
		step := firstStep.FindStringSubmatch(field)
		if step == nil {
			return workload.Trace{}, false
		}
		next, key := made.Get(step[1]+step[2]), step[1]+step[2]
		if made.IsList() {
			key = entryLike(next, written, name, key)
		}
		own := written.Get(key)
		if !own.Exists() {
			return workload.Trace{Field: at.String() + field, Absent: true}, !next.Exists() && !slices.Contains(frames, name)
		}
		switch {
		case made.IsList():
			at = at.Item(int(parseIndex(key)), "")
		case step[1] == "":
			at = at.Key(key)
		default:
			at, name = at.Child(key), key
		}
		made, written, field = next, own, field[len(step[0]):]
	}
	return workload.Trace{Field: at.String()}, !slices.Contains(frames, name) && name != "name" || name == "name" && !isFrameName(at)
}

// isFrameName says whether a name is that of a job or a container, by which a patch only finds it.
func isFrameName(at *workload.Path) bool {
	steps := at.Steps()
	return len(steps) > 2 && slices.Contains(frames, steps[len(steps)-3])
}

// entryLike returns the index in a list of the entry with the same key as another. Without keys, that is the same index.
func entryLike(entry, list jsondoc.View, listName, index string) string {
	key := "name"
	if listName == "volumeMounts" {
		key = "mountPath"
	}
	if !entry.Get(key).Exists() {
		return index
	}
	return strconv.Itoa(list.Index(key, entry.Get(key).Value().Str))
}
