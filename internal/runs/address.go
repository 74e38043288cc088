package runs

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// Address is what a host means to one pod.
type Address struct {
	// Pod is the pod of the workload that the host's first label names, whether or not the rest is right.
	Pod workload.Position
	// Local says that the host means each pod itself, as localhost does.
	Local bool
}

// Found says that the address is meant for a pod of the workload, which Pod then holds.
func (a Address) Found() bool { return a.Pod.Role != nil }

func (l *Launch) resolve() Address {
	if l.Host.Known() {
		return Resolve(l.set.Workload, l.Container, l.Host.Value)
	}
	if l.FieldOf(l.Host.From) == "status.podIP" {
		return Address{Pod: l.At, Local: true}
	}
	return Address{}
}

// Resolve finds the pod that a container means by a host.
func Resolve(w *predict.Workload, from *predict.Container, host string) Address {
	label, _, _ := strings.Cut(strings.ToLower(host), ".")
	if label == "localhost" {
		return Address{Pod: from.At, Local: true}
	}
	if ip, err := netip.ParseAddr(host); err == nil && (ip.IsLoopback() || ip.IsUnspecified()) {
		return Address{Pod: from.At, Local: true}
	}
	member, _ := w.Kind.Locate(from.Pod)
	rest, last := cutNumber(label)
	_, beforeLast := cutNumber(rest)
	for _, role := range w.Roles {
		if role.Total() == 1 && role.Indexes == 0 && label != "" && role.Template.Spec.Hostname == label {
			return Address{Pod: role.First()}
		}
		// A host name ends in the replica, the index, both or neither.
		candidates := []workload.Position{{Role: role, Replica: beforeLast, Index: last}, {Role: role, Index: last}, {Role: role, Replica: last}}
		if i := slices.IndexFunc(candidates, func(at workload.Position) bool {
			return exists(at) && w.Kind.Hostname(member, strings.ToLower(role.Name), at.Replica, at.Index) == label
		}); i >= 0 {
			return Address{Pod: candidates[i]}
		}
	}
	return Address{}
}

func exists(at workload.Position) bool {
	return at.Role.Total() > 0 && at.Replica < at.Role.Group.Count && at.Index >= at.Role.FirstIndex && at.Index <= at.Role.Last().Index
}

// cutNumber splits name-3 into its parts. The number is 0 where there is none.
func cutNumber(name string) (rest string, number int64) {
	i := strings.LastIndexByte(name, '-')
	if number, err := strconv.ParseInt(name[i+1:], 10, 32); i >= 0 && err == nil {
		return name[:i], number
	}
	return name, 0
}
