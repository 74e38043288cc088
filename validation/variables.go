package validation

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/muster-dev/muster/internal/expression"
	"github.com/muster-dev/muster/internal/kube/apiserver"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/predict"
	"github.com/muster-dev/muster/workload"
)

// variablesOf returns the workload as a policy's expressions see it. The roles are in the order of the variable's.
// Those without pods count, since a child or an autoscaler can give them some.
func variablesOf(s *Subject) (*expression.Workload, []*workload.Role) {
	roles := slices.DeleteFunc(slices.Clone(s.Roles), func(role *workload.Role) bool { return role.Ignored })
	w := &expression.Workload{
		Kind: s.Kind.DisplayName(), Name: s.Name(), Labels: s.Labels(), Annotations: s.Meta.Annotations,
		Namespace: s.Meta.Namespace, NamespaceLabels: s.NamespaceLabels, Pods: math.MaxInt64,
		Deadline: longestDeadline(s.Fields.Deadline), SupportsDeadline: len(s.Fields.Deadline) > 0,
	}
	if pods := s.PeakPods(); pods.IsInt64() {
		w.Pods = pods.Int64()
	}
	if s.Scheduling != nil {
		w.PriorityClassName = s.Scheduling.PriorityClass
	}
	w.StopsAtDeadline = w.Deadline != nil && !outlastsDeadline(&s.Fields)
	w.Resources, w.GPUs = resourcesOf(s, roles, s.Usage)
	w.Queue, w.Queues = queuesOf(s, roles)
	for _, role := range roles {
		w.Roles = append(w.Roles, roleVariable(s, role))
	}
	return w, roles
}

func roleVariable(s *Subject, role *workload.Role) *expression.Role {
	r := &expression.Role{Name: role.Name, Pods: role.Most(), Groups: role.Group.Count, PodsPerGroup: role.Pods}
	r.Resources, r.GPUs = resourcesOf(s, []*workload.Role{role}, func(name corev1.ResourceName) predict.Usage { return s.PodUsage(role, name) })
	pod := sync.OnceValue(func() *corev1.Pod { return judgedPod(s, role) })
	r.Pod = func() (*corev1.Pod, error) { return pod(), nil }
	r.Containers = sync.OnceValues(func() (written []*corev1.Container, _ error) {
		// Admission adds containers, and keeps the order of the user's.
		rest := slices.Collect(podspec.Containers(&pod().Spec))
		for template := range podspec.Containers(&role.Template.Spec) {
			i := slices.IndexFunc(rest, func(c *corev1.Container) bool { return c.Name == template.Name })
			written, rest = append(written, rest[i]), rest[i+1:]
		}
		return written, nil
	})
	return r
}

// judgedPod leaves out the containers that the controller adds. Their images are its settings, and not the user's.
func judgedPod(s *Subject, role *workload.Role) *corev1.Pod {
	pod, template, created := apiserver.StoredPod(s.FinalPod(role).Pod), &role.Template.Spec, &s.CreatedPod(role).Spec
	without := func(final, written, completed []corev1.Container) []corev1.Container {
		for _, added := range completed[min(len(written), len(completed)):] {
			if named := func(c corev1.Container) bool { return c.Name == added.Name }; !slices.ContainsFunc(written, named) {
				final = slices.DeleteFunc(final, named)
			}
		}
		return final
	}
	pod.Spec.InitContainers = without(pod.Spec.InitContainers, template.InitContainers, created.InitContainers)
	pod.Spec.Containers = without(pod.Spec.Containers, template.Containers, created.Containers)
	return pod
}

// resourcesOf counts as maxResources does. So an amount that a claim may add to is not known until that can be read.
func resourcesOf(s *Subject, roles []*workload.Role, usage func(corev1.ResourceName) predict.Usage) (expression.Lazy[*expression.Totals], expression.Lazy[int64]) {
	amount := func(name corev1.ResourceName) (resource.Quantity, error) {
		u := usage(name)
		if unread := u.ClaimWhere(func(c predict.Claim) bool { return c.Err != nil }); unread != nil {
			return resource.Quantity{}, errors.New(CannotRead(unread.Kind.Kind, unread.Name, unread.Err))
		}
		return quantityOf(u.Total), nil
	}
	totals := sync.OnceValue(func() *expression.Totals {
		names := []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}
		for _, role := range roles {
			names = append(names, s.ResourceNames(role)...)
		}
		slices.Sort(names)
		return &expression.Totals{Names: slices.Compact(names), Of: amount}
	})
	return func() (*expression.Totals, error) { return totals(), nil }, sync.OnceValues(func() (int64, error) { return gpusIn(totals()) })
}

func quantityOf(thousandths *big.Int) resource.Quantity {
	whole, rest := new(big.Int).QuoRem(thousandths, big.NewInt(1000), new(big.Int))
	switch {
	case rest.Sign() == 0 && whole.IsInt64(): // In any other form, asInteger() fails.
		return *resource.NewQuantity(whole.Int64(), resource.DecimalSI)
	case thousandths.IsInt64():
		return *resource.NewMilliQuantity(thousandths.Int64(), resource.DecimalSI)
	}
	return resource.MustParse(whole.String())
}

// gpusIn adds up the whole GPUs of all vendors.
func gpusIn(totals *expression.Totals) (int64, error) {
	names := slices.DeleteFunc(slices.Clone(totals.Names), func(name corev1.ResourceName) bool { return !strings.HasSuffix(string(name), "/gpu") })
	if len(names) == 0 {
		names = append(names, predict.AnyGPU)
	}
	var sum resource.Quantity
	for _, name := range names {
		amount, err := totals.Of(name)
		if err != nil {
			return 0, err
		}
		sum.Add(amount)
	}
	if sum.CmpInt64(math.MaxInt64) > 0 {
		return math.MaxInt64, nil
	}
	return sum.Value(), nil
}

func queuesOf(s *Subject, roles []*workload.Role) (expression.Lazy[string], expression.Lazy[[]string]) {
	var named string
	all := sync.OnceValues(func() (names []string, _ error) {
		for _, role := range roles {
			for _, queue := range s.Queues(role) {
				if queue.Standing == predict.Unknown {
					return nil, errors.New(CannotRead("PodGroup", queue.PodGroup, queue.Err))
				}
				if named == "" && queue.Standing == predict.Named {
					named = queue.Name
				}
				if !slices.Contains(names, queue.Name) {
					names = append(names, queue.Name)
				}
			}
		}
		return names, nil
	})
	return func() (string, error) {
		_, err := all()
		return named, err
	}, all
}

// longestDeadline returns nil unless each part of the workload has one.
func longestDeadline(deadlines []workload.Field) (longest *int64) {
	for _, deadline := range deadlines {
		if deadline.Value == nil {
			return nil
		}
		if longest == nil || *deadline.Value > *longest {
			longest = deadline.Value
		}
	}
	return longest
}

// outlastsDeadline says that the workload starts again when its deadline has passed, or that its pods work on.
func outlastsDeadline(fields *workload.Fields) bool {
	return fields.Retry != nil && len(fields.Retry.Renewals) > 0 || fields.Cleanup != nil && fields.Cleanup.StopsWork && fields.Cleanup.KeepsPods
}
