// Package apiserver runs Kubernetes' own defaulting and validation, as the most lenient cluster would.
// Clusters differ in version and feature gates, so whatever one of them accepts is accepted here. A
// Release also leaves out what it would drop unjudged.
package apiserver

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	utilfeature "k8s.io/apiserver/pkg/util/feature"
	corevalidation "k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/capabilities"
	"k8s.io/kubernetes/pkg/features"
)

// placeholder stands for a name, namespace or image that is judged elsewhere.
const placeholder = "x"

// podOptions turns on all that a feature gate can. The options left off excuse only objects that are
// already stored.
var podOptions = corevalidation.PodValidationOptions{
	AllowRelaxedEnvironmentVariableValidation:               true,
	AllowRelaxedDNSSearchValidation:                         true,
	AllowPodLifecycleSleepActionZeroValue:                   true,
	PodLevelResourcesEnabled:                                true,
	InPlacePodLevelResourcesVerticalScalingEnabled:          true,
	AllowSidecarResizePolicy:                                true,
	AllowMatchLabelKeysInPodTopologySpread:                  true,
	AllowMatchLabelKeysInPodTopologySpreadSelectorMerge:     true,
	AllowEnvFilesValidation:                                 true,
	AllowContainerRestartPolicyRules:                        true,
	AllowExistingRestartContainerForNonSidecarInitContainer: true,
	AllowTaintTolerationComparisonOperators:                 true,
	AllowUserNamespacesHostNetworkSupport:                   true,
	AllowRestartAllContainers:                               true,
	AllowImageVolumeWithDigest:                              true,
}

// relax sets what the validation code reads from process-wide state instead of from its options.
var relax = sync.OnceFunc(func() {
	capabilities.Initialize(capabilities.Capabilities{AllowPrivileged: true})
	utilruntime.Must(utilfeature.DefaultMutableFeatureGate.SetFromMap(map[string]bool{
		string(features.StrictIPCIDRValidation): false,
	}))
})

// Under says whether a field is the given one, or lies below it.
func Under(name, parent string) bool {
	rest, found := strings.CutPrefix(name, parent)
	return found && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// pinpoint moves errors about a whole map to the entry at fault. Entries with the same bad value take one each.
func pinpoint(errs field.ErrorList, name string, entries map[string]string) {
	type complaint struct{ bad, detail string }
	keysOf, seen := sync.OnceValue(func() map[string][]string { return keysByText(entries) }), map[complaint]int{}
	for _, err := range errs {
		bad, isText := err.BadValue.(string)
		if err.Field != name || !isText {
			continue
		}
		if keys, same := keysOf()[bad], (complaint{bad, err.Detail}); len(keys) > 0 {
			err.Field += "[" + keys[seen[same]%len(keys)] + "]"
			seen[same]++
		}
	}
}

// keysByText maps each key to itself, and each other value to the keys that have it, in order.
func keysByText(entries map[string]string) map[string][]string {
	keys := make(map[string][]string, 2*len(entries))
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		keys[entries[key]] = append(keys[entries[key]], key)
	}
	for key := range entries {
		keys[key] = []string{key}
	}
	return keys
}

// rooted puts errors below path, in an order that does not depend on map iteration.
func rooted(errs field.ErrorList, path *field.Path) field.ErrorList {
	if len(errs) == 0 {
		return nil
	}
	if path != nil {
		prefix := path.String() + "."
		for _, err := range errs {
			err.Field = prefix + err.Field
		}
	}
	slices.SortStableFunc(errs, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Detail, b.Detail))
	})
	return errs
}
