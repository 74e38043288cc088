package setup

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/internal/runs"
	"github.com/muster-dev/muster/validation"
	"github.com/muster-dev/muster/workload"
)

var claimAccessRule = validation.Rule{
	ID: "claim-access", Severity: validation.Warning, Symptoms: validation.Unmounted, Check: checkClaimAccess,
	Summary: "Pods that must run together share a claim that serves one node or one pod, and need more.",
	Remedy:  "Use a `ReadWriteMany` or `ReadOnlyMany` claim, or give each pod its own.",
}

// sharedClaim is a claim that several pods may mount, and a place where the user names it.
type sharedClaim struct {
	name  string
	modes []corev1.PersistentVolumeAccessMode
	path  *field.Path
}

func checkClaimAccess(s *validation.Subject) (errs field.ErrorList) {
	if predict.RunsElsewhere(s.Model()) || !slices.ContainsFunc(s.Roles, func(role *workload.Role) bool { return role.Total() > 0 && mountsClaim(&s.FinalPod(role).Spec, "") }) {
		return nil
	}
	for _, sets := range together(s) {
		for _, claim := range sharedClaims(s, sets) {
			if err := checkSharing(s, claim, sets); err != nil {
				errs = append(errs, err)
			}
		}
	}
	return errs
}

func checkSharing(s *validation.Subject, claim sharedClaim, sets []predict.PodSet) *field.Error {
	if len(claim.modes) == 0 || slices.Contains(claim.modes, corev1.ReadWriteMany) || slices.Contains(claim.modes, corev1.ReadOnlyMany) {
		return nil
	}
	users := &predict.Gang{PodSets: slices.DeleteFunc(slices.Clone(sets), func(set predict.PodSet) bool {
		return set.Pods() == 0 || !mountsClaim(&s.FinalPod(set.Role).Spec, claim.name)
	})}
	if users.Size() < 2 {
		return nil
	}
	if !slices.Contains(claim.modes, corev1.ReadWriteOnce) {
		return validation.Remark(claim.path, "the claim is ReadWriteOncePod, and %d pods need it at once; use ReadWriteMany", users.Size())
	}
	if why := s.Fit().Apart(users.PodSets); why != "" {
		return validation.Remark(claim.path, "the claim is ReadWriteOnce, and its %d pods cannot share a node: %s; use ReadWriteMany", users.Size(), why)
	}
	return nil
}

// together returns the sets of pods that cannot take turns: they wait for each other, or never end.
func together(s *validation.Subject) (all [][]predict.PodSet) {
	ganged := map[*workload.Group]bool{}
	for _, g := range s.Gangs() {
		sets := slices.Clone(g.PodSets)
		for i, set := range sets {
			ganged[set.Role.Group] = true
			if !set.Role.Group.SharesStage { // Replicas of a service.
				sets[i].Groups = set.Role.Group.Count
			}
		}
		if g.Enough != 1 {
			all = append(all, sets)
		}
	}
	for _, group := range s.Groups {
		if ganged[group] || group.Size() == 0 || !meets(s, group) {
			continue
		}
		var sets []predict.PodSet
		for _, role := range group.Roles {
			sets = append(sets, predict.PodSet{Role: role, Groups: min(group.Count, 1)})
		}
		all = append(all, sets)
	}
	return all
}

func meets(s *validation.Subject, group *workload.Group) bool {
	return getsNames(s, group) || slices.ContainsFunc(s.Launches(), func(l *runs.Launch) bool {
		return l.At.Role.Group == group && l.MinNodes.Known() && l.MinNodes.Value > 1
	})
}

// sharedClaims returns each claim of the pods once, with the controller's own.
func sharedClaims(s *validation.Subject, sets []predict.PodSet) (claims []sharedClaim) {
	for _, template := range s.ClaimTemplates {
		if template.SharedAs != "" {
			claims = append(claims, sharedClaim{template.SharedAs, template.Spec.AccessModes, template.SpecPath().Child("accessModes").Field()})
		}
	}
	if (&predict.Gang{PodSets: sets}).Size() < 2 {
		return nil
	}
	for _, set := range sets {
		for _, need := range s.Needs(set.Role) {
			if need.Kind == podspec.Claim && !slices.ContainsFunc(claims, func(c sharedClaim) bool { return c.name == need.Name }) {
				claims = append(claims, sharedClaim{need.Name, s.Objects()[need.Reference].AccessModes, need.Path})
			}
		}
	}
	return claims
}

// mountsClaim says whether a pod mounts a claim, or any claim for "". The kubelet attaches none that is not used.
func mountsClaim(spec *corev1.PodSpec, name string) bool {
	return slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool {
		return v.PersistentVolumeClaim != nil && (name == "" || v.PersistentVolumeClaim.ClaimName == name) && podspec.Mounts(spec, v.Name)
	})
}
