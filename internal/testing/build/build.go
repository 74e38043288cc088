// Package build makes workloads of every kind for tests. A Builder starts valid, so a test shows only what matters:
//
//	build.New("JobSet").Groups(2).Pods(4).TPU("tpu-v6e-slice", "4x4", 4).Annotate(api.AnnotationGang, "false").JSON()
package build

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/tpu"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

// Builder describes one workload. Each method returns a changed copy.
type Builder struct {
	layout       layout
	pods, groups int
	// templateEdits apply to every template, and leaderEdits then to the leader's.
	templateEdits, leaderEdits []func(*corev1.PodTemplateSpec)
	fields                     []setting
}

type setting struct {
	path  []string
	value json.RawMessage
}

// New starts a workload called train, with one group of two pods. The kind is one of Kinds.
func New(kind string) Builder {
	i := slices.IndexFunc(layouts, func(l layout) bool { return l.name == kind })
	return Builder{layout: layouts[i], pods: 2, groups: 1}.Name("train")
}

// Kinds returns the name of each kind. The two that share a name are MPIJob and MPIJobV1.
func Kinds() []string {
	names := make([]string, len(layouts))
	for i, l := range layouts {
		names[i] = l.name
	}
	return names
}

// Name sets the workload's name.
func (b Builder) Name(name string) Builder {
	return b.set([]string{"metadata", "name"}, jsondoc.Marshal(name))
}

// Pods sets the size of a group, with its leader.
func (b Builder) Pods(n int) Builder {
	b.pods = n
	return b
}

// Groups sets the number of groups, in a kind that can have several.
func (b Builder) Groups(n int) Builder {
	b.groups = n
	return b
}

// Annotate sets an annotation of the workload.
func (b Builder) Annotate(key, value string) Builder {
	return b.set([]string{"metadata", "annotations", key}, jsondoc.Marshal(value))
}

// Label sets a label of the workload.
func (b Builder) Label(key, value string) Builder {
	return b.set([]string{"metadata", "labels", key}, jsondoc.Marshal(value))
}

// Set writes JSON at a path with dots, in which a list element goes by its name.
func (b Builder) Set(path, value string) Builder {
	return b.set(strings.Split(path, "."), json.RawMessage(value))
}

func (b Builder) set(path []string, value json.RawMessage) Builder {
	b.fields = append(slices.Clip(b.fields), setting{path: path, value: value})
	return b
}

// Template edits every pod template.
func (b Builder) Template(edit func(*corev1.PodTemplateSpec)) Builder {
	b.templateEdits = append(slices.Clip(b.templateEdits), edit)
	return b
}

// Container edits the first container of every pod template.
func (b Builder) Container(edit func(*corev1.Container)) Builder {
	return b.Template(func(t *corev1.PodTemplateSpec) { edit(&t.Spec.Containers[0]) })
}

// Leader edits the leader's template, in a kind where it can have its own.
func (b Builder) Leader(edit func(*corev1.PodTemplateSpec)) Builder {
	b.leaderEdits = append(slices.Clip(b.leaderEdits), edit)
	return b
}

// Limit sets one limit of the first container.
func (b Builder) Limit(name corev1.ResourceName, quantity string) Builder {
	return b.Container(func(c *corev1.Container) { setQuantity(&c.Resources.Limits, name, quantity) })
}

// Request sets one request of the first container.
func (b Builder) Request(name corev1.ResourceName, quantity string) Builder {
	return b.Container(func(c *corev1.Container) { setQuantity(&c.Resources.Requests, name, quantity) })
}

func setQuantity(list *corev1.ResourceList, name corev1.ResourceName, quantity string) {
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	(*list)[name] = resource.MustParse(quantity)
}

// Select adds an entry to the node selector.
func (b Builder) Select(key, value string) Builder {
	return b.Template(func(t *corev1.PodTemplateSpec) {
		if t.Spec.NodeSelector == nil {
			t.Spec.NodeSelector = map[string]string{}
		}
		t.Spec.NodeSelector[key] = value
	})
}

// TPU puts every pod on a slice.
func (b Builder) TPU(accelerator, topology string, chips int) Builder {
	return b.Limit(tpu.Resource, fmt.Sprint(chips)).Select(tpu.AcceleratorLabel, accelerator).Select(tpu.TopologyLabel, topology)
}

// Kind returns the workload's kind.
func (b Builder) Kind() *workload.Kind {
	return kinds.Builtin().Get(b.layout.gvk())
}

// JSON returns the manifest.
func (b Builder) JSON() []byte {
	spec := strings.NewReplacer(
		"$GROUPS", fmt.Sprint(b.groups), "$PODS", fmt.Sprint(b.pods), "$OTHERS", fmt.Sprint(b.pods-1),
		"$TEMPLATE", b.template(nil), "$LEADER", b.template(b.leaderEdits),
	).Replace(b.layout.spec)
	document := jsondoc.New(fmt.Appendf(nil, `{"apiVersion":%q,"kind":%q,"metadata":{},"spec":%s}`, b.layout.apiVersion, b.layout.gvk().Kind, spec))
	for _, field := range b.fields {
		if !document.Set(field.path, field.value) {
			panic("build: no such place: " + strings.Join(field.path, "."))
		}
	}
	return document.Bytes()
}

// String returns the manifest.
func (b Builder) String() string {
	return string(b.JSON())
}

// Workload returns the manifest as the model sees it.
func (b Builder) Workload() *workload.Workload {
	w, err := b.Kind().Decode(b.JSON())
	if err != nil {
		panic(err)
	}
	return w
}

func (b Builder) template(more []func(*corev1.PodTemplateSpec)) string {
	template := corev1.PodTemplateSpec{Spec: corev1.PodSpec{
		RestartPolicy: b.layout.restartPolicy,
		Containers:    []corev1.Container{{Name: b.layout.container, Image: "registry.example.com/train:1"}},
	}}
	for _, edit := range slices.Concat(b.templateEdits, more) {
		edit(&template)
	}
	return string(jsondoc.Marshal(template))
}
