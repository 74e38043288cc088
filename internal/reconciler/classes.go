package reconciler

import (
	"context"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	quota "k8s.io/apiserver/pkg/quota/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/internal/gang"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

// classes holds what the API server adds to each pod, and never to a template. A class that is
// missing adds nothing, and no pod can name it.
type classes struct {
	priorities map[string]int32
	// lowest is the lowest priority that a pod can have. One without a class may have zero.
	lowest    int32
	overheads map[string]corev1.ResourceList
	// fromDrivers are the resources that no node lists, so that a gang which stated them would never fit.
	fromDrivers []corev1.ResourceName
}

func loadClasses(ctx context.Context, reader client.Reader, roles []*role) (classes, error) {
	c := classes{priorities: map[string]int32{}, overheads: map[string]corev1.ResourceList{}}
	var list schedulingv1.PriorityClassList
	if err := reader.List(ctx, &list); err != nil {
		return c, fmt.Errorf("list PriorityClasses: %w", err)
	}
	for _, class := range list.Items {
		c.priorities[class.Name], c.lowest = class.Value, min(c.lowest, class.Value)
		if class.GlobalDefault {
			c.priorities[""] = class.Value
		}
	}
	for _, r := range roles {
		if r.runtimeClass == "" {
			continue
		}
		var class nodev1.RuntimeClass
		if err := reader.Get(ctx, client.ObjectKey{Name: r.runtimeClass}, &class); client.IgnoreNotFound(err) != nil {
			return c, fmt.Errorf("get RuntimeClass %s: %w", r.runtimeClass, err)
		}
		if class.Overhead != nil {
			c.overheads[r.runtimeClass] = class.Overhead.PodFixed
		}
	}
	return c, nil
}

// outranks says whether a share's pods may find others of a lower priority. An unknown class may have any value.
func (c classes) outranks(share gang.Share) bool {
	_, known := c.priorities[share.PriorityClass]
	return share.Priority > c.lowest || !known && share.PriorityClass != ""
}

// share describes so many pods of a role as the scheduler will see them.
func (c classes) share(r *role, pods int64, leads bool) gang.Share {
	requests := quota.Add(r.requests, c.overheads[r.runtimeClass])
	maps.DeleteFunc(requests, func(name corev1.ResourceName, _ resource.Quantity) bool {
		return podspec.FromDriver(name, c.fromDrivers)
	})
	if r.ceiling != nil {
		requests = lesser(requests, r.ceiling)
	}
	return gang.Share{
		Role: r.plan.Role, Pods: pods, Leads: leads, Requests: requests,
		PriorityClass: r.priorityClass, Priority: c.priorities[r.priorityClass],
	}
}
