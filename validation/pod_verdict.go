package validation

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/words"
	"github.com/muster-dev/muster/workload"
)

// podVerdict is what the API server will make of a role's pod.
type podVerdict struct {
	// errors are certain to get the pod refused.
	errors field.ErrorList
	// doubts get it refused unless something that Muster cannot see makes up for them.
	doubts field.ErrorList
}

// judgePod adds to the API server's verdict what the kind's own webhook refuses. In a cluster that
// webhook speaks for itself, and may be a newer one.
func judgePod(s *Subject, role *workload.Role) podVerdict {
	v := judgeAsAPIServer(s, role)
	if !s.Kind.JudgesTemplates || s.Demands().Accepted {
		return v
	}
	pod := podAsWritten(s, role)
	for _, err := range inTemplate(s, role, NotAmong(apiserver.ValidatePodStrictly(pod, nil), apiserver.ValidatePodUnrelaxed(pod))) {
		err.Detail = "the webhook of this kind is stricter than Kubernetes: " + err.Detail
		v.errors = append(v.errors, err)
	}
	return v
}

// judgeAsAPIServer validates a role's pod, and then allows for all that may come between it and validation.
func judgeAsAPIServer(s *Subject, role *workload.Role) podVerdict {
	pod := podAsWritten(s, role)
	v := podVerdict{errors: apiserver.ValidatePodStrictly(pod, nil)}
	if role.Partial {
		v.errors = Selected(v.errors, func(err *field.Error) bool {
			return err.Type != field.ErrorTypeRequired && err.Type != field.ErrorTypeNotFound
		})
	}
	if s.Kind.JudgesTemplates && role.Idle() { // Only a pod's image may have no space around it.
		v.errors = Selected(v.errors, func(err *field.Error) bool {
			return err.Type != field.ErrorTypeInvalid || !strings.HasSuffix(err.Field, "].image")
		})
	}
	if len(v.errors) == 0 {
		return v
	}
	release, owner := s.release(), metav1.GetControllerOfNoCopy(s.CreatedPod(role))
	if !release.least.JudgesTemplateOf(owner) && !s.Kind.JudgesTemplates {
		written := v.errors
		pod = v.allowForLimitRanges(s, pod)
		v.allowForAddedVolumes(role)
		if release.most.JudgesTemplateOf(owner) {
			for _, mended := range NotAmong(slices.Concat(v.errors, v.doubts), written) {
				v.doubt(mended, "only pod admission mends this, and newer clusters refuse the "+owner.Kind+" before that; fix the template")
			}
		}
	}
	v.allowForRelease(release.least, pod)
	return podVerdict{errors: inTemplate(s, role, v.errors), doubts: inTemplate(s, role, v.doubts)}
}

// allowForRelease keeps the errors that the oldest release in question has too.
func (v *podVerdict) allowForRelease(release apiserver.Release, pod *corev1.Pod) {
	if len(v.errors) == 0 {
		return
	}
	certain := faultSet(release.ValidatePod(pod))
	v.errors = Selected(v.errors, func(err *field.Error) bool {
		if !certain.Has(faultOf(err)) {
			Reword(err)
			v.doubt(err, "refused by clusters that have this feature: "+words.Cut(err.Detail, LongestDetail))
			return false
		}
		return true
	})
}

func (v *podVerdict) doubt(err *field.Error, detail string) {
	doubt := *err
	doubt.Detail = detail
	v.doubts = append(v.doubts, &doubt)
}

// fault identifies an error across two validations of one pod.
type fault struct {
	field string
	kind  field.ErrorType
}

func faultOf(err *field.Error) fault {
	return fault{err.Field, err.Type}
}

func faultSet(errs field.ErrorList) sets.Set[fault] {
	faults := sets.New[fault]()
	for _, err := range errs {
		faults.Insert(faultOf(err))
	}
	return faults
}
