package limits

import (
	"math/big"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

// usage is what a workload holds of one resource at its peak.
type usage struct {
	// total is in thousandths, and leaves out the claims that cannot be read.
	total *big.Int
	// heaviest is the role that adds the most. It is nil where none adds anything.
	heaviest *workload.Role
	claims   []predict.Claim
	// unread counts the claims that cannot be read.
	unread map[predict.Source]int64
}

// sharedClaim is a claim that counts once, however many pods name it.
type sharedClaim struct {
	amount *big.Int
	// group is nil where pods of several groups do.
	group *workload.Group
}

func usageOf(s *validation.Subject, name corev1.ResourceName) usage {
	u := usage{unread: map[predict.Source]int64{}}
	weights, shared, most := map[*workload.Group]*big.Int{}, map[predict.Source]sharedClaim{}, new(big.Int)
	for _, group := range s.Groups {
		weights[group] = new(big.Int)
		for _, role := range group.Roles {
			if role.Most() == 0 {
				continue
			}
			own, common := u.addClaims(role, s.Claims(role, name), shared)
			own.Add(own, thousandths(s.MostRequested(role, name))).Mul(own, big.NewInt(role.Most()))
			weights[group].Add(weights[group], own)
			if common.Add(common, own); common.Cmp(most) > 0 {
				u.heaviest, most = role, common
			}
		}
	}
	weights[nil] = new(big.Int)
	for _, claim := range shared {
		weights[claim.group].Add(weights[claim.group], claim.amount)
	}
	u.total = new(big.Int).Add(weights[nil], s.Peak(func(group *workload.Group) *big.Int { return weights[group] }))
	return u
}

// addClaims notes a role's claims. It returns what each pod has to itself, and what it shares.
func (u *usage) addClaims(role *workload.Role, claims []predict.Claim, shared map[predict.Source]sharedClaim) (own, common *big.Int) {
	own, common = new(big.Int), new(big.Int)
	u.claims = append(u.claims, claims...)
	for _, claim := range claims {
		amount := thousandths(*resource.NewQuantity(claim.Devices, resource.DecimalSI))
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

// within says that a workload holds no more than it did, whatever is in the claims that cannot be read.
func (u usage) within(old usage) bool {
	for source, count := range u.unread {
		if count > old.unread[source] {
			return false
		}
	}
	return u.total.Cmp(old.total) <= 0
}

func (u usage) claimWhere(test func(predict.Claim) bool) *predict.Claim {
	if i := slices.IndexFunc(u.claims, test); i >= 0 {
		return &u.claims[i]
	}
	return nil
}
