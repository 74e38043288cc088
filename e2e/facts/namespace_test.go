package facts_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/e2e/cluster"
	reading "github.com/muster-dev/muster/internal/cluster"
	"github.com/muster-dev/muster/internal/kube/podspec"
)

func namedJob(name, container, pod string) string {
	return fmt.Sprintf("{apiVersion: batch/v1, kind: Job, metadata: {name: %s}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: a, %s}], %s}}}}",
		name, container, pod)
}

func TestTheNamespaceRefusesPodsExactlyWhereMusterWarned(t *testing.T) {
	t.Parallel()
	limitRange := func(item string) string {
		return "{apiVersion: v1, kind: LimitRange, metadata: {name: sizes}, spec: {limits: [{" + item + "}]}}"
	}
	sized := func(resources string) [2]string { return [2]string{"resources: {" + resources + "}"} }
	for name, test := range map[string]struct {
		rule, level, object, refusal string
		// Each has the entries of the container, and of the pod.
		bad, good [2]string
	}{
		"Pod Security": {
			rule: "pod-security", level: "baseline", refusal: "violates PodSecurity",
			bad: [2]string{"securityContext: {capabilities: {add: [IPC_LOCK]}}"}, good: [2]string{"securityContext: {capabilities: {add: [CHOWN]}}"},
		},
		"a maximum": {
			rule: "limit-range", object: limitRange("type: Container, max: {cpu: 2}"), refusal: "maximum cpu", bad: sized("limits: {cpu: 3}"), good: sized("limits: {cpu: 2}"),
		},
		"a ratio": {
			rule: "limit-range", object: limitRange("type: Pod, maxLimitRequestRatio: {cpu: 2}"), refusal: "ratio",
			bad: sized("requests: {cpu: 1}, limits: {cpu: 3}"), good: sized("limits: {cpu: 3}"),
		},
		"a default": {
			rule: "limit-range", object: limitRange("type: Container, default: {memory: 2Gi}"), refusal: "must be less than or equal",
			bad: sized("requests: {memory: 3Gi}"), good: sized("requests: {memory: 2Gi}"),
		},
		"a quota": {
			rule: "quota-unstated", object: "{apiVersion: v1, kind: ResourceQuota, metadata: {name: team}, spec: {hard: {limits.cpu: 9}}}", refusal: "must specify limits.cpu",
			bad: sized("requests: {cpu: 1}"), good: sized("limits: {cpu: 1}"),
		},
		"an account": {
			rule: "missing-service-account", object: "{apiVersion: v1, kind: ServiceAccount, metadata: {name: there}}", refusal: "service account",
			bad: [2]string{"", "serviceAccountName: gone"}, good: [2]string{"", "serviceAccountName: there"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := site{t, c.Namespace(t)}
			if test.level != "" {
				s.enforce(test.level)
			} else {
				s.create(test.object)
			}
			bad, good := namedJob("bad", test.bad[0], test.bad[1]), namedJob("good", test.good[0], test.good[1])
			cluster.WaitFor(t, "Muster warns, and the API server refuses such a pod", func(context.Context) error {
				pod := fmt.Sprintf("{apiVersion: v1, kind: Pod, metadata: {name: probe}, spec: {containers: [{name: main, image: a, %s}], %s}}", test.bad[0], test.bad[1])
				refused := c.Create(t, s.name, s.document(pod), cluster.DryRun).Err
				if refused == nil || !strings.Contains(refused.Error(), test.refusal) || !s.warnsOf(bad, test.rule) {
					return errors.Join(errors.New("the API server or Muster has yet to object"), refused)
				}
				return nil
			})
			if s.warnsOf(good, test.rule) {
				t.Error("Muster warns of the neighbour too")
			}
			s.create(bad)
			s.create(good)
			cluster.WaitFor(t, "only the good Job gets its pod", func(ctx context.Context) error { return s.onlyGoodHasPod(ctx, test.refusal) })
		})
	}
}

func (s site) enforce(level string) {
	namespace := &corev1.Namespace{}
	namespace.Name = s.name
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"pod-security.kubernetes.io/enforce":"`+level+`"}}}`))
	if err := c.Client.Patch(s.Context(), namespace, patch); err != nil {
		s.Fatal(err)
	}
}

func (s site) warnsOf(manifest, rule string) bool {
	answer := c.Create(s, s.name, s.document(manifest), cluster.DryRun)
	answer.Must(s)
	return slices.ContainsFunc(answer.Warnings, func(warning string) bool { return strings.HasSuffix(warning, "["+rule+"]") })
}

func (s site) onlyGoodHasPod(ctx context.Context, refusal string) error {
	var pods corev1.PodList
	var events corev1.EventList
	for _, list := range []client.ObjectList{&pods, &events} {
		if err := c.Client.List(ctx, list, client.InNamespace(s.name)); err != nil {
			return err
		}
	}
	refused := slices.ContainsFunc(events.Items, func(e corev1.Event) bool {
		return e.InvolvedObject.Name == "bad" && strings.Contains(e.Message, refusal)
	})
	if !refused || len(pods.Items) != 1 || !strings.HasPrefix(pods.Items[0].Name, "good-") {
		return fmt.Errorf("%d pods; refused: %t", len(pods.Items), refused)
	}
	return nil
}

func TestOnlyAUserLooksForSecrets(t *testing.T) {
	t.Parallel()
	s := site{t, c.Namespace(t)}
	manifest := namedJob("train", "envFrom: [{secretRef: {name: gone}}]", "volumes: [{name: v, persistentVolumeClaim: {claimName: gone}}]")
	if !s.warnsOf(manifest, "missing-claim") || s.warnsOf(manifest, "missing-secret") {
		t.Error("the server should know of the claim, and not of the Secret")
	}
	secret := podspec.Reference{Kind: podspec.Secret, Name: "gone"}
	for config, want := range map[*rest.Config]bool{c.Config: true, s.quotaReader(): false} {
		known, _, err := reading.Load(t.Context(), config, []string{s.name})
		if err != nil {
			t.Fatal(err)
		}
		if got := known.Find(s.name, []podspec.Reference{secret})[secret].Missing; got != want {
			t.Errorf("for the user %q, missing is %t", config.Impersonate.UserName, got)
		}
	}
}
