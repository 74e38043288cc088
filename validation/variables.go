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

// variablesOf returns the workload as a policy's expressions see it. Roles without pods count, since a child
// or an autoscaler can give them some.
func variablesOf(s *Subject) (w *expression.Workload, judged []judgedRole) {
	roles := slices.DeleteFunc(slices.Clone(s.Roles), func(role *workload.Role) bool { return role.Ignored })
	w = &expression.Workload{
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
	for i, role := range roles {
		judged = append(judged, judgeRole(s, role))
		w.Roles = append(w.Roles, judged[i].Role)
	}
	return w, judged
}

// judgedRole is a role's variable, with the places that it comes from.
type judgedRole struct {
	*expression.Role
	path *workload.Path
	pod  func() judgedPod
}

func judgeRole(s *Subject, role *workload.Role) judgedRole {
	pod := sync.OnceValue(func() judgedPod { return podOf(s, role) })
	r := &expression.Role{
		Name: role.Name, Pods: role.Most(), Groups: role.Group.Count, PodsPerGroup: role.Pods,
		Pod:        func() (*corev1.Pod, error) { return pod().Pod, nil },
		Containers: func() ([]*corev1.Container, error) { return pod().written, nil },
	}
	switch {
	case role.Scaling == nil:
	case role.Group.CountPath != nil && role.Pods > 0: // The autoscaler adds whole groups.
		r.Groups = r.Pods / role.Pods
	default:
		r.PodsPerGroup = r.Pods
	}
	r.Resources, r.GPUs = resourcesOf(s, []*workload.Role{role}, func(name corev1.ResourceName) predict.Usage { return s.PodUsage(role, name) })
	return judgedRole{r, role.Path, pod}
}

// judgedPod is a final pod, with those of its containers that the user wrote, and the place of each.
type judgedPod struct {
	*corev1.Pod
	written []*corev1.Container
	paths   []*workload.Path
}

// podOf leaves out the containers that the controller adds by its own settings. The user could not mend them.
func podOf(s *Subject, role *workload.Role) judgedPod {
	p := judgedPod{Pod: apiserver.StoredPod(s.FinalPod(role).Pod)}
	places := map[string]*workload.Path{}
	for container := range podspec.Containers(&s.CreatedPod(role).Spec) {
		if places[container.Name] = nil; role.Sidecars[container.Name] != nil && s.Written(role.Sidecars[container.Name]).Exists() {
			places[container.Name] = role.Sidecars[container.Name]
		}
	}
	for path, container := range role.Containers() {
		places[container.Name] = path
	}
	controllers := func(c corev1.Container) bool {
		place, created := places[c.Name]
		return created && place == nil
	}
	p.Spec.InitContainers, p.Spec.Containers = slices.DeleteFunc(p.Spec.InitContainers, controllers), slices.DeleteFunc(p.Spec.Containers, controllers)
	for container := range podspec.Containers(&p.Spec) {
		if place := places[container.Name]; place != nil { // Any other is a policy's.
			p.written, p.paths = append(p.written, container), append(p.paths, place)
		}
	}
	return p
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
	named := s.OwnersQueue
	all := sync.OnceValues(func() (names []string, _ error) {
		if named != "" {
			names = append(names, named)
		}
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
