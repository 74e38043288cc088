// Package intent reads what a user asks for in a workload's muster.dev annotations.
package intent

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/api"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// Intent holds the annotations that are well formed. One that is not counts as unset.
type Intent struct {
	// Gang is nil where the kind's own default applies.
	Gang *bool
	// MinAvailable is zero for the whole gang.
	MinAvailable      int32
	Queue             string
	SameTopology      string
	ExclusiveTopology string
	LeaderReady       bool
	RestartGroup      bool
	MaxRestarts       *int32
	Framework         string
	Owner             *Owner
	IgnoreWarnings    []string
}

// Owner names an object in the workload's namespace.
type Owner struct {
	Resource schema.GroupResource
	Name     string
}

// String returns the owner as the annotation writes it.
func (o Owner) String() string {
	return o.Resource.String() + "/" + o.Name
}

// annotation is one key that users may set.
type annotation struct {
	key   string
	parse func(in *Intent, value string) error
}

var annotations = []annotation{
	{api.AnnotationGang, func(in *Intent, value string) error {
		err := oneOf(value, "true", "false")
		if err == nil {
			in.Gang = new(value == "true")
		}
		return err
	}},
	{api.AnnotationMinAvailable, func(in *Intent, value string) (err error) {
		in.MinAvailable, err = number(value, 1)
		return err
	}},
	{api.AnnotationQueue, func(in *Intent, value string) error {
		return keep(&in.Queue, value, syntax("a queue name", QueueNameProblems(value)))
	}},
	{api.AnnotationSameTopology, func(in *Intent, value string) error {
		return keep(&in.SameTopology, value, nodeLabel(value))
	}},
	{api.AnnotationExclusiveTopology, func(in *Intent, value string) error {
		return keep(&in.ExclusiveTopology, value, nodeLabel(value))
	}},
	{api.AnnotationStart, func(in *Intent, value string) error {
		return keep(&in.LeaderReady, true, oneOf(value, api.StartLeaderReady))
	}},
	{api.AnnotationRestart, func(in *Intent, value string) error {
		return keep(&in.RestartGroup, true, oneOf(value, api.RestartGroup))
	}},
	{api.AnnotationMaxRestarts, func(in *Intent, value string) error {
		limit, err := number(value, 0)
		return keep(&in.MaxRestarts, &limit, err)
	}},
	{api.AnnotationFramework, func(in *Intent, value string) error {
		return keep(&in.Framework, value, oneOf(value, api.FrameworkTorch, api.FrameworkJAX))
	}},
	{api.AnnotationOwner, func(in *Intent, value string) error {
		owner, err := parseOwner(value)
		return keep(&in.Owner, owner, err)
	}},
	{api.AnnotationIgnoreWarnings, func(in *Intent, value string) error {
		in.IgnoreWarnings = strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' || r == '\n' })
		return nil
	}},
}

// Keys returns the annotations that users may set.
func Keys() []string {
	keys := make([]string, len(annotations))
	for i, a := range annotations {
		keys[i] = a.key
	}
	return keys
}

// ShapingKeys returns the annotations that decide what goes into pod templates.
func ShapingKeys() []string {
	return slices.DeleteFunc(Keys(), func(key string) bool {
		return key == api.AnnotationOwner || key == api.AnnotationIgnoreWarnings
	})
}

// Parse reads a workload's annotations, and reports each unknown key and each bad value.
func Parse(w *workload.Workload) (Intent, field.ErrorList) {
	var in Intent
	var errs field.ErrorList
	for _, key := range ownKeys(w) {
		value, path, _ := w.Annotation(key)
		i := slices.IndexFunc(annotations, func(a annotation) bool { return a.key == key })
		if i < 0 {
			errs = append(errs, field.Forbidden(path.Field(), fmt.Sprintf("Muster has no such annotation; did you mean %s?", names.Nearest(key, Keys()))))
		} else if err := annotations[i].parse(&in, value); err != nil {
			errs = append(errs, field.Invalid(path.Field(), value, err.Error()))
		}
	}
	if w.OwnRendezvous {
		in.Framework, in.LeaderReady = "", false
	}
	return in, errs
}

// Stated says whether the user has put any of Muster's annotations on a workload.
func Stated(w *workload.Workload) bool {
	return len(ownKeys(w)) > 0
}

func ownKeys(w *workload.Workload) []string {
	return slices.DeleteFunc(api.KeysIn(w.Meta.Annotations, w.Run.Annotations), func(key string) bool {
		return key == api.AnnotationPlan || key == api.AnnotationSuspended
	})
}

func keep[T any](into *T, value T, err error) error {
	if err == nil {
		*into = value
	}
	return err
}

func oneOf(value string, allowed ...string) error {
	if slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("must be \"%s\"; did you mean %q?", strings.Join(allowed, `" or "`), names.Nearest(value, allowed))
}

func number(value string, least int32) (int32, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || int32(n) < least {
		return 0, fmt.Errorf("must be a whole number, %d or more", least)
	}
	return int32(n), nil
}

// QueueNameProblems says what keeps a text from naming a queue: an object that a label refers to.
func QueueNameProblems(name string) []string {
	return append(content.IsDNS1123Subdomain(name), content.IsLabelValue(name)...)
}

func nodeLabel(value string) error {
	return syntax("the key of a node label, such as topology.kubernetes.io/zone", content.IsLabelKey(value))
}

func syntax(what string, problems []string) error {
	if len(problems) == 0 {
		return nil
	}
	return fmt.Errorf("must be %s: %s", what, problems[0])
}

func parseOwner(value string) (*Owner, error) {
	resource, name, _ := strings.Cut(value, "/")
	if len(content.IsDNS1123Subdomain(resource)) > 0 || name == "" || len(content.IsPathSegmentName(name)) > 0 {
		return nil, errors.New("must be RESOURCE.GROUP/NAME, such as jobs.batch/prepare")
	}
	return &Owner{Resource: schema.ParseGroupResource(resource), Name: name}, nil
}
