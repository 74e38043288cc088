package predict

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/launcher"
	"github.com/muster-dev/muster/internal/launcher/word"
	"github.com/muster-dev/muster/workload"
)

// Container is one of the user's containers in a final pod, with what the kubelet and the shell make of its command line.
type Container struct {
	*launcher.Container
	At  workload.Position
	Pod *corev1.Pod
	// Spec is the container in Pod, and Template the one that the user wrote at Path.
	Spec, Template *corev1.Container
	Path           *workload.Path
	Init           bool
}

// ContainersAt returns the containers of one pod that come from its template, init containers first.
func (w *Workload) ContainersAt(at workload.Position) []*Container {
	known := w.role(at.Role)
	if i := slices.IndexFunc(known.read, func(pod []*Container) bool { return pod[0].At == at }); i >= 0 {
		return known.read[i]
	}
	pod := w.FinalPod(at.Role).Pod
	if at != at.Role.Last() {
		created := w.Pod(at)
		pod = withDefaults(created, w.admit(at, created), w.Defaults).Pod
	}
	var containers []*Container
	// Admission adds containers, and keeps the order of the user's.
	inits, others := pod.Spec.InitContainers, pod.Spec.Containers
	for path, template := range at.Role.Containers() {
		init, rest := len(containers) < len(at.Role.Template.Spec.InitContainers), &others
		if init {
			rest = &inits
		}
		i := slices.IndexFunc(*rest, func(c corev1.Container) bool { return c.Name == template.Name })
		spec := &(*rest)[i]
		*rest = (*rest)[i+1:]
		if at.Role.Partial { // The controller may set any variable, as envFrom may.
			spec = new(*spec)
			spec.EnvFrom = append(slices.Clip(spec.EnvFrom), corev1.EnvFromSource{})
		}
		containers = append(containers, &Container{Container: w.reader.Read(pod, spec), At: at, Pod: pod, Spec: spec, Template: template, Path: path, Init: init})
	}
	if len(containers) > 0 {
		known.read = append(known.read, containers)
	}
	return containers
}

// Written returns the place where the user wrote something, or nil if admission or the controller adds it.
func (c *Container) Written(origin word.Origin) *field.Path {
	if origin.List == word.Env {
		variable := c.Spec.Env[origin.Index]
		i := slices.IndexFunc(c.Template.Env, func(v corev1.EnvVar) bool { return v.Name == variable.Name && v.Value == variable.Value })
		if i < 0 {
			return nil
		}
		origin.Index = int32(i)
	} else if !slices.Equal(c.Spec.Command, c.Template.Command) { // The controller has made one script of both lists.
		switch {
		case len(c.Template.Args) > 0:
			return c.Path.Child("args").Field()
		case len(c.Template.Command) > 0:
			return c.Path.Child("command").Field()
		}
		return nil
	}
	return origin.Path(c.Path.Field())
}

// FieldOf returns the field of the pod that an entry of env is filled from, if any.
func (c *Container) FieldOf(origin word.Origin) string {
	if origin.List != word.Env {
		return ""
	}
	if source := c.Spec.Env[origin.Index].ValueFrom; source != nil && source.FieldRef != nil {
		return source.FieldRef.FieldPath
	}
	return ""
}
