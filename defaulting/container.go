package defaulting

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/workload"
)

func (p *planner) fillPullPolicy(path *workload.Path, container *corev1.Container) {
	if p.defaults.Container.ImagePullPolicy == "" {
		return
	}
	pull := change{path: path.Child("imagePullPolicy"), value: jsondoc.Marshal(p.defaults.Container.ImagePullPolicy), setting: "container.imagePullPolicy"}
	if p.w.Kind.Builtin { // Parsing the image's name is dear.
		pull.serverDefault = jsondoc.Marshal(apiserver.DefaultPullPolicy(container.Image))
	}
	p.fill(pull)
}

// quantity is a request or a limit, and the policy field that it comes from. The user's own has none.
type quantity struct {
	value   *resource.Quantity
	setting string
}

func lookUp(list corev1.ResourceList, name corev1.ResourceName, setting string) quantity {
	value, found := list[name]
	switch {
	case !found:
		return quantity{}
	case setting == "":
		return quantity{value: &value}
	}
	return quantity{value: &value, setting: policy.Setting(setting, string(name))}
}

func (p *planner) fillResources(role *workload.Role, path *workload.Path, container *corev1.Container) {
	defaults := &p.defaults.Container
	lists := []corev1.ResourceList{defaults.Resources.Requests, defaults.Resources.Limits}
	if ptr.Deref(defaults.RequestsEqualLimits, false) {
		lists = append(lists, container.Resources.Requests, container.Resources.Limits)
	}
	var names []corev1.ResourceName
	for _, list := range lists {
		names = slices.AppendSeq(names, maps.Keys(list))
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		request, limit := p.chooseQuantities(container, name)
		if role.Template.Spec.Resources != nil && !podspec.IsExtended(name) {
			p.dropDefaults(path, "the pod sets resources as a whole", &request, &limit)
		}
		p.resolveConflict(path, name, &request, &limit)
		p.fillQuantity(path.Child("requests"), name, request)
		p.fillQuantity(path.Child("limits"), name, limit)
	}
}

// chooseQuantities returns a container's request and limit for one resource, with defaults for those it lacks.
func (p *planner) chooseQuantities(container *corev1.Container, name corev1.ResourceName) (request, limit quantity) {
	defaults := &p.defaults.Container
	request, limit = lookUp(container.Resources.Requests, name, ""), lookUp(container.Resources.Limits, name, "")
	defaultRequest := lookUp(defaults.Resources.Requests, name, "container.resources.requests")
	defaultLimit := lookUp(defaults.Resources.Limits, name, "container.resources.limits")
	if ptr.Deref(defaults.RequestsEqualLimits, false) {
		both := cmp.Or(limit, request, defaultLimit, defaultRequest)
		if both.setting == "" {
			both.setting = "container.requestsEqualLimits"
		}
		defaultRequest, defaultLimit = both, both
	}
	return cmp.Or(request, defaultRequest), cmp.Or(limit, defaultLimit)
}

// resolveConflict drops the defaults that the API server would refuse beside the other quantity.
func (p *planner) resolveConflict(path *workload.Path, name corev1.ResourceName, request, limit *quantity) {
	exact := podspec.IsExtended(name) || strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
	switch {
	case request.value == nil:
	case limit.value == nil:
		if exact {
			p.dropDefaults(path, "that resource needs a limit too", request)
		}
	case request.value.Cmp(*limit.value) > 0 || exact && !request.value.Equal(*limit.value):
		reason := fmt.Sprintf("a request of %s does not go with a limit of %s", request.value, limit.value)
		if request.setting != "" {
			p.dropDefaults(path, reason, request)
		} else {
			p.dropDefaults(path, reason, limit)
		}
	}
}

func (p *planner) dropDefaults(path *workload.Path, reason string, quantities ...*quantity) {
	for _, q := range quantities {
		if q.value != nil && q.setting != "" {
			p.skip(path, q.setting, reason)
			*q = quantity{}
		}
	}
}

func (p *planner) fillQuantity(list *workload.Path, name corev1.ResourceName, q quantity) {
	if q.value != nil && q.setting != "" {
		p.fill(change{path: list.Key(string(name)), value: jsondoc.Marshal(q.value), setting: q.setting, reshapes: podspec.IsExtended(name)})
	}
}
