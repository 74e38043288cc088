package namespace_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/facts"
	"github.com/muster-dev/muster/internal/kube/podspec"
	"github.com/muster-dev/muster/internal/testing/build"
	"github.com/muster-dev/muster/internal/testing/fakecluster"
	"github.com/muster-dev/muster/internal/testing/ruletest"
	"github.com/muster-dev/muster/validation/rules/namespace"
)

type cases = map[string]ruletest.Case

var (
	job, torch = build.New("Job"), build.New("PyTorchJob")
	pod, first = ruletest.WithPod, ruletest.WithMain
)

func enforcing(level, version string) admission.Admitter {
	return admission.Admitter{NamespaceLabels: map[string]string{"pod-security.kubernetes.io/enforce": level, "pod-security.kubernetes.io/enforce-version": version}}
}

func TestPodSecurity(t *testing.T) {
	const (
		locks    = "securityContext: {capabilities: {add: [IPC_LOCK]}}"
		hardened = "securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}"
	)
	baseline, restricted := enforcing("baseline", "latest"), enforcing("restricted", "latest")
	onRelease := func(minor uint) admission.Admitter {
		a := baseline
		a.Cluster = fakecluster.Cluster{Minor: minor}
		return a
	}
	probesHost := first(job, "livenessProbe: {tcpSocket: {host: other, port: 80}}")
	all := cases{
		"privileged":                  {Of: first(job, locks), In: enforcing("privileged", "latest")},
		"a level that only warns":     {Of: first(job, locks), In: admission.Admitter{NamespaceLabels: map[string]string{"pod-security.kubernetes.io/warn": "baseline"}}},
		"the host's network":          {Of: pod(job, "hostNetwork: true"), In: baseline, Says: "hostNetwork=true"},
		"restricted":                  {Of: job, In: restricted, Says: "unrestricted capabilities, runAsNonRoot != true"},
		"hardened":                    {Of: first(job, hardened), In: restricted},
		"the operator's container":    {Of: first(torch, hardened), In: restricted, Says: `refuses the added container "init-pytorch"`},
		"a pinned version":            {Of: first(job, "securityContext: {allowPrivilegeEscalation: false, runAsNonRoot: true}"), In: enforcing("restricted", "v1.18")},
		"a check that a cluster has":  {Of: probesHost, In: onRelease(34), Says: "probe"},
		"a check that it lacks":       {Of: probesHost, In: onRelease(33)},
		"a volume without its source": {Of: pod(first(job, hardened), "volumes: [{name: scratch}]"), In: restricted},
	}
	for _, kind := range build.Kinds() {
		all[kind] = ruletest.Case{Of: first(build.New(kind), locks), In: baseline, Says: "IPC_LOCK"}
		all[kind+" as it is"] = ruletest.Case{Of: build.New(kind), In: baseline}
	}
	ruletest.RunCases(t, namespace.Rules(), "pod-security", all)
}

func ranged(items ...string) (a admission.Admitter) {
	for i, item := range items {
		limits := build.FromFlow[corev1.LimitRange]("spec: {limits: [{" + item + "}]}")
		limits.Name = string(rune('a' + i))
		a.Given.LimitRanges = append(a.Given.LimitRanges, limits)
	}
	return a
}

func TestLimitRange(t *testing.T) {
	const (
		small, large = "type: Container, default: {memory: 2Gi}", "type: Container, default: {memory: 32Gi}"
		claim        = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Ti}}}"
	)
	asking, storage := job.Request("memory", "16Gi"), ranged("type: PersistentVolumeClaim, max: {storage: 1Ti}")
	all := cases{
		"a default below the request": {Of: asking, In: ranged(small), Says: "containers[0].resources: a LimitRange's default makes the pod invalid: 16Gi must be"},
		"a default above it":          {Of: asking, In: ranged(large)},
		"an order that works":         {Of: asking, In: ranged(small, large)},
		"a fault of the template":     {Of: asking.Limit("memory", "1Gi"), In: ranged(large)},
		"a ratio":                     {Of: job.Request("cpu", "1").Limit("cpu", "4"), In: ranged("type: Container, maxLimitRequestRatio: {cpu: 2}"), Says: "ratio"},
		"a limit alone has ratio one": {Of: job.Limit("cpu", "4"), In: ranged("type: Container, maxLimitRequestRatio: {cpu: 2}")},
		"the pod's sum":               {Of: job.Limit("cpu", "4"), In: ranged("type: Pod, max: {cpu: 2}"), Says: "spec.template.spec: the LimitRange \"a\" refuses it: maximum cpu usage per Pod is 2"},
		"a pod without a limit":       {Of: job, In: ranged("type: Pod, max: {cpu: 2}"), Says: "but no limit is specified"},
		"the operator's container":    {Of: torch.Limit("cpu", "1"), In: ranged("type: Container, min: {cpu: 100m}"), Says: `in the added container "init-pytorch"`},
		"an ephemeral claim":          {Of: pod(job, "volumes: [{name: a, ephemeral: {volumeClaimTemplate: {"+claim+"}}}]"), In: storage, Says: "maximum storage"},
		"a claim template": {
			Of: build.New("LeaderWorkerSet").Set("spec.leaderWorkerTemplate.volumeClaimTemplates", `[{"metadata":{"name":"a"},"spec":{"resources":{"requests":{"storage":"2Ti"}}}}]`),
			In: storage, Says: "volumeClaimTemplates[0].spec.resources",
		},
		"a range that was just deleted": {Of: asking, In: admission.Admitter{Cluster: fakecluster.Cluster{WatchedRanges: ranged(small).Given.LimitRanges, Ranges: []*corev1.LimitRange{}}}},
	}
	for _, kind := range build.Kinds() {
		all[kind] = ruletest.Case{Of: build.New(kind).Limit("cpu", "9"), In: ranged("type: Container, max: {cpu: 8}"), Says: "is 8, but limit is 9"}
		all[kind+" at the maximum"] = ruletest.Case{Of: build.New(kind).Limit("cpu", "8"), In: ranged("type: Container, max: {cpu: 8}")}
	}
	ruletest.RunCases(t, namespace.Rules(), "limit-range", all)
}

func TestQuotaUnstated(t *testing.T) {
	under := func(spec string, ranges ...string) admission.Admitter {
		a := ranged(ranges...)
		a.Given.Quotas = []*corev1.ResourceQuota{build.FromFlow[corev1.ResourceQuota]("metadata: {name: team}, spec: {" + spec + "}")}
		return a
	}
	const limits = "hard: {limits.cpu: 9}"
	all := cases{
		"a request is no limit":        {Of: job.Request("cpu", "1"), In: under(limits), Says: "sets limits.cpu"},
		"a limit is a request":         {Of: job.Limit("cpu", "1"), In: under("hard: {requests.cpu: 9}")},
		"the short name":               {Of: job, In: under("hard: {cpu: 9, memory: 9Gi}"), Says: "sets cpu and memory"},
		"devices need no stating":      {Of: job, In: under("hard: {requests.nvidia.com/gpu: 8, pods: 9}")},
		"a LimitRange supplies it":     {Of: job, In: under(limits, "type: Container, default: {cpu: 1}")},
		"an init container":            {Of: pod(job.Limit("cpu", "1"), "initContainers: [{name: a, image: a}]"), In: under(limits), Says: "initContainers[0].resources"},
		"outside its scope":            {Of: job, In: under(limits + ", scopes: [Terminating]")},
		"the pod's own limits suffice": {Of: pod(job, "resources: {limits: {cpu: 1}}"), In: under(limits)},
	}
	for _, kind := range build.Kinds() {
		all[kind] = ruletest.Case{Of: build.New(kind), In: under(limits), Says: `"team" refuses`}
		all[kind+" with a limit"] = ruletest.Case{Of: build.New(kind).Limit("cpu", "1"), In: under(limits)}
	}
	ruletest.RunCases(t, namespace.Rules(), "quota-unstated", all)
}

func having(kind, name string, object facts.Object) admission.Admitter {
	return admission.Admitter{Cluster: fakecluster.Cluster{Objects: facts.Objects{{Kind: kind, Name: name}: object}}}
}

func lacking(kind, name string) admission.Admitter {
	return having(kind, name, facts.Object{Missing: true})
}

func TestMissingServiceAccount(t *testing.T) {
	const account = "serviceAccountName: a"
	lacks := lacking(podspec.ServiceAccount, "a")
	given, byPolicy := lacks, lacks
	given.Given.Objects = facts.Objects{{Kind: podspec.ServiceAccount, Name: "a"}: {}}
	byPolicy.Policies = build.Policies("pod: {serviceAccountName: a}")
	all := cases{
		"offline":          {Of: pod(job, account)},
		"among the inputs": {Of: pod(job, account), In: given},
		"the old field":    {Of: pod(job, "serviceAccount: a"), In: lacks, Says: `no ServiceAccount "a"`},
		"a policy's":       {Of: job, In: byPolicy, Says: `no ServiceAccount "a"`},
		"default":          {Of: pod(job, "serviceAccountName: default"), In: lacking(podspec.ServiceAccount, "default")},
	}
	for _, kind := range build.Kinds() {
		all[kind] = ruletest.Case{Of: pod(build.New(kind), account), In: lacks, Says: "serviceAccountName: there is no"}
	}
	all["MPIJobV1"] = ruletest.Case{Of: pod(build.New("MPIJobV1"), account), In: lacks} // Its controller creates the launcher's.
	ruletest.RunCases(t, namespace.Rules(), "missing-service-account", all)
}

func TestMissingClaim(t *testing.T) {
	const templates = `[{"metadata":{"name":"data"}}]`
	mounting := func(kind string) build.Builder {
		return first(build.New(kind), "volumeMounts: [{name: data, mountPath: /data}]")
	}
	claiming := pod(job, "volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]")
	ruletest.RunCases(t, namespace.Rules(), "missing-claim", cases{
		"missing":    {Of: claiming, In: lacking(podspec.Claim, "a"), Says: "volumes[0].persistentVolumeClaim.claimName"},
		"there":      {Of: claiming, In: having(podspec.Claim, "a", facts.Object{})},
		"a JobSet's": {Of: mounting("JobSet").Set("spec.volumeClaimPolicies", `[{"templates":`+templates+`}]`), In: lacking(podspec.Claim, "data-train")},
		"replaced by a template": {
			Of: pod(mounting("LeaderWorkerSet"), "volumes: [{name: data, persistentVolumeClaim: {claimName: a}}]").Set("spec.leaderWorkerTemplate.volumeClaimTemplates", templates),
			In: lacking(podspec.Claim, "a"),
		},
	})
}

func TestMissingSecret(t *testing.T) {
	lacks, mounts := lacking(podspec.Secret, "a"), first(job, "volumeMounts: [{name: v, mountPath: /v}]")
	token := first(job, "env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: token}}}]")
	ruletest.RunCases(t, namespace.Rules(), "missing-secret", cases{
		"a variable":         {Of: token, In: lacks, Says: "env[0].valueFrom.secretKeyRef"},
		"its key":            {Of: token, In: having(podspec.Secret, "a", facts.Object{Keys: []string{"tokens"}}), Says: `did you mean "tokens"?`},
		"the key is there":   {Of: token, In: having(podspec.Secret, "a", facts.Object{Keys: []string{"token"}})},
		"envFrom":            {Of: first(job, "envFrom: [{secretRef: {name: a}}]"), In: lacks, Says: "envFrom[0]"},
		"optional":           {Of: first(job, "envFrom: [{secretRef: {name: a, optional: true}}]"), In: lacks},
		"a volume":           {Of: pod(mounts, "volumes: [{name: v, secret: {secretName: a}}]"), In: lacks, Says: "volumes[0].secret"},
		"a projection":       {Of: pod(mounts, "volumes: [{name: v, projected: {sources: [{secret: {name: a}}]}}]"), In: lacks, Says: "sources[0]"},
		"an unused volume":   {Of: pod(job, "volumes: [{name: v, secret: {secretName: a}}]"), In: lacks},
		"a pull secret":      {Of: pod(job, "imagePullSecrets: [{name: a}]"), In: lacks},
		"a store syncs it":   {Of: pod(token, "volumes: [{name: v, csi: {driver: secrets-store.csi.k8s.io}}]"), In: lacks},
		"the operator's own": {Of: first(build.New("MPIJob"), "envFrom: [{secretRef: {name: train-ssh}}]"), In: lacking(podspec.Secret, "train-ssh")},
	})
}

func TestMissingConfigMap(t *testing.T) {
	ruletest.RunCases(t, namespace.Rules(), "missing-config-map", cases{
		"in an init container": {Of: pod(job, "initContainers: [{name: a, image: a, envFrom: [{configMapRef: {name: a}}]}]"), In: lacking(podspec.ConfigMap, "a"), Says: "initContainers[0]"},
		"the operator's own":   {Of: build.New("MPIJob"), In: lacking(podspec.ConfigMap, "train-config")},
	})
}
