package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// connect returns a reader of the cluster, and the kind that kubectl would take a name for there.
func (o *options) connect(kindName string) (*cluster.Reader, *workload.Kind, error) {
	c, err := cluster.Connect(o.connection, o.catalog)
	if err == nil {
		err = c.Discover()
	}
	if err != nil {
		return nil, nil, err
	}
	kind, err := o.resolve(c.Mapper, kindName)
	return c, kind, err
}

func (o *options) resolve(mapper meta.RESTMapper, text string) (*workload.Kind, error) {
	typed := strings.ToLower(text)
	withVersion, withoutVersion := schema.ParseResourceArg(typed)
	served, _ := mapper.KindsFor(withoutVersion.WithVersion("")) // The only error left is that nothing matches.
	if len(served) == 0 && withVersion != nil {
		served, _ = mapper.KindsFor(*withVersion)
	}
	for _, gvk := range served {
		if kind := o.catalog.Kinds.Get(gvk); kind != nil {
			return kind, nil
		}
	}
	if len(served) > 0 {
		return nil, fmt.Errorf("cannot explain the kind %s of %s, which is unsupported; declare it with --kinds, or choose from %s",
			served[0].Kind, served[0].GroupVersion(), strings.Join(o.kindNames(), ", "))
	}
	for _, kind := range o.catalog.Kinds.All() {
		if name := withoutVersion.Resource; (name == kind.Resource || name == kind.ShortName || strings.EqualFold(name, kind.Kind)) && strings.HasPrefix(kind.Group, withoutVersion.Group) {
			return nil, fmt.Errorf("this cluster does not have the kind %s; install its controller first", kind.DisplayName())
		}
	}
	if meant := names.Meant(typed, o.kindNames()); meant != "" {
		return nil, fmt.Errorf("unknown kind %q; did you mean %s?", text, meant)
	}
	return nil, fmt.Errorf("unknown kind %q; choose from %s", text, strings.Join(o.kindNames(), ", "))
}

func (o *options) kindNames() (kinds []string) {
	for _, kind := range o.catalog.Kinds.All() {
		if name := strings.ToLower(kind.DisplayName()); !slices.Contains(kinds, name) {
			kinds = append(kinds, name)
		}
	}
	return kinds
}

// goneError says that the workload does not exist.
type goneError struct{ message string }

func (e goneError) Error() string { return e.message }

func getWorkload(ctx context.Context, c *cluster.Reader, kind *workload.Kind, name string) (*workload.Workload, error) {
	w, err := c.Workload(ctx, kind, c.Namespace, name)
	if !apierrors.IsNotFound(err) {
		return w, err
	}
	message := fmt.Sprintf("no %s %q in the namespace %q", kind.DisplayName(), name, c.Namespace)
	if meant := names.Meant(name, c.Names(ctx, kind)); meant != "" {
		message += "; did you mean " + meant + "?"
	}
	return nil, goneError{message}
}
