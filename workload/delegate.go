package workload

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// Delegator is the adapter's part for a kind without templates. Its controller takes them from another object, the
// source, and makes one workload of the same name, the delegate. That is planned and judged as part of its maker.
type Delegator interface {
	// Sources returns the kinds that a source can have.
	Sources() []*SourceKind
	// Resolve returns the delegate as the controller would send it. Without a source, it guesses the least one.
	Resolve(w *Workload) (delegate []byte, guessed bool)
	// Join adds to the model what the delegate does not show.
	Join(joined *Workload)
	// Trace leads a field of the joined workload back to what the user wrote.
	Trace(joined *Workload, field string) Trace
	// Disclosure returns the place of Muster's own entry in a list of the workload, and Disclose a value for it. A
	// queue that resolves the workload by itself finds there the node selector and tolerations of each role.
	Disclosure() *Path
	Disclose(roles map[string]corev1.PodSpec) json.RawMessage
}

// SourceKind is a kind of object that holds templates for others.
type SourceKind struct {
	schema.GroupVersionKind
	Resource      string
	ClusterScoped bool
}

// Source is the object that a workload names for its templates.
type Source struct {
	// Kind is nil where the workload names none that the controller knows.
	Kind *SourceKind
	Name string
	// Once it has been looked for, there is its JSON, or an Err. Missing says that it certainly does not exist.
	JSON    []byte
	Err     error
	Missing bool
}

// Delegation is the part of the model that only a kind with a Delegator has. Such a workload is bare, without
// roles, until it is joined with its delegate. The paths of its roles then lead into that, and so does JSON.
type Delegation struct {
	Source *Source
	// Made is the delegate, or nil while the workload is bare.
	Made *Workload
	// Guessed says that Made stands in for a delegate whose source is not known.
	Guessed bool
	// Provided holds what the controller makes beside the delegate, for its pods.
	Provided []podspec.Reference
	// OwnPodGroup names the PodGroup that it makes for all of them, if any.
	OwnPodGroup string

	bare *Workload
}

// Trace is the place to report for a field.
type Trace struct {
	Field string
	// Within says where in the source the field is, if the workload itself does not have it.
	Within string
	// Absent says that nobody wrote the field, and Field is where the user could.
	Absent bool
}

// madeMetadataPath stands for the delegate's metadata, since "metadata" is the workload's own.
var madeMetadataPath = NewPath("spec", "template", "metadata")

// Delegate returns the child that has the kind's templates, or nil where it has them itself.
func (k *Kind) Delegate() *Child {
	if i := slices.IndexFunc(k.Children, func(child Child) bool { return child.Delegator != nil }); i >= 0 {
		return &k.Children[i]
	}
	return nil
}

// Sources returns the kinds from which any of the set takes templates.
func (r *Registry) Sources() (sources []*SourceKind) {
	for _, kind := range r.kinds {
		if delegate := kind.Delegate(); delegate != nil {
			sources = append(sources, delegate.Delegator.Sources()...)
		}
	}
	return sources
}

// DelegatorOf returns the parent of which an object claims to be the delegate.
func (r *Registry) DelegatorOf(kind *Kind, meta *metav1.ObjectMeta) (Parent, bool) {
	parent, found := r.parentOf(kind, meta)
	return parent, found && parent.Kind.childOf(kind).Delegator != nil && parent.Reference.Name == meta.Name
}

// WithSource returns a bare workload with the outcome of looking for its source.
func (w *Workload) WithSource(source *Source) *Workload {
	with := *w
	with.Source = source
	return &with
}

// Resolve joins a bare workload with the delegate that its controller would make.
func (w *Workload) Resolve() *Workload {
	delegate := w.Kind.Delegate()
	data, guessed := delegate.Delegator.Resolve(w)
	made, err := delegate.Decode(data)
	if err != nil {
		return w // It was encoded from the kind's own type, so this does not happen.
	}
	joined := w.Through(made)
	joined.Guessed = guessed
	return joined
}

// Through joins a bare workload with a delegate. Its metadata, state and lifetime stay its own.
func (w *Workload) Through(made *Workload) *Workload {
	joined, meta := *made, w.Meta.DeepCopy()
	for _, key := range api.KeysIn(made.Meta.Annotations) {
		if _, own := meta.Annotations[key]; !own && key != api.AnnotationPlan {
			metav1.SetMetaDataAnnotation(meta, key, made.Meta.Annotations[key])
		}
	}
	joined.Kind, joined.Object, joined.Status = w.Kind, w.Object, w.Status
	joined.Meta, joined.Run = meta, Metadata{ObjectMeta: meta, Path: metadataPath}
	joined.Fields.Deadline, joined.Fields.Retry, joined.Fields.TTL = w.Fields.Deadline, w.Fields.Retry, w.Fields.TTL
	joined.Delegation = Delegation{Source: w.Source, Made: made, bare: w}
	w.Kind.Delegate().Delegator.Join(&joined)
	return &joined
}

// Bare returns the workload as it is stored, without its delegate.
func (w *Workload) Bare() *Workload {
	return cmp.Or(w.bare, w)
}

// Maker returns the workload whose controller makes the pods or their Jobs: the delegate, or else w itself.
func (w *Workload) Maker() *Workload {
	return cmp.Or(w.Made, w)
}

// MadeMetadata returns that of the delegate. It is empty where there is none.
func (w *Workload) MadeMetadata() Metadata {
	if w.Made == nil {
		return Metadata{}
	}
	return Metadata{ObjectMeta: w.Made.Meta, Path: madeMetadataPath}
}

// Reread decodes an edit of the workload's JSON, and keeps what did not come from there.
func (w *Workload) Reread(data []byte) (*Workload, error) {
	edited, err := w.Maker().Kind.Decode(data)
	if err != nil {
		return nil, err
	}
	if edited.Meta.Namespace = w.Meta.Namespace; w.Made != nil {
		edited = w.bare.Through(edited)
	}
	edited.Source, edited.Guessed = w.Source, w.Guessed
	return edited, nil
}

// Trace returns the place to report for a field of the model.
func (w *Workload) Trace(field string) Trace {
	if w.Made == nil || w.Source == nil {
		return Trace{Field: field}
	}
	return w.Kind.Delegate().Delegator.Trace(w, field)
}
