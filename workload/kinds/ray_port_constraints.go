package kinds

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/workload/constraint"
)

// rayPort is a port of the head's Service, and the place of it if the user wrote it.
type rayPort struct {
	corev1.ServicePort
	path *field.Path
}

// headPorts returns those that come from the head's container. The operator's own come first, so that a clash is the user's.
func headPorts(head rayGroup) (ports []rayPort) {
	named := sets.New[string]()
	add := func(port corev1.ContainerPort, path *field.Path) {
		name := cmp.Or(port.Name, itoa(int64(port.ContainerPort))+"-port")
		if !named.Has(name) {
			named.Insert(name)
			ports = append(ports, rayPort{corev1.ServicePort{Name: name, Port: port.ContainerPort}, path})
		}
	}
	written := rayContainer(head.template).Ports
	if len(written) == 0 {
		for _, port := range rayHeadPorts {
			add(port, nil)
		}
	}
	if !slices.ContainsFunc(written, func(port corev1.ContainerPort) bool { return port.Name == rayMetricsPort.Name }) {
		add(rayMetricsPort, nil)
	}
	for i, port := range written {
		if len(validation.IsValidPortNum(int(port.ContainerPort))) == 0 { // Otherwise the pod shows it.
			add(port, head.mainField().Child("ports").Index(i))
		}
	}
	return ports
}

// constrainHeadService states the Service without which the operator makes no pod.
func (c rayCluster) constrainHeadService(set constraints, head rayGroup) {
	own, path := cmp.Or(c.HeadGroupSpec.HeadService, &corev1.Service{}), c.headPath().Child("headService").Field()
	if own.Name != "" {
		set.format(path.Child("metadata", "name"), own.Name, validation.IsDNS1123Label)
	}
	set.Metadata = append(set.Metadata, constraint.Metadata{ObjectMeta: &own.ObjectMeta, Path: path.Child("metadata")})
	ports := headPorts(head)
	for i, port := range own.Spec.Ports {
		ports = append(ports, rayPort{port, path.Child("spec", "ports").Index(i)})
	}
	if c.w.Kind.Kind != rayClusterName && !slices.ContainsFunc(ports, func(port rayPort) bool { return port.Name == rayDashboardPort.Name }) {
		set.need(head.mainField().Child("ports"), "the operator reaches Ray only through a port named dashboard; add {name: dashboard, containerPort: 8265}")
	}

	service := &corev1.Service{Spec: *own.Spec.DeepCopy()}
	service.Spec.Type, service.Spec.Selector, service.Spec.Ports = cmp.Or(own.Spec.Type, c.HeadGroupSpec.ServiceType), nil, nil
	child := constraint.Child{Object: service, Context: "in the head's Service, to which the operator adds the ports of the head's container and 8080 for metrics"}
	for i, port := range ports {
		if service.Spec.Ports = append(service.Spec.Ports, port.ServicePort); port.path != nil {
			child.Origins = append(child.Origins, constraint.Origin{Field: "spec.ports[" + itoa(int64(i)) + "]", Path: port.path})
		}
	}
	if own.Spec.Type == "" {
		child.Origins = append(child.Origins, constraint.Origin{Field: "spec.type", Path: c.headPath().Child("serviceType").Field()})
	}
	if len(child.Origins) == 1 && service.Spec.Type == "" && c.HeadGroupSpec.HeadService == nil {
		return // All of it is the operator's.
	}
	child.Origins = append(child.Origins, constraint.Origin{Field: "spec", Path: path.Child("spec")})
	set.Children = append(set.Children, child)
}

func servesRay(port rayPort) bool {
	return port.Name == rayServePort.Name || strings.HasPrefix(port.Name, rayServePort.Name+"-")
}
