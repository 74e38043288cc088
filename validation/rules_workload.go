package validation

import (
	"slices"

	"github.com/muster-dev/muster/api/v1alpha1"
)

// workloadRules lists the rules that hold a workload to what its controller and the API server accept.
func workloadRules() []Rule {
	return slices.Concat(manifestRules(), nameRules(), roleRules(), settingRules(), templateRules(), tpuRules())
}

// manifestRules have no check where only the file shows the fault: the API server prunes it before a webhook is asked.
func manifestRules() []Rule {
	return []Rule{
		{
			ID: "malformed", Severity: v1alpha1.SeverityError,
			Summary: "A field has the wrong type, or the document cannot be read.",
			Remedy:  "Correct the field. Quote numbers and booleans where text is wanted, as in `env` values and labels.",
		},
		{
			ID: "duplicate-field", Severity: v1alpha1.SeverityError,
			Summary: "A key is written twice in one mapping, so one value is lost.",
			Remedy:  "Merge the two, or remove one.",
		},
		{
			ID: "unknown-field", Severity: v1alpha1.SeverityWarning,
			Summary: "The kind has no such field, so it is dropped, or refused by a strict client.",
			Remedy:  "Correct its spelling, case or indentation. A field that is newer than Muster is harmless.",
		},
		{
			ID: tooLargeID, Severity: v1alpha1.SeverityError, check: checkSize,
			Summary: "The workload has more than 500 roles or 2,000 containers. Only policy limits are checked beside this.",
			Remedy:  "Split the workload, or turn the rule off in a policy to have it checked in full.",
		},
	}
}

func nameRules() []Rule {
	return []Rule{
		{
			ID: "name-syntax", Severity: v1alpha1.SeverityError, check: checkNameSyntax,
			Summary: "The name is missing, or has a form that the kind or the names derived from it do not allow.",
			Remedy:  "Use lower-case letters, digits and dashes, and start with a letter.",
		},
		{
			ID: "name-length", Severity: v1alpha1.SeverityError, check: checkNameLength,
			Summary: "A Job, pod, host, Service or claim name, or a label, that is derived from the name would be too long.",
			Remedy:  "Shorten `name` or `generateName` to the length that the message gives.",
		},
		{
			ID: "name-headroom", Severity: v1alpha1.SeverityWarning, check: checkNameHeadroom,
			Summary: "The workload starts, but its name is too long for a rollout, for scaling up, or for whole host names.",
			Remedy:  "Shorten the name to the length that the message gives.",
		},
		{
			ID: "object-metadata", Severity: v1alpha1.SeverityError, check: checkObjectMetadata,
			Summary: "A label or annotation of the workload, or of a Job or claim made from it, is invalid.",
			Remedy:  "Keep a label's value within 63 characters, with a letter or digit at each end.",
		},
	}
}

func roleRules() []Rule {
	return []Rule{
		{
			ID: "unknown-role", Severity: v1alpha1.SeverityError, check: checkUnknownRole,
			Summary: "The kind refuses a role of this name. Case matters.",
			Remedy:  "Use one of the kind's role names.",
		},
		{
			ID: "unexpected-role", Severity: v1alpha1.SeverityWarning, check: checkUnexpectedRole,
			Summary: "A role is empty, or has a name that the controller ignores or the framework does not know.",
			Remedy:  "Correct the name, or remove the role.",
		},
		{
			ID: "duplicate-role", Severity: v1alpha1.SeverityError, check: checkDuplicateRole,
			Summary: "Two roles have one name, differ only by case, or exclude each other.",
			Remedy:  "Merge them, or rename one.",
		},
		{
			ID: "missing-role", Severity: v1alpha1.SeverityError, check: checkMissingRole,
			Summary: "A role that the kind needs is missing, or there is no role at all.",
			Remedy:  "Add the role.",
		},
		{
			ID: "replica-count", Severity: v1alpha1.SeverityError, check: checkReplicaCount,
			Summary: "A number of pods or groups is outside what the kind accepts, or must be written out and is not.",
			Remedy:  "Set a count in the range that the message gives.",
		},
		{
			ID: "no-pods", Severity: v1alpha1.SeverityWarning, check: checkNoPods, judgesUpdates: true,
			Summary: "Every count of a new workload is zero.",
			Remedy:  "Raise a count. To hold a workload back, suspend it.",
		},
		{
			ID: "restart-policy", Severity: v1alpha1.SeverityError, check: checkRestartPolicy,
			Summary: "The role, or the Job or StatefulSet that makes its pods, does not support the restart policy.",
			Remedy:  "Use one of the policies that the message lists.",
		},
		{
			ID: "overridden-restart", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkOverriddenRestart),
			Summary: "The controller replaces the template's restart policy with the role's, which differs.",
			Remedy:  "Set `restartPolicy` on the role, beside `replicas`.",
		},
		{
			ID: "container-name", Severity: v1alpha1.SeverityError, check: checkContainerName,
			Summary: "No container has the name by which the controller finds the framework's.",
			Remedy:  "Rename the main container.",
		},
		{
			ID: "blocked-stage", Severity: v1alpha1.SeverityError, check: checkBlockedStage,
			Summary: "A stage waits for itself or for one that never completes, or the workload succeeds before it may start.",
			Remedy:  "Wait only for earlier stages that run, and make the last stage the target of success.",
		},
		{
			ID: "elastic-bounds", Severity: v1alpha1.SeverityError, check: checkElasticBounds,
			Summary: "The elastic range is empty, or its minimum is above the pods that will ever exist.",
			Remedy:  "Keep 1 <= minimum <= pods, and minimum <= maximum.",
		},
		{
			ID: "elastic-size", Severity: v1alpha1.SeverityWarning, check: checkElasticSize,
			Summary: "More pods start than the elastic range takes, or a range that may go unused is unsound.",
			Remedy:  "Set both bounds, and count every role's pods in them.",
		},
		{
			ID: "subgroup-size", Severity: v1alpha1.SeverityError, check: checkSubgroupSize,
			Summary: "The subgroup size is missing, or does not divide the group.",
			Remedy:  "Choose a divisor of the group's size, or of that less the leader.",
		},
	}
}

func settingRules() []Rule {
	return []Rule{
		{
			ID: "field-value", Severity: v1alpha1.SeverityError, check: checkFieldValue,
			Summary: "The kind's schema, webhook or controller refuses a setting's value.",
			Remedy:  "Use a value of the form or range that the message gives.",
		},
		{
			ID: "doubtful-value", Severity: v1alpha1.SeverityWarning, check: checkDoubtfulValue,
			Summary: "Nothing refuses a setting's value, but it does not do what it says.",
			Remedy:  "Use one of the values that the message gives.",
		},
		{
			ID: "field-conflict", Severity: v1alpha1.SeverityError, check: checkFieldConflict,
			Summary: "Other settings of the workload forbid a field, or call for one.",
			Remedy:  "Change one side, as the message says.",
		},
		{
			ID: "dangling-reference", Severity: v1alpha1.SeverityError, check: checkDanglingReference,
			Summary: "A dependency, policy or coordinator names a role that is not there, or comes later.",
			Remedy:  "Correct the name, or the order of the roles.",
		},
		{
			ID: "duplicate-entry", Severity: v1alpha1.SeverityError, check: checkDuplicateEntry,
			Summary: "A list has one key twice. Custom resources refuse this even for variables and ports, where a pod does not.",
			Remedy:  "Remove or rename one of the entries.",
		},
		{
			ID: "child-object", Severity: v1alpha1.SeverityError, check: checkChildObject,
			Summary: "The API server would refuse a Job, CronJob, StatefulSet, Service, claim or autoscaler: the workload itself, or one made from it.",
			Remedy:  "Correct the field. The message is the API server's own.",
		},
		{
			ID: "zero-deadline", Severity: v1alpha1.SeverityError, check: checkZeroDeadline, judgesUpdates: true,
			Summary: "`activeDeadlineSeconds` is zero or less, so a new workload fails as it starts.",
			Remedy:  "Leave the field out for no deadline.",
		},
	}
}

func templateRules() []Rule {
	return []Rule{
		{
			ID: "pod-template", Severity: v1alpha1.SeverityError, check: eachTemplate(checkPodTemplate),
			Summary: "The API server would refuse the pod that the controller makes from a template.",
			Remedy:  "Correct the field. The message is the API server's own.",
		},
		{
			ID: "resources", Severity: v1alpha1.SeverityError, check: eachTemplate(checkResources),
			Summary: "A request is above its limit, a device has no equal limit, or a resource's name or amount is invalid.",
			Remedy:  "Keep requests within limits. Give a device a whole number as its limit, with no request or the same one.",
		},
		{
			ID: "doubtful-template", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkDoubtfulTemplate),
			Summary: "The API server would refuse the pod, unless its version drops the field, or an injector or a LimitRange supplies what is missing.",
			Remedy:  "Correct the field. Ignore the warning if you know that your cluster makes up for it.",
		},
		{
			ID: "controller-clash", Severity: v1alpha1.SeverityError, check: eachTemplate(checkControllerClash),
			Summary: "The controller adds a volume, mount or init container with the same name or path as one in the template.",
			Remedy:  "Rename yours, or mount it elsewhere.",
		},
		{
			ID: "memory-limit", Severity: v1alpha1.SeverityError, check: eachTemplate(checkMemoryLimit),
			Summary: "A memory limit is below 1 MiB, as `512m` is. The pod is admitted, and its container never starts.",
			Remedy:  "Write the unit as `Mi` or `Gi`.",
		},
		{
			ID: "doubtful-quantity", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkDoubtfulQuantity),
			Summary: "A memory request or a storage size is next to nothing, or CPUs come in millions: a slip in the unit.",
			Remedy:  "Write sizes in `Mi` or `Gi`, and fractions of a CPU in `m`.",
		},
		{
			ID: "shared-memory", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkSharedMemory),
			Summary: "A container with several GPUs has only the default 64 MiB of `/dev/shm`.",
			Remedy:  "Mount an `emptyDir` with `medium: Memory` at `/dev/shm`, or set `pod.sharedMemory` in a policy.",
		},
		{
			ID: "image-name", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkImageName),
			Summary: "An image is no valid reference, so it cannot be pulled unless another webhook rewrites it.",
			Remedy:  "Fill in any placeholder, and keep the repository in lower case.",
		},
		{
			ID: "pod-priority", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkPodPriority),
			Summary: "A template sets `priority` or `preemptionPolicy`, which the API server takes from a PriorityClass.",
			Remedy:  "Set `priorityClassName` instead.",
		},
		{
			ID: "unused-template", Severity: v1alpha1.SeverityWarning, check: checkUnusedTemplate,
			Summary: "A template from which nothing is made now has a fault that would be an error otherwise.",
			Remedy:  "Correct it before you raise the count.",
		},
	}
}

func tpuRules() []Rule {
	return []Rule{
		{
			ID: "tpu-topology", Severity: v1alpha1.SeverityError, check: eachTemplate(checkTPUTopology),
			Summary: "No slice of the TPU generation has this topology.",
			Remedy:  "Choose one of the generation's topologies.",
		},
		{
			ID: "tpu-generation", Severity: v1alpha1.SeverityWarning, check: eachTemplate(checkTPUGeneration),
			Summary: "The TPU generation is unknown, or a topology that cannot be checked is not even well formed.",
			Remedy:  "Check the spelling. Ignore the warning for a generation that is newer than Muster.",
		},
		{
			ID: "tpu-chips", Severity: v1alpha1.SeverityError, check: eachTemplate(checkTPUChips),
			Summary: "A pod asks for more TPU chips than one host has.",
			Remedy:  "Ask for one host's chips, and run one pod for each host.",
		},
		{
			ID: "tpu-hosts", Severity: v1alpha1.SeverityError, check: checkTPUHosts,
			Summary: "A group's pods cannot make up their multi-host slice, which then never initialises.",
			Remedy:  "Run one pod for each host: the topology's chips divided by the chips of a host.",
		},
		{
			ID: "tpu-slice-use", Severity: v1alpha1.SeverityWarning, check: checkTPUSliceUse,
			Summary: "Pods take part of a host, fill several slices in one group, or differ from the hosts where their own variables may make up for it.",
			Remedy:  "Ask for all of a host's chips, and give each group one slice.",
		},
		{
			ID: "tpu-numbering", Severity: v1alpha1.SeverityWarning, check: checkTPUNumbering,
			Summary: "The controller sets the TPU variables itself, and gets them wrong for this shape.",
			Remedy:  "Let the subgroup size divide the pods with TPUs, give all pods the same TPU containers, and init containers none.",
		},
	}
}
