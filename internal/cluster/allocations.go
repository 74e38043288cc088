package cluster

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/utils/ptr"

	"github.com/muster-dev/muster/internal/diagnosis"
)

func (s *snapshotReader) readAllocations(ctx context.Context) {
	fill(ctx, s, &s.Allocations, "resourceclaims", s.typed.ResourceV1().ResourceClaims(s.scope).List, "", allocationOf)
}

// allocationOf counts devices under the name that a ResourceQuota has for their class. One that is only monitored is not held.
func allocationOf(claim *resourcev1.ResourceClaim) (diagnosis.Allocation, error) {
	classes := map[string]string{}
	for _, request := range claim.Spec.Devices.Requests {
		if request.Exactly != nil {
			classes[request.Name] = request.Exactly.DeviceClassName
		}
		for _, choice := range request.FirstAvailable {
			classes[request.Name+"/"+choice.Name] = choice.DeviceClassName
		}
	}
	allocation := diagnosis.Allocation{Claim: claim.Name, Devices: diagnosis.Accelerators{}}
	for _, device := range ptr.Deref(claim.Status.Allocation, resourcev1.AllocationResult{}).Devices.Results {
		if !ptr.Deref(device.AdminAccess, false) {
			allocation.Devices[corev1.ResourceName(classes[device.Request]+corev1.ResourceClaimsPerClass)]++
		}
	}
	return allocation, nil
}
