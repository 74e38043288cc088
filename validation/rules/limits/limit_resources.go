package limits

import (
	"fmt"
	"maps"
	"math/big"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/policy"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var limitResourcesRule = validation.Rule{
	ID: "limit-resources", Severity: validation.Error, Limit: limitResources, JudgesUpdates: true,
	Summary: "The pods that exist at once request or claim more than a policy's maxResources, or have a claim that cannot be read.",
	Remedy:  "Lower the counts or the requests. Create a claim or its template before the workload.",
}

func limitResources(s *validation.Subject, limits policy.Limits) (errs field.ErrorList) {
	for _, name := range slices.Sorted(maps.Keys(limits.MaxResources)) {
		if err := limitResource(s, limits, name); err != nil {
			errs = append(errs, err)
		}
	}
	return errs
}

func limitResource(s *validation.Subject, limits policy.Limits, name corev1.ResourceName) *field.Error {
	limit, now := limits.MaxResources[name], s.Usage(name)
	over, unread := now.Total.Cmp(predict.Thousandths(limit)) > 0, now.ClaimWhere(func(c predict.Claim) bool { return c.Err != nil })
	if !over && unread == nil || s.Old != nil && now.Within(s.Old.Usage(name)) {
		return nil
	}
	allows := fmt.Sprintf("policy %q allows %s (limits.maxResources[%s])", limits.Policy, &limit, name)
	if !over {
		return field.Forbidden(unread.Path.Field(), fmt.Sprintf("this may hold any number of %s, and %s; %s", name, allows, validation.CannotRead(unread.Kind.Kind, unread.Name, unread.Err)))
	}
	detail := fmt.Sprintf("the pods that exist at once request %s %s, and %s%s", inUnitsOf(limit, now.Total), name, allows, withSurge(s))
	if claim := now.ClaimWhere(func(c predict.Claim) bool { return c.Presumed != "" }); claim != nil {
		detail += fmt.Sprintf("; that counts devices of the DeviceClass %q, which Muster cannot read", claim.Presumed)
	}
	return field.Forbidden(blame(now.Heaviest, name).Field(), detail)
}

// blame returns the field to lower: a role's count or, for a single pod, what that asks for.
func blame(role *workload.Role, name corev1.ResourceName) *workload.Path {
	if role.Most() > 1 {
		return countPath(role)
	}
	for path, container := range role.Containers() {
		if _, found := container.Resources.Requests[name]; found {
			return path.Child("resources", "requests").Key(string(name))
		}
		if _, found := container.Resources.Limits[name]; found {
			return path.Child("resources", "limits").Key(string(name))
		}
	}
	return role.TemplatePath.Child("spec")
}

func inUnitsOf(example resource.Quantity, thousandths *big.Int) string {
	if !thousandths.IsInt64() {
		return new(big.Int).Quo(thousandths, big.NewInt(1000)).String()
	}
	return resource.NewMilliQuantity(thousandths.Int64(), example.Format).String()
}
