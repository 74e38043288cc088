package cluster

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/pager"
)

// shelf is one list, from which each snapshot of a survey takes what a call of its own would have returned.
type shelf[T any] struct {
	// byNamespace has the objects of a cluster-scoped resource under no name.
	byNamespace map[string]*section[T]
}

type section[T any] struct {
	items  []T
	labels []labels.Set
	// byLabel has the places of the items by the value of a label, for each label that has been selected by.
	byLabel map[string]map[string][]int
}

func newShelf[List, Object runtime.Object, T any](
	ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), keep func(Object) (T, error),
) (shelf[T], error) {
	s := shelf[T]{byNamespace: map[string]*section[T]{}}
	return s, eachInPages(ctx, list, "", func(object Object) error {
		at := runtime.Object(object).(metav1.Object)
		in := s.byNamespace[at.GetNamespace()]
		if in == nil {
			in = &section[T]{byLabel: map[string]map[string][]int{}}
			s.byNamespace[at.GetNamespace()] = in
		}
		item, err := keep(object)
		in.items, in.labels = append(in.items, item), append(in.labels, at.GetLabels())
		return err
	})
}

// take returns the items of a namespace that have some labels. Without a selector they are shared, and must not be changed.
func (s shelf[T]) take(namespace, selector string) (items []T, err error) {
	in := s.byNamespace[namespace]
	if in == nil {
		in = s.byNamespace[metav1.NamespaceNone]
	}
	if in == nil {
		return nil, nil
	} else if selector == "" {
		return slices.Clip(in.items), nil
	}
	parsed, err := labels.Parse(selector)
	if err != nil {
		return nil, err
	}
	for _, i := range in.candidates(parsed) {
		if parsed.Matches(in.labels[i]) {
			items = append(items, in.items[i])
		}
	}
	return items, nil
}

// candidates narrows the search by a label whose value the selector fixes, so that a thousand selections are not a thousand scans.
func (in *section[T]) candidates(selector labels.Selector) []int {
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if value, fixed := selector.RequiresExactMatch(requirement.Key()); fixed {
			return in.index(requirement.Key())[value]
		}
	}
	return in.index("")[""] // No item has that label.
}

// index has the items without the label under the empty value.
func (in *section[T]) index(key string) map[string][]int {
	if in.byLabel[key] == nil {
		in.byLabel[key] = map[string][]int{}
		for i, set := range in.labels {
			in.byLabel[key][set[key]] = append(in.byLabel[key][set[key]], i)
		}
	}
	return in.byLabel[key]
}

// eachInPages lists the objects with some labels, and holds one page of them at a time. Of their managed fields, which are
// half of an object, it leaves only who wrote when.
func eachInPages[List, Object runtime.Object](
	ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), selector string, visit func(Object) error,
) error {
	pages := &pager.ListPager{PageSize: pageSize, PageFn: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return list(ctx, options)
	}}
	return pages.EachListItem(ctx, metav1.ListOptions{LabelSelector: selector}, func(object runtime.Object) error {
		written := object.(metav1.Object).GetManagedFields()
		for i := range written {
			written[i].FieldsV1 = nil
		}
		object.(metav1.Object).SetManagedFields(written)
		return visit(object.(Object))
	})
}
