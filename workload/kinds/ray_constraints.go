package kinds

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	ray "github.com/ray-project/kuberay/ray-operator/apis/ray/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/internal/kube/kueue"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

// rayKind states what the three kinds have in common.
func (c constraints) rayKind(w *workload.Workload, longestName int) {
	c.customResource(w)
	c.wholeQuantities(w)
	c.NameSyntax, c.NameReason = validation.IsDNS1035Label, "it names a Service"
	c.Names = append(c.Names, constraint.Name{What: "name", Longest: w.Name(), Uses: 1, Limit: longestName})
}

func (c constraints) rayManager(parent *workload.Path, manager *string) {
	enumerate(c, parent.Child("managedBy").Field(), manager, "ray.io/"+rayOperator, kueue.MultiCluster)
}

// rayGroup is what the head and a worker group have in common.
type rayGroup struct {
	path                          *workload.Path
	template                      *corev1.PodTemplateSpec
	labels, resources, parameters map[string]string
}

// groups starts with the head.
func (c rayCluster) groups() []rayGroup {
	head := &c.HeadGroupSpec
	groups := []rayGroup{{c.headPath(), &head.Template, head.Labels, head.Resources, head.RayStartParams}}
	for i := range c.WorkerGroupSpecs {
		group := &c.WorkerGroupSpecs[i]
		groups = append(groups, rayGroup{c.workerPath(i), &group.Template, group.Labels, group.Resources, group.RayStartParams})
	}
	return groups
}

func (g rayGroup) specField() *field.Path { return g.path.Child("template", "spec").Field() }

func (g rayGroup) mainField() *field.Path { return g.specField().Child("containers").Index(0) }

func (g rayGroup) parameter(name string) *field.Path {
	return g.path.Child("rayStartParams").Key(name).Field()
}

// forbidVariables refuses each of some variables in a list of them.
func (c constraints) forbidVariables(list *field.Path, env []corev1.EnvVar, reason string, names ...string) {
	for i, variable := range env {
		if slices.Contains(names, variable.Name) {
			c.forbid(list.Index(i), reason)
		}
	}
}

func (g rayGroup) forbidVariables(c constraints, reason string, names ...string) {
	c.forbidVariables(g.mainField().Child("env"), rayContainer(g.template).Env, reason, names...)
}

// constrain states what the operator checks once the object is stored, and what it stumbles over after that.
func (c rayCluster) constrain(set constraints) {
	groups := c.groups()
	for _, group := range groups {
		c.constrainGroup(set, group)
	}
	for i := range c.WorkerGroupSpecs {
		c.constrainWorkers(set, i)
	}
	set.rayManager(c.path, c.ManagedBy)
	if strategy, path := c.UpgradeStrategy, c.path.Child("upgradeStrategy", "type").Field(); strategy != nil && strategy.Type != nil {
		if enumerate(set, path, strategy.Type, ray.RayClusterRecreate, ray.RayClusterUpgradeNone); c.creator != rayClusterName {
			set.forbid(path, "the operator refuses this in the cluster of a "+c.creator+"; remove it")
		}
	}
	c.constrainAutoscaler(set, groups[0])
	c.constrainFaultTolerance(set, groups[0])
	c.constrainAuthentication(set)
	c.constrainNetworkPolicy(set)
	c.constrainTLS(set, groups)
	c.constrainHistory(set, groups)
	c.constrainHeadService(set, groups[0])
}

func (c rayCluster) constrainGroup(set constraints, g rayGroup) {
	role := c.roleOf(g.template)
	if len(g.template.Spec.Containers) == 0 && (role == nil || role.Idle()) { // Otherwise the pod shows it.
		set.need(g.specField().Child("containers"), "the operator refuses a group without a container, even one without pods; add one")
	}
	switch policy, path := g.template.Spec.RestartPolicy, g.specField().Child("restartPolicy"); {
	case policy == "" || policy == corev1.RestartPolicyNever:
	case c.neverRestarts():
		set.forbid(path, "autoscaler v2 needs Never before Ray 2.56; remove this, or state a later rayVersion")
	case role != nil && !role.Idle():
		set.RestartPolicies = append(set.RestartPolicies, choice(path, policy, corev1.RestartPolicyAlways, corev1.RestartPolicyOnFailure, corev1.RestartPolicyNever))
	}
	for _, name := range []string{"num-cpus", "num-gpus", "memory", "resources"} {
		if g.parameters[name] != "" && len(g.resources) > 0 {
			set.forbid(g.parameter(name), "the group's resources field is set too, and the operator takes only one of the two; move this there")
		}
	}
	if _, found := g.parameters["labels"]; found {
		set.forbid(g.parameter("labels"), "the operator refuses this; use the group's labels field")
	}
	for _, key := range slices.Sorted(maps.Keys(g.labels)) {
		path := g.path.Child("labels").Key(key).Field()
		set.format(path, key, content.IsLabelKey)
		set.format(path, g.labels[key], content.IsLabelValue)
	}
	g.doubtResources(set)
}

// roleOf returns nil where no cluster is made from the spec.
func (c rayCluster) roleOf(template *corev1.PodTemplateSpec) *workload.Role {
	if i := slices.IndexFunc(c.w.Roles, func(role *workload.Role) bool { return role.Template == template }); i >= 0 {
		return c.w.Roles[i]
	}
	return nil
}

func (g rayGroup) doubtResources(set constraints) {
	for _, name := range slices.Sorted(maps.Keys(g.resources)) {
		if _, err := resource.ParseQuantity(g.resources[name]); err != nil {
			set.doubt(g.path.Child("resources").Key(name).Field(), "is no quantity, so the operator does not tell Ray of it; write a number such as 4 or 16Gi")
		}
	}
	for _, name := range []string{"num-cpus", "num-gpus", "memory", "object-store-memory"} {
		value := strings.Trim(g.parameters[name], `'"`)
		if _, err := resource.ParseQuantity(value); err == nil && strings.Trim(value, "0123456789") != "" {
			set.doubt(g.parameter(name), "ray start takes only a whole number without a unit here, and exits otherwise")
		}
	}
	limit := rayContainer(g.template).Resources.Limits[corev1.ResourceMemory]
	if store, err := strconv.ParseInt(g.parameters["object-store-memory"], 10, 64); err == nil && limit.Sign() > 0 && limit.CmpInt64(store) < 0 {
		set.doubt(g.parameter("object-store-memory"), fmt.Sprintf("is above the container's memory limit of %s, so Ray does not start; lower it, or raise that", &limit))
	}
}

func (c rayCluster) constrainWorkers(set constraints, i int) {
	group, path := &c.WorkerGroupSpecs[i], c.workerPath(i)
	least, most := rayRange(group)
	set.count(path.Child("maxReplicas").Field(), most, 0, constraint.Unbounded, "")
	if least < 0 {
		set.count(path.Child("minReplicas").Field(), least, 0, constraint.Unbounded, "")
	} else if most >= 0 {
		set.count(path.Child("minReplicas").Field(), least, 0, most, "that is maxReplicas")
	}
	replicas, _ := c.replicas(i)
	// The schema fills in a zero, which asks for the minimum.
	if asked := int64(ptr.Deref(group.Replicas, 0)); asked != 0 && 0 <= least && least <= most {
		set.Bounds = append(set.Bounds, constraint.Bound{
			Path: path.Child("replicas").Field(), Value: asked, Min: least, Max: most, Otherwise: "the operator makes " + itoa(min(max(asked, least), most)),
		})
	}
	if hosts := path.Child("numOfHosts").Field(); replicas > 0 && group.NumOfHosts < 0 {
		set.count(hosts, int64(group.NumOfHosts), 1, constraint.Unbounded, "")
	} else if c.hosts(i) == 0 {
		set.doubt(hosts, "gives each replica no pod; make it 1 or more")
	}
	if ptr.Deref(group.Suspend, false) && c.autoscales() {
		set.forbid(path.Child("suspend").Field(), "the operator suspends no group of a cluster that autoscales; set maxReplicas to 0 instead")
	}
	c.constrainGroupName(set, i, replicas*c.hosts(i))
}

func (c rayCluster) constrainGroupName(set constraints, i int, pods int64) {
	name, path := c.WorkerGroupSpecs[i].GroupName, c.workerPath(i).Child("groupName")
	switch {
	case name == "" && !set.Accepted && !c.w.Written(path).Exists():
		set.need(path.Field(), "name the group")
	case name == rayHeadGroup:
		set.doubt(path.Field(), "the operator takes the head for one of these workers; choose another name")
	}
	problems := rayGroupNameProblems(c.name, name, c.hosts(i))
	if len(problems) > 0 && pods > 0 {
		set.format(path.Field(), name, func(string) []string { return problems })
	} else if len(problems) > 0 {
		set.doubt(path.Field(), "would fail once this has pods: it must suit both a label and a pod's name")
	}
}

func rayGroupNameProblems(cluster, group string, hosts int64) []string {
	if longest := longestLabel - len(raySuffix); hosts > 1 && len(group) > longest {
		return []string{fmt.Sprintf("must be no more than %d characters, since a label adds a suffix for each replica", longest)}
	}
	// A fault in the cluster's own name is reported there.
	prefix := rayPodPrefix(strings.Repeat("a", len(cluster))+"-"+group, ray.WorkerNode)
	if len(content.IsDNS1123Subdomain(prefix+"a")) > 0 {
		return []string{"the names of its pods are made from it, so it may hold only letters, digits, dashes and dots"}
	}
	if hosts > 1 {
		return content.IsLabelValue(group + raySuffix)
	}
	return content.IsLabelValue(group)
}

// isYAMLMapping is the syntax of a field that holds a document of Ray's own.
func isYAMLMapping(text string) []string {
	var mapping map[string]json.RawMessage
	if yaml.Unmarshal([]byte(text), &mapping) == nil {
		return nil
	}
	if _, err := yaml.YAMLToJSON([]byte(text)); err != nil {
		return []string{"must be YAML: " + strings.TrimPrefix(err.Error(), "yaml: ")}
	}
	return []string{"must be a YAML mapping"}
}
