package validation

import "github.com/muster-dev/muster/api/v1alpha1"

// Rules whose findings come from defaulting.
const (
	RuleAudit          = "audit"
	RuleDefaultSkipped = "default-skipped"
	RulePlanSize       = "plan-size"
)

// musterRules lists the rules about Muster's own annotations and what they ask for, and about policies.
func musterRules() []Rule {
	const refuse, warn = v1alpha1.SeverityError, v1alpha1.SeverityWarning
	return []Rule{
		{
			ID: "annotation", Severity: refuse, check: checkAnnotations,
			Summary: "A muster.dev annotation is unknown, has a bad value, or asks for what the kind cannot do.",
			Remedy:  "Use the key or value that the message suggests, or remove the annotation.",
		},
		{
			ID: "annotation-immutable", Severity: refuse, check: checkImmutableAnnotations, judgesUpdates: true,
			Summary: "An update changes an annotation that shaped pod templates which cannot change.",
			Remedy:  "Delete the workload and create it again.",
		},
		{
			ID: "annotation-no-effect", Severity: warn, check: checkIdleAnnotations,
			Summary: "A muster.dev annotation does nothing, because another setting wins or one that it needs is missing.",
			Remedy:  "Remove the annotation, or the setting that the message names.",
		},
		{
			ID: "reserved-name", Severity: refuse, check: checkReservedNames,
			Summary: "A muster.dev label or annotation is where only Muster writes, or where nothing reads it.",
			Remedy:  "Put Muster's annotations in the workload's own metadata, and leave its labels to it.",
		},
		{
			ID: "owner", Severity: refuse, check: checkOwner, judgesUpdates: true,
			Summary: "The owner that muster.dev/owner names does not exist, is of a kind that may not own, or may not be read by the requester.",
			Remedy:  "Create the owner first, in the same namespace, and name it as RESOURCE.GROUP/NAME.",
		},
		{
			ID: "owner-dry-run", Severity: warn, check: checkOwnerOnDryRun, judgesUpdates: true,
			Summary: "The owner does not exist in a dry run, which stores no earlier document of the same file.",
			Remedy:  "Make sure that the owner is created before the workload.",
		},
		{
			ID: "gang-size", Severity: refuse, check: checkGangSize,
			Summary: "muster.dev/min-available, or the minimum of a gang that is left to the operator, asks for more pods than the workload creates.",
			Remedy:  "Lower the minimum, or add replicas.",
		},
		{
			ID: "gang-minimum", Severity: warn, check: checkGangMinimum,
			Summary: "A minimum is above the pods that the workload creates, but no gang is known to wait for it.",
			Remedy:  "Lower the minimum, or add replicas.",
		},
		{
			ID: "gang-counts-late-pods", Severity: warn, check: checkGangCountsLatePods,
			Summary: "An operator's own gang would count a pod that is created only once the others are Ready.",
			Remedy:  "Set minAvailable to the number of workers, or create all pods at startup.",
		},
		{
			ID: "gang-split", Severity: warn, check: checkGangSplit,
			Summary: "Some pods cannot exist until others run, so the workload is not scheduled all at once.",
			Remedy:  "Accept that the first pods may hold nodes while the rest wait, or remove the start order.",
		},
		{
			ID: "gang-skipped", Severity: warn, check: checkGangSkipped,
			Summary: "A gang was asked for, but there is no back end, or a template names another scheduler.",
			Remedy:  "Name a back end in a policy or with --gang-backend, and leave schedulerName unset.",
		},
		{
			ID: "leader-waits", Severity: refuse, check: checkLeaderWaits,
			Summary: "The workers are to wait for a leader that its controller makes wait for the workers.",
			Remedy:  "Remove muster.dev/start.",
		},
		{
			ID: "leader-readiness", Severity: warn, check: checkLeaderReadiness,
			Summary: "The workers wait for a leader whose readiness may depend on them.",
			Remedy:  "Make sure that the leader becomes Ready on its own.",
		},
		{
			ID: "rendezvous", Severity: warn, check: checkRendezvous,
			Summary: "Pods that need to find each other have no index or no names that resolve, or a role may be meant to join the others and does not.",
			Remedy:  "Run all pods at once in an Indexed Job, and leave host names and DNS to Muster or the controller.",
		},
		{
			ID: "env-from", Severity: warn, check: checkEnvFrom,
			Summary: "A container's envFrom, which Muster cannot read, may hold a variable that the job needs and Muster sets.",
			Remedy:  "If it does, add the variable to env with the value $(NAME). If not, ignore the warning.",
		},
		{
			ID: "placement", Severity: warn, check: checkPlacement,
			Summary: "A group or a TPU slice cannot be kept in one topology domain, because of another required pod affinity.",
			Remedy:  "Make your own pod affinity preferred, or select the domain with a node selector.",
		},
		{
			ID: "tpu-host-list", Severity: refuse, check: checkHostList,
			Summary: "The list of a TPU slice's hosts is longer than Linux lets one variable be.",
			Remedy:  "Shorten the workload's name, or its subdomain.",
		},
		{
			ID: "resize", Severity: refuse, check: checkResize, judgesUpdates: true,
			Summary: "A running workload is resized, and its pods' TPU or framework variables hold the old size.",
			Remedy:  "Suspend the workload, change its spec, and resume it.",
		},
		{
			ID: RulePlanSize, Severity: refuse,
			Summary: "Muster's plan does not fit beside the object's annotations, under the API server's limit of 256 KiB.",
			Remedy:  "Shorten the annotations, or use server-side apply, which stores no copy of the manifest. Split a workload of hundreds of roles.",
		},
		{
			ID: RuleDefaultSkipped, Severity: warn,
			Summary: "A policy's default was left out, because it would have made a pod invalid or could have hidden a value from envFrom; or pods get a toleration that Kueue cannot see.",
			Remedy:  "Set the field yourself, or change what it clashes with.",
		},
		{
			ID: RuleAudit, Severity: warn,
			Summary: "A policy in Audit mode would have set this.",
			Remedy:  "Nothing yet. The value applies to new workloads once the policy is enforced.",
		},
		{
			ID: "limit-pods", Severity: refuse, limit: limitPods, judgesUpdates: true,
			Summary: "More pods would exist at once than a policy's maxPods.",
			Remedy:  "Lower the counts.",
		},
		{
			ID: "limit-resources", Severity: refuse, limit: limitResources, judgesUpdates: true,
			Summary: "The pods that exist at once request more than a policy's maxResources.",
			Remedy:  "Lower the counts or the requests.",
		},
		{
			ID: "limit-deadline", Severity: refuse, limit: limitDeadline, judgesUpdates: true,
			Summary: "activeDeadlineSeconds is unset, or above a policy's maxActiveDeadlineSeconds.",
			Remedy:  "Set a deadline within the limit.",
		},
		{
			ID: "limit-labels", Severity: refuse, limit: limitLabels,
			Summary: "The workload lacks one of a policy's requiredLabels.",
			Remedy:  "Add the label to the workload's own metadata.",
		},
		{
			ID: "limit-queue", Severity: refuse, limit: limitQueue, judgesUpdates: true,
			Summary: "The workload names a queue outside a policy's allowedQueues, or none where it has requireQueue.",
			Remedy:  "Name an allowed queue with muster.dev/queue.",
		},
	}
}
