// Package launcher reads a container's command line as the kubelet and then the shell would, and tells what it asks
// of torchrun, mpirun and their like. It runs nothing, and judges nothing: what cannot be known is marked unknown.
package launcher

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/launcher/kubelet"
	"github.com/muster-dev/muster/internal/launcher/shell"
	"github.com/muster-dev/muster/internal/launcher/word"
)

// A Reader reads the pods of one workload, in one goroutine. It parses a script once for all of them, and bounds
// the work that they take together. The zero value is ready.
type Reader struct{ tracer shell.Tracer }

// A Container is a container about to start. Its script is parsed only when an answer needs it.
type Container struct {
	*kubelet.Process

	spec     *corev1.Container
	tracer   *shell.Tracer
	trace    *shell.Trace
	mistakes *[]Mistake
	named    *bool
}

// Read takes a pod as it will be created, with the variables that controllers add, and one of its containers. What
// the pod leaves empty, such as its name, counts as unknown. Origins are indexes into that container's lists.
func (r *Reader) Read(pod *corev1.Pod, container *corev1.Container) *Container {
	return &Container{Process: kubelet.Start(pod, container), spec: container, tracer: &r.tracer}
}

// Launches returns each start of a launcher that the container may reach, in order.
func (c *Container) Launches() []*Launch {
	if !c.NamesLauncher() {
		return nil
	}
	var launches []*Launch
	for _, command := range c.Commands() {
		if launch := readLaunch(command); launch != nil {
			launches = append(launches, launch)
		}
	}
	return launches
}

// Commands returns the programs that the container may start, in order.
func (c *Container) Commands() []shell.Command { return c.traced().Commands }

// Endless reports whether the command never ends once it is set up, as sleep infinity does. It knows nothing of an
// image's own entry point, nor of signals from other containers.
func (c *Container) Endless() bool { return c.traced().Endless }

func (c *Container) traced() *shell.Trace {
	if c.trace == nil {
		process := shell.Process{Args: c.Args, Hostname: c.Hostname}
		// An image's entry point that is given a program runs it, but may set any variable first.
		if len(c.spec.Command) > 0 {
			process.Env = c.Process
		}
		c.trace = new(c.tracer.Trace(process))
	}
	return c.trace
}

// NamesLauncher reports whether the container may have launches, without parsing its script.
func (c *Container) NamesLauncher() bool {
	if c.named == nil {
		c.named = new(c.holdsStem())
	}
	return *c.named
}

func (c *Container) holdsStem() bool {
	names := func(text string) bool {
		return slices.ContainsFunc(launchers, func(l launcher) bool {
			return slices.ContainsFunc(l.stems, func(stem string) bool { return strings.Contains(text, stem) })
		})
	}
	return slices.ContainsFunc(c.Args, func(w word.Word) bool { return names(w.Text) }) ||
		slices.ContainsFunc(c.spec.Env, func(v corev1.EnvVar) bool { return names(v.Value) })
}
