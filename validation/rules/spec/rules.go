// Package spec holds a workload to what its controller and the API server accept.
package spec

import "github.com/muster-dev/muster/validation"

// Rules returns the rules of this package.
func Rules() []validation.Rule {
	return []validation.Rule{
		blockedStageRule, childObjectRule, containerNameRule, controllerClashRule, danglingReferenceRule, doubtfulQuantityRule,
		doubtfulTemplateRule, doubtfulValueRule, duplicateEntryRule, duplicateFieldRule, duplicateRoleRule, elasticBoundsRule,
		elasticSizeRule, fieldConflictRule, fieldValueRule, imageNameRule, kindMismatchRule, malformedRule, memoryLimitRule, missingRoleRule,
		nameHeadroomRule, nameLengthRule, nameSyntaxRule, noPodsRule, objectMetadataRule, overriddenRestartRule, podPriorityRule,
		podTemplateRule, replicaCountRule, resourcesRule, restartPolicyRule, sharedMemoryRule, subgroupSizeRule, tooLargeRule,
		unexpectedRoleRule, unknownFieldRule, unknownRoleRule, unusedTemplateRule, zeroDeadlineRule,
	}
}
