package predict

import (
	"maps"
	"math/big"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/muster-dev/muster/workload"
)

// Usage is what a workload holds of one resource at its peak.
type Usage struct {
	// Total is in thousandths, and leaves out the claims that cannot be read.
	Total *big.Int
	// Heaviest is the role that adds the most. It is nil where none adds anything.
	Heaviest *workload.Role
	claims   []Claim
	// unread counts the claims that cannot be read.
	unread map[Source]int64
}

// sharedClaim is a claim that counts once, however many pods name it.
type sharedClaim struct {
	amount *big.Int
	// group is nil where pods of several groups do.
	group *workload.Group
}

// Usage returns what the pods that exist at once request or claim of a resource. It may ask the cluster.
func (w *Workload) Usage(name corev1.ResourceName) Usage {
	u := Usage{unread: map[Source]int64{}}
	weights, shared, most := map[*workload.Group]*big.Int{}, map[Source]sharedClaim{}, new(big.Int)
	for _, group := range w.Groups {
		weights[group] = new(big.Int)
		for _, role := range group.Roles {
			if role.Most() == 0 {
				continue
			}
			own, common := u.addClaims(role, w.Claims(role, name), shared)
			own.Add(own, Thousandths(w.MostRequested(role, name))).Mul(own, big.NewInt(role.Most()))
			weights[group].Add(weights[group], own)
			if common.Add(common, own); common.Cmp(most) > 0 {
				u.Heaviest, most = role, common
			}
		}
	}
	weights[nil] = new(big.Int)
	for _, claim := range shared {
		weights[claim.group].Add(weights[claim.group], claim.amount)
	}
	u.Total = new(big.Int).Add(weights[nil], w.Peak(func(group *workload.Group) *big.Int { return weights[group] }))
	return u
}

// PodUsage is Usage for one of a role's pods.
func (w *Workload) PodUsage(role *workload.Role, name corev1.ResourceName) Usage {
	u := Usage{unread: map[Source]int64{}}
	own, common := u.addClaims(role, w.Claims(role, name), map[Source]sharedClaim{})
	u.Total = own.Add(own, common).Add(own, Thousandths(w.MostRequested(role, name)))
	return u
}

// ResourceNames returns what one of a role's pods is known to request or claim. It may ask the cluster.
func (w *Workload) ResourceNames(role *workload.Role) []corev1.ResourceName {
	names := slices.Collect(maps.Keys(w.FinalPod(role).Requests))
	addClass := func(class string) {
		names = append(names, corev1.ResourceName(class+corev1.ResourceClaimsPerClass))
		if supplied, _ := w.lookup.ExtendedResource(class); supplied != "" {
			names = append(names, supplied)
		}
	}
	for name := range w.FinalPod(role).Requests {
		if class, found := strings.CutPrefix(string(name), resourcev1.ResourceDeviceClassPrefix); found {
			addClass(class)
		}
	}
	for _, claim := range w.Claims(role, AnyGPU) {
		requests, _ := w.lookup.DeviceRequests(claim.Kind, claim.Name)
		for _, choice := range slices.Concat(requests...) {
			addClass(choice.Class)
		}
	}
	return names
}

// AnyGPU is a resource that nothing supplies. So only the devices of a class that cannot be read count as it.
const AnyGPU corev1.ResourceName = "any.invalid/gpu"

// addClaims notes a role's claims. It returns what each pod has to itself, and what it shares.
func (u *Usage) addClaims(role *workload.Role, claims []Claim, shared map[Source]sharedClaim) (own, common *big.Int) {
	own, common = new(big.Int), new(big.Int)
	u.claims = append(u.claims, claims...)
	for _, claim := range claims {
		amount := Thousandths(*resource.NewQuantity(claim.Devices, resource.DecimalSI))
		switch {
		case claim.Err != nil && claim.Shared():
			u.unread[claim.Source] = 1
		case claim.Err != nil:
			u.unread[claim.Source] += min(role.Most(), mostCounted)
		case claim.Shared():
			entry := sharedClaim{amount: amount, group: role.Group}
			if earlier, found := shared[claim.Source]; found && earlier.group != role.Group {
				entry.group = nil
			}
			shared[claim.Source] = entry
			common.Add(common, amount)
		default:
			own.Add(own, amount)
		}
	}
	return own, common
}

// mostCounted is more pods than any cluster has, and far from overflowing.
const mostCounted = 1 << 40

// Within says that a workload holds no more than it did, whatever is in the claims that cannot be read.
func (u Usage) Within(old Usage) bool {
	for source, count := range u.unread {
		if count > old.unread[source] {
			return false
		}
	}
	return u.Total.Cmp(old.Total) <= 0
}

// ClaimWhere returns the first claim that passes a test, or nil.
func (u Usage) ClaimWhere(test func(Claim) bool) *Claim {
	if i := slices.IndexFunc(u.claims, test); i >= 0 {
		return &u.claims[i]
	}
	return nil
}

// Thousandths returns a quantity as a number that counts can be multiplied by without overflow.
func Thousandths(q resource.Quantity) *big.Int {
	const exactBelow, plenty = 9e15, 1e30
	approximate := q.AsApproximateFloat64()
	switch {
	case q.Sign() <= 0:
		return new(big.Int)
	case approximate < exactBelow:
		return big.NewInt(q.MilliValue())
	}
	n, _ := big.NewFloat(min(approximate, plenty) * 1000).Int(nil)
	return n
}
