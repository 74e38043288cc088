package main

import (
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/webhooks"
	"github.com/muster-dev/muster/workload/kinds"
)

// chartKinds is what the chart's webhook rules, RBAC rules and flags are built from.
type chartKinds struct {
	Groups    []group    `json:"groups"`
	Owners    []string   `json:"owners"`
	JobMakers []jobMaker `json:"jobMakers"`
}

type jobMaker struct {
	Kind     string `json:"kind"`
	Group    string `json:"group"`
	Resource string `json:"resource"`
	Right    string `json:"right"`
}

type group struct {
	Group     string   `json:"group"`
	Version   string   `json:"version"`
	Resources []string `json:"resources"`
	Scales    []string `json:"scales,omitempty"`
}

func kindsFile() ([]byte, error) {
	var groups []group
	var jobMakers []jobMaker
	for _, kind := range kinds.Builtin().All() {
		i := slices.IndexFunc(groups, func(g group) bool { return g.Group == kind.Group && g.Version == kind.Version })
		if i < 0 {
			i, groups = len(groups), append(groups, group{Group: kind.Group, Version: kind.Version})
		}
		groups[i].Resources = append(groups[i].Resources, kind.Resource)
		if kind.Scales {
			groups[i].Scales = append(groups[i].Scales, kind.Resource+"/scale")
		}
		for _, child := range kind.Children {
			if child.Right != "" {
				jobMakers = append(jobMakers, jobMaker{Kind: kind.Kind, Group: kind.Group, Resource: kind.Resource, Right: child.Right})
			}
		}
	}
	return yaml.Marshal(chartKinds{Groups: groups, Owners: webhooks.DefaultOwnerKinds(kinds.Builtin()), JobMakers: jobMakers})
}
