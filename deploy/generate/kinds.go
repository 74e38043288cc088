package main

import (
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/webhooks"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/kinds"
)

// chartKinds is what the chart's webhook rules, RBAC rules and flags are built from.
type chartKinds struct {
	Groups   []group  `json:"groups"`
	Owners   []string `json:"owners"`
	Children []group  `json:"children"`
	Parents  []parent `json:"parents"`
	// Suspendable holds the kinds that have a field for it.
	Suspendable []group  `json:"suspendable"`
	Sources     []source `json:"sources"`
}

// source is a kind that Muster reads the templates of a workload from.
type source struct {
	Group         string `json:"group"`
	Resource      string `json:"resource"`
	ClusterScoped bool   `json:"clusterScoped"`
}

// parent is read by match conditions, where all values of a map must have one type.
type parent struct {
	Kind     string `json:"kind"`
	Group    string `json:"group"`
	Resource string `json:"resource"`
	// Child is the group and resource of its children, with a slash between them.
	Child string `json:"child"`
	// Label, unless empty, names the parent in the selector of a child. Otherwise the owner reference does.
	Label string `json:"label"`
	Right string `json:"right"`
	// Controller is "builtin" where Kubernetes itself has the controller, which never runs for one namespace alone.
	Controller string `json:"controller"`
}

type group struct {
	Group     string   `json:"group"`
	Version   string   `json:"version"`
	Resources []string `json:"resources"`
	Scales    []string `json:"scales,omitempty"`
}

func kindsFile() ([]byte, error) {
	file := chartKinds{Owners: webhooks.DefaultOwnerKinds(kinds.Builtin())}
	for _, kind := range kinds.Builtin().All() {
		file.Groups = withKind(file.Groups, kind)
		if kind.Suspend != nil {
			file.Suspendable = withKind(file.Suspendable, kind)
		}
		for _, child := range kind.Children {
			if child.Delegator != nil {
				continue // It gets its defaults from Muster, which therefore sees every write of it.
			}
			file.Children, file.Parents = withKind(file.Children, child.Kind), append(file.Parents, parentOf(kind, child))
		}
	}
	for _, kind := range kinds.Builtin().Sources() {
		file.Sources = append(file.Sources, source{kind.Group, kind.Resource, kind.ClusterScoped})
	}
	return yaml.Marshal(file)
}

func withKind(groups []group, kind *workload.Kind) []group {
	i := slices.IndexFunc(groups, func(g group) bool { return g.Group == kind.Group && g.Version == kind.Version })
	if i < 0 {
		i, groups = len(groups), append(groups, group{Group: kind.Group, Version: kind.Version})
	}
	if slices.Contains(groups[i].Resources, kind.Resource) {
		return groups
	}
	groups[i].Resources = append(groups[i].Resources, kind.Resource)
	if kind.Scales {
		groups[i].Scales = append(groups[i].Scales, kind.Resource+"/scale")
	}
	return groups
}

func parentOf(kind *workload.Kind, child workload.Child) parent {
	p := parent{Kind: kind.Kind, Group: kind.Group, Resource: kind.Resource, Child: child.Group + "/" + child.Resource, Right: workload.ControllerRight, Controller: "installed"}
	if child.UnderLeader {
		p.Label = kind.NameLabel
	}
	if kind.Builtin {
		p.Controller = "builtin"
	}
	return p
}
