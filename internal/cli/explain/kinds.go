package explain

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/muster-dev/muster/internal/kube/names"
	"github.com/muster-dev/muster/workload"
)

// resolve finds a kind by any name that kubectl takes for it.
func (c *cluster) resolve(text string) (*workload.Kind, error) {
	typed := strings.ToLower(text)
	withVersion, withoutVersion := schema.ParseResourceArg(typed)
	served, _ := c.mapper.KindsFor(withoutVersion.WithVersion("")) // The only error left is that nothing matches.
	if len(served) == 0 && withVersion != nil {
		served, _ = c.mapper.KindsFor(*withVersion)
	}
	for _, gvk := range served {
		if kind := workload.KindFor(gvk); kind != nil {
			return kind, nil
		}
	}
	if len(served) > 0 {
		return nil, fmt.Errorf("cannot explain the kind %s of %s; choose from %s", served[0].Kind, served[0].GroupVersion(), strings.Join(kindNames(), ", "))
	}
	for _, kind := range workload.Kinds() {
		if name := withoutVersion.Resource; (name == kind.Resource || strings.EqualFold(name, kind.Kind)) && strings.HasPrefix(kind.Group, withoutVersion.Group) {
			return nil, fmt.Errorf("this cluster does not have the kind %s; install its controller first", kind.Kind)
		}
	}
	if meant := nearMiss(typed, kindNames()); meant != "" {
		return nil, fmt.Errorf("unknown kind %q; did you mean %s?", text, meant)
	}
	return nil, fmt.Errorf("unknown kind %q; choose from %s", text, strings.Join(kindNames(), ", "))
}

func kindNames() (kinds []string) {
	for _, kind := range workload.Kinds() {
		if name := strings.ToLower(kind.Kind); !slices.Contains(kinds, name) {
			kinds = append(kinds, name)
		}
	}
	return kinds
}

// nearMiss returns the candidate for which the text could be a slip of the hand, if any.
func nearMiss(text string, candidates []string) string {
	const slips = 2
	if nearest := names.Nearest(text, candidates); len(text) > slips && levenshtein.ComputeDistance(strings.ToLower(text), nearest) <= slips {
		return nearest
	}
	return ""
}

// goneError says that the workload does not exist.
type goneError struct{ message string }

func (e goneError) Error() string { return e.message }

func (c *cluster) workload(ctx context.Context, kind *workload.Kind, name string) (*workload.Workload, error) {
	object, err := c.dynamic.Resource(kind.GroupVersionResource()).Namespace(c.namespace).Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		message := fmt.Sprintf("no %s %q in the namespace %q", kind.Kind, name, c.namespace)
		if meant := nearMiss(name, c.names(ctx, kind)); meant != "" {
			message += "; did you mean " + meant + "?"
		}
		return nil, goneError{message}
	}
	if err != nil {
		return nil, fmt.Errorf("read %s %q: %w", kind.Kind, name, err)
	}
	data, err := object.MarshalJSON()
	if err != nil {
		return nil, fmt.Errorf("read %s %q: %w", kind.Kind, name, err)
	}
	return kind.Decode(data)
}

// names serves hints only, so it returns none where it may not list.
func (c *cluster) names(ctx context.Context, kind *workload.Kind) (found []string) {
	list, err := c.metadata.Resource(kind.GroupVersionResource()).Namespace(c.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil
	}
	for _, item := range list.Items {
		found = append(found, item.Name)
	}
	return found
}
