// Package apiserver runs Kubernetes' own defaulting and validation, as the most lenient cluster would.
// Clusters differ in version and feature gates, so whatever one of them accepts is accepted here. A
// Release also leaves out what it would drop unjudged.
package apiserver

import (
	"cmp"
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

// pinpoint moves errors about a whole map to the entry at fault.
func pinpoint(errs field.ErrorList, name string, entries map[string]string) {
	taken := map[string]string{}
	for _, err := range errs {
		bad, isText := err.BadValue.(string)
		if err.Field != name || !isText {
			continue
		}
		if len(taken) == 0 {
			taken = keysByText(entries)
		}
		if key, found := taken[bad]; found {
			err.Field += "[" + key + "]"
		}
	}
}

// keysByText maps each key, and each value, to the first key that has it.
func keysByText(entries map[string]string) map[string]string {
	keys := make(map[string]string, 2*len(entries))
	for key, value := range entries {
		if first, found := keys[value]; !found || key < first {
			keys[value] = key
		}
	}
	for key := range entries {
		keys[key] = key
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
