package kinds

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/workload"
	"github.com/muster-dev/muster/workload/constraint"
)

const (
	aReplicatedJob   = "a replicated job"
	mostDependencies = 5
	// mostClaims limits both the claim policies and the templates of each.
	mostClaims = 50
)

// jobSetConstraints states what one JobSet must be like.
type jobSetConstraints struct {
	constraints
	w   *workload.Workload
	set *jobset.JobSet
	// names are those of the replicated jobs, in the order of w.Roles.
	names []string
}

func (jobSetAdapter) Constrain(w *workload.Workload, base *constraint.Set) {
	c := jobSetConstraints{constraints: constraints{base}, w: w, set: w.Object.(*jobset.JobSet)}
	for _, role := range w.Roles {
		c.names = append(c.names, role.Name)
	}
	c.customResource(w)
	c.NameSyntax, c.NameReason = validation.IsDNS1035Label, "the names of Jobs and of a Service are made from it"
	c.Roles.Path = specField.Child("replicatedJobs")
	for i := range c.set.Spec.ReplicatedJobs {
		c.replicatedJob(i)
		c.derivedNames(i)
		c.dependencies(i)
		c.exclusivePlacement(i)
	}
	c.settings()
	c.coordinator()
	c.successPolicy()
	c.failurePolicy()
	c.claims()
}

func (c jobSetConstraints) replicatedJob(i int) {
	job, role := &c.set.Spec.ReplicatedJobs[i], c.w.Roles[i]
	path := role.Path.Field()
	if job.Name != "" {
		c.format(path.Child("name"), job.Name, validation.IsDNS1123Label)
	}
	if job.GroupName != "" {
		c.format(path.Child("groupName"), job.GroupName, validation.IsDNS1035Label)
	}
	parallelism := max(int64(ptr.Deref(job.Template.Spec.Parallelism, 1)), 1)
	c.count(path.Child("replicas"), int64(job.Replicas), 0, math.MaxInt32/parallelism, "replicas times parallelism is a 32-bit count")

	spec, context := job.Template.Spec, madeJob
	if spec.CompletionMode == nil {
		spec.CompletionMode = new(batchv1.IndexedCompletion)
	}
	spec.Template.Spec.RestartPolicy = cmp.Or(spec.Template.Spec.RestartPolicy, corev1.RestartPolicyOnFailure)
	var remedies map[string]string
	switch { // These faults come from defaults that the user never wrote.
	case role.Job.Indexed && spec.Completions == nil && spec.Parallelism != nil:
		remedies = map[string]string{"spec.completions": "a JobSet's Jobs are Indexed by default, and need this; set it to " + itoa(parallelism) + ", like parallelism"}
	case spec.PodFailurePolicy != nil && spec.Template.Spec.RestartPolicy == corev1.RestartPolicyOnFailure:
		context += ", where OnFailure is the default"
	}
	child := jobChild(role.Job, spec, context)
	child.Idle, child.Remedies = role.Idle(), remedies
	c.Children = append(c.Children, child)
	if !role.Idle() {
		c.Metadata = append(c.Metadata, constraint.Metadata{ObjectMeta: &job.Template.ObjectMeta, Path: path.Child("template", "metadata")})
	}
}

// derivedNames follows the kind's webhook, which takes the last of no indexes to be -1.
func (c jobSetConstraints) derivedNames(i int) {
	job, role := &c.set.Spec.ReplicatedJobs[i], c.w.Roles[i]
	part := role.Path.Child("name").Field()
	name := jobSetJobName(c.w.Name(), job.Name, int64(job.Replicas)-1)
	switch completions := job.Template.Spec.Completions; {
	case role.Job.Indexed && completions != nil:
		c.derive("pod name", name+"-"+itoa(int64(*completions)-1)+"-xxxxx", part)
	case role.Job.Indexed && !role.Idle():
		c.derive("host name", name+"-0", part)
	default:
		c.derive("Job name", name, part)
	}
	if role.Group.OwnPlacement != "" && !role.Group.LeaderFirst && !role.Idle() {
		c.derive("node selector value", cmp.Or(c.w.Meta.Namespace, "x")+"_"+name, part)
	}
}

func (c jobSetConstraints) dependencies(i int) {
	dependsOn := c.set.Spec.ReplicatedJobs[i].DependsOn
	if dependsOn == nil {
		return
	}
	path := c.w.Roles[i].Path.Child("dependsOn").Field()
	switch order := c.set.Spec.StartupPolicy; {
	case i == 0 && len(dependsOn) > 0:
		c.forbid(path, "the first replicated job has nothing to wait for; list what it needs before it")
		return
	case order != nil && order.StartupPolicyOrder == jobset.InOrder && len(dependsOn) > 0:
		c.forbid(path, "startupPolicyOrder InOrder orders the jobs already; keep one of the two")
	}
	c.entries(path, len(dependsOn), mostDependencies)
	var names []constraint.Text
	for j, dependency := range dependsOn {
		names = append(names, constraint.Text{Path: path.Index(j).Child("name"), Value: dependency.Name})
		if dependency.Name != c.names[i] { // The webhook lets a job wait for itself.
			c.refer(names[j].Path, dependency.Name, "an earlier replicated job", c.names[:i])
		}
		enumerate(c.constraints, path.Index(j).Child("status"), &dependency.Status, jobset.DependencyReady, jobset.DependencyComplete)
	}
	c.Distinct = append(c.Distinct, names)
}

func (c jobSetConstraints) exclusivePlacement(i int) {
	job, role := &c.set.Spec.ReplicatedJobs[i], c.w.Roles[i]
	placement := jobSetPlacement(c.set, job)
	key, exclusive := placement[jobset.ExclusiveKey]
	if _, labelledNodes := placement[jobset.NodeSelectorStrategyKey]; !exclusive || labelledNodes || role.Total() == 0 {
		return
	}
	source := role.TemplatePath.Child("metadata")
	if _, found := job.Template.Annotations[jobset.ExclusiveKey]; found {
		source = role.Path.Child("template", "metadata")
	} else if _, found := c.set.Annotations[jobset.ExclusiveKey]; found {
		source = workload.NewPath("metadata")
	}
	c.format(source.Child("annotations").Key(jobset.ExclusiveKey).Field(), key, content.IsLabelKey)
	if ptr.Deref(job.Template.Spec.CompletionMode, "") == batchv1.NonIndexedCompletion {
		c.forbid(role.Job.Path.Child("completionMode").Field(),
			"exclusive placement admits no pod until index 0 is bound, and these pods have no index; use Indexed")
	}
}

func (c jobSetConstraints) settings() {
	spec := &c.set.Spec
	if spec.Network != nil && spec.Network.Subdomain != "" {
		c.format(specField.Child("network", "subdomain"), spec.Network.Subdomain, validation.IsDNS1035Label)
	}
	if spec.ManagedBy != nil {
		c.format(specField.Child("managedBy"), *spec.ManagedBy, isControllerName)
	}
	if spec.StartupPolicy != nil {
		enumerate(c.constraints, specField.Child("startupPolicy", "startupPolicyOrder"), &spec.StartupPolicy.StartupPolicyOrder, jobset.AnyOrder, jobset.InOrder)
	}
	c.nonNegative(c.w.Fields.TTL[0], "")
}

func isControllerName(name string) (problems []string) {
	for _, err := range validation.IsDomainPrefixedPath(specField, name) {
		problems = append(problems, cmp.Or(err.Detail, "must be a domain and a path, such as example.com/controller"))
	}
	if len(name) > longestLabel {
		problems = append(problems, validation.MaxLenError(longestLabel))
	}
	return problems
}

func (c jobSetConstraints) coordinator() {
	coordinator := c.set.Spec.Coordinator
	if coordinator == nil {
		return
	}
	path := specField.Child("coordinator")
	c.refer(path.Child("replicatedJob"), coordinator.ReplicatedJob, aReplicatedJob, c.names)
	i := slices.Index(c.names, coordinator.ReplicatedJob)
	if i < 0 {
		return
	}
	role := c.w.Roles[i]
	c.bound(path.Child("jobIndex"), int64(coordinator.JobIndex), role.Group.Count-1, "it counts the replicas of "+strconv.Quote(role.Name))
	switch {
	case !role.Job.Indexed:
		c.forbid(role.Job.Path.Child("completionMode").Field(), "the coordinator is found by its index; use Indexed")
	case role.Job.Completions != nil:
		c.bound(path.Child("podIndex"), int64(coordinator.PodIndex), role.Indexes-1, "it counts the completions of "+strconv.Quote(role.Name))
	case role.Job.Parallelism == nil || role.Idle(): // Otherwise the Job itself is refused for this.
		c.need(role.Job.Path.Child("completions").Field(), "the coordinator's job must state its completions; set them")
	}

	endpoint := constraint.Name{What: "coordinator label", Uses: 2, Limit: longestLabel, Part: role.Path.Child("name").Field()}
	endpoint.Longest = jobSetJobName(c.w.Name(), role.Name, int64(coordinator.JobIndex)) + "-" + strconv.Itoa(coordinator.PodIndex) + "." + jobSetSubdomain(c.w)
	if network := c.set.Spec.Network; network != nil && network.Subdomain != "" {
		endpoint.Uses, endpoint.Part = 1, specField.Child("network", "subdomain")
	}
	c.Names = append(c.Names, endpoint)
}

func (c jobSetConstraints) successPolicy() {
	policy := c.set.Spec.SuccessPolicy
	if policy == nil {
		return
	}
	path := specField.Child("successPolicy")
	enumerate(c.constraints, path.Child("operator"), &policy.Operator, jobset.OperatorAll, jobset.OperatorAny)
	c.targets(path, policy.TargetReplicatedJobs)
	c.Finish = &constraint.Finish{Path: path, Roles: policy.TargetReplicatedJobs, Any: policy.Operator == jobset.OperatorAny}
}

func (c jobSetConstraints) targets(policy *field.Path, targets []string) {
	for i, target := range targets {
		c.refer(policy.Child("targetReplicatedJobs").Index(i), target, aReplicatedJob, c.names)
	}
}

func (c jobSetConstraints) claims() {
	policies := specField.Child("volumeClaimPolicies")
	c.entries(policies, len(c.set.Spec.VolumeClaimPolicies), mostClaims)
	var names []constraint.Text
	for i, policy := range c.set.Spec.VolumeClaimPolicies {
		templates := policies.Index(i).Child("templates")
		c.entries(templates, len(policy.Templates), mostClaims)
		if retention := policy.RetentionPolicy; retention != nil {
			enumerate(c.constraints, policies.Index(i).Child("retentionPolicy", "whenDeleted"), retention.WhenDeleted,
				jobset.RetentionPolicyDelete, jobset.RetentionPolicyRetain)
		}
		for j := range policy.Templates[:min(len(policy.Templates), mostClaims*mostClaims-len(names))] {
			names = append(names, constraint.Text{Path: templates.Index(j).Child("metadata", "name"), Value: policy.Templates[j].Name})
			c.claim(&policy.Templates[j], templates.Index(j))
		}
	}
	c.Distinct = append(c.Distinct, names)
}

func (c jobSetConstraints) claim(claim *corev1.PersistentVolumeClaim, path *field.Path) {
	name := path.Child("metadata", "name")
	c.format(name, claim.Name, validation.IsDNS1123Label) // It names a volume too.
	c.derive("claim name", claim.Name+"-"+c.w.Name(), name)
	c.Metadata = append(c.Metadata, constraint.Metadata{ObjectMeta: &claim.ObjectMeta, Path: path.Child("metadata")})
	c.Children = append(c.Children, claimChild(claim.Spec, path))
	if claim.Namespace != "" {
		c.forbid(path.Child("metadata", "namespace"), "the claim is made in the workload's namespace; remove this")
	}
	mounted := false
	for _, role := range c.w.Roles {
		spec := &role.Template.Spec
		mounted = mounted || podspec.Mounts(spec, claim.Name)
		if i := slices.IndexFunc(spec.Volumes, func(volume corev1.Volume) bool { return volume.Name == claim.Name }); i >= 0 {
			c.forbid(role.TemplatePath.Field().Child("spec", "volumes").Index(i).Child("name"),
				"the controller adds a volume for the claim template of this name; remove this one")
		}
	}
	if !mounted {
		c.forbid(path, "no container mounts a volume of this name; mount it, or remove the template")
	}
}
