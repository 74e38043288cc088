package generator

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Role is a pod template, and the number of pods to be made from it.
type Role struct {
	Name string
	// Template is a path for [sample.Manifest.With].
	Template string
	Pods     int
}

// Children is what a workload asks its controller to create.
type Children struct {
	Roles []Role
	// Jobs includes a workload that is itself one.
	Jobs, Services int
	// Groups is the number of units that exclusive placement would keep apart.
	Groups int
	// ServicePerPod is how the training operator gives pods their names.
	ServicePerPod bool
}

// Pods returns the pods of all roles.
func (c Children) Pods() (pods int) {
	for _, role := range c.Roles {
		pods += role.Pods
	}
	return pods
}

// Children reads the counts off the manifest, with the defaults that the kind's own project documents.
// A negative count stands for none.
func (w Workload) Children() Children {
	spec := gjson.GetBytes(w.Manifest.JSON(), "spec")
	switch kind := w.Manifest.Kind; kind.DisplayName() {
	case "Job":
		return Children{Roles: []Role{{Template: "spec.template", Pods: podsOfJob(spec)}}, Jobs: 1, Groups: 1}
	case "CronJob":
		return Children{Roles: []Role{{Template: "spec.jobTemplate.spec.template", Pods: podsOfJob(spec.Get("jobTemplate.spec"))}}, Jobs: 1, Groups: 1}
	case "Job.batch.volcano.sh":
		return ofVolcanoJob(spec)
	case "RayCluster":
		return ofRayCluster(spec, "spec")
	case "RayJob":
		return ofRayJob(spec)
	case "RayService":
		return ofRayCluster(spec.Get("rayClusterConfig"), "spec.rayClusterConfig")
	case "TrainJob":
		return ofTrainJob(spec, gjson.GetBytes(w.Runtime.JSON(), "spec"))
	case "JobSet":
		return ofJobSet(spec)
	case "LeaderWorkerSet":
		return ofLeaderWorkerSet(spec)
	case "MPIJob":
		return ofMPIJob(spec, kind.Version)
	default:
		return ofTrainingJob(spec, w.Manifest.Path("$roles"))
	}
}

func count(field gjson.Result, unset int) int {
	if !field.Exists() {
		return unset
	}
	return max(0, int(field.Int()))
}

// podsOfJob counts the first wave.
func podsOfJob(spec gjson.Result) int {
	parallelism := count(spec.Get("parallelism"), 1)
	return min(parallelism, count(spec.Get("completions"), parallelism))
}

func ofJobSet(spec gjson.Result) (c Children) {
	for i, job := range spec.Get("replicatedJobs").Array() {
		jobs := count(job.Get("replicas"), 1)
		c.Jobs += jobs
		c.Roles = append(c.Roles, Role{
			Name:     job.Get("name").String(),
			Template: fmt.Sprintf("spec.replicatedJobs[%d].template.spec.template", i),
			Pods:     jobs * podsOfJob(job.Get("template.spec")),
		})
	}
	c.Groups = c.Jobs
	if spec.Get("network.enableDNSHostnames").Type != gjson.False {
		c.Services = 1
	}
	return c
}

func ofLeaderWorkerSet(spec gjson.Result) Children {
	const path = "spec.leaderWorkerTemplate."
	groups, size := count(spec.Get("replicas"), 1), count(spec.Get("leaderWorkerTemplate.size"), 1)
	c := Children{Roles: []Role{{Name: "worker", Template: path + "workerTemplate", Pods: groups * size}}, Services: 1, Groups: groups}
	if spec.Get("leaderWorkerTemplate.leaderTemplate").Exists() {
		c.Roles[0].Pods -= groups
		c.Roles = append(c.Roles, Role{Name: "leader", Template: path + "leaderTemplate", Pods: groups})
	}
	if spec.Get("networkConfig.subdomainPolicy").String() == "UniquePerReplica" {
		c.Services = groups
	}
	return c
}

// ofMPIJob counts one launcher, whatever its replicas say.
func ofMPIJob(spec gjson.Result, version string) Children {
	c := Children{Roles: replicaRoles(spec, "spec.mpiReplicaSpecs", 0), Groups: 1}
	for i, role := range c.Roles {
		if role.Name == "Launcher" {
			c.Roles[i].Pods = 1
		}
	}
	if version == "v2beta1" {
		c.Jobs, c.Services = 1, 1
	}
	return c
}

func ofTrainingJob(spec gjson.Result, roles string) Children {
	c := Children{Roles: replicaRoles(spec, roles, 1), Groups: 1, ServicePerPod: true}
	c.Services = c.Pods()
	return c
}

func replicaRoles(spec gjson.Result, path string, unsetReplicas int) (roles []Role) {
	for name, role := range spec.Get(strings.TrimPrefix(path, "spec.")).ForEach {
		if role.IsObject() { // The API server drops a null.
			roles = append(roles, Role{Name: name.String(), Template: fmt.Sprintf("%s[%s].template", path, name), Pods: count(role.Get("replicas"), unsetReplicas)})
		}
	}
	return roles
}
