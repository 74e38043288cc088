package main

import (
	"slices"

	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/webhooks"
	"github.com/muster-dev/muster/workload"
)

// kinds is what the chart's webhook rules, RBAC rules and flags are built from.
type kinds struct {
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
	for _, kind := range workload.Kinds() {
		i := slices.IndexFunc(groups, func(g group) bool { return g.Group == kind.Group && g.Version == kind.Version })
		if i < 0 {
			i, groups = len(groups), append(groups, group{Group: kind.Group, Version: kind.Version})
		}
		groups[i].Resources = append(groups[i].Resources, kind.Resource)
		if kind.Scales {
			groups[i].Scales = append(groups[i].Scales, kind.Resource+"/scale")
		}
		if kind.MakesJobs() {
			jobMakers = append(jobMakers, jobMaker{Kind: kind.Kind, Group: kind.Group, Resource: kind.Resource, Right: kind.JobMakersRight})
		}
	}
	return yaml.Marshal(kinds{Groups: groups, Owners: webhooks.DefaultOwnerKinds(), JobMakers: jobMakers})
}
