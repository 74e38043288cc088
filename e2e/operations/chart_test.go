package operations

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	plugincel "k8s.io/apiserver/pkg/admission/plugin/cel"
	"k8s.io/apiserver/pkg/admission/plugin/webhook/matchconditions"
	"k8s.io/apiserver/pkg/cel/environment"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/muster-dev/muster/e2e/cluster"
)

const everyOption = "--set=certificates.source=cert-manager,networkPolicy.enabled=true," +
	"monitoring.serviceMonitor=true,monitoring.alerts=true,monitoring.dashboard=true,monitoring.labels.release=prometheus," +
	"networkPolicy.metricsFrom[0].podSelector.matchLabels.app=prometheus,nodeSelector.pool=system,tolerations[0].operator=Exists,image.pullSecrets={registry}"

func template(flags ...string) cluster.Command {
	return c.Helm(append([]string{"template", "muster", chart, "--namespace", home, "--kube-version=1.30.0"}, flags...)...)
}

// objects holds a manifest's objects by "Kind/name".
type objects map[string]*unstructured.Unstructured

func parse(t *testing.T, manifest string) objects {
	t.Helper()
	parsed := objects{}
	for _, object := range cluster.Parse(t, manifest) {
		parsed[object.GetKind()+"/"+object.GetName()] = object
	}
	return parsed
}

func typed[T any](t *testing.T, from objects, key string) (object T) {
	t.Helper()
	if from[key] == nil {
		t.Fatalf("there is no %s", key)
	}
	check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(from[key].Object, &object))
	return object
}

// webhooksOf returns all webhooks, in the type that has the fields of both kinds.
func webhooksOf(t *testing.T, from objects) (all []admissionv1.MutatingWebhook) {
	t.Helper()
	for _, key := range []string{"MutatingWebhookConfiguration/00-muster-workloads", "MutatingWebhookConfiguration/zz-muster-pods", "ValidatingWebhookConfiguration/muster"} {
		all = append(all, typed[admissionv1.MutatingWebhookConfiguration](t, from, key).Webhooks...)
	}
	return all
}

func TestManifestsAreTheChartsDefaults(t *testing.T) {
	t.Parallel()
	plain := parse(t, c.Kubectl("kustomize", manifests).Must(t))
	delete(plain, "Namespace/"+home)
	if diff := cmp.Diff(parse(t, template().Must(t)), plain); diff != "" {
		t.Errorf("deploy/manifests is stale; run \"go generate ./deploy\" (-chart +manifests):\n%s", diff)
	}
}

func TestManifestsAreAKustomizeBase(t *testing.T) {
	t.Parallel()
	overlay := t.TempDir()
	check(t, os.CopyFS(filepath.Join(overlay, "base"), os.DirFS(manifests)))
	check(t, os.WriteFile(filepath.Join(overlay, "kustomization.yaml"), []byte(
		"{resources: [base], namespace: platform, images: [{name: muster.local/muster, newName: registry.example/muster}]}"), 0o600))
	built := c.Kubectl("kustomize", overlay).Must(t)

	if strings.Contains(built, "namespace: "+home) {
		t.Errorf("something stayed in %s:\n%s", home, built)
	}
	container := typed[appsv1.Deployment](t, parse(t, built), "Deployment/muster").Spec.Template.Spec.Containers[0]
	if !strings.HasPrefix(container.Image, "registry.example/muster:") || strings.Contains(strings.Join(container.Args, " "), home) {
		t.Errorf("the container runs %s with %q", container.Image, container.Args)
	}
}

func TestRenderingIsRepeatableAndHoldsNoKeys(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{nil, {everyOption}} {
		rendered := template(flags...).Must(t)
		if diff := cmp.Diff(rendered, template(flags...).Must(t)); diff != "" {
			t.Errorf("two renderings differ:\n%s", diff)
		}
		for key, object := range parse(t, rendered) {
			if object.GetKind() == "Secret" && (object.Object["data"] != nil || object.Object["stringData"] != nil) {
				t.Errorf("%s has data, which a sync would overwrite", key)
			}
		}
		if strings.Contains(rendered, "caBundle:") {
			t.Error("an injected caBundle is rendered, which a sync would overwrite")
		}
	}
}

func TestAPIServerCanReachTheWebhooksInTime(t *testing.T) {
	t.Parallel()
	for port, flags := range map[int32][]string{10250: {everyOption}, 9443: {everyOption, "--set=webhook.port=9443"}} {
		rendered := parse(t, template(flags...).Must(t))
		container := typed[appsv1.Deployment](t, rendered, "Deployment/muster").Spec.Template.Spec.Containers[0]
		if container.Ports[0].ContainerPort != port || !slices.Contains(container.Args, fmt.Sprint("--webhook-address=:", port)) {
			t.Errorf("want port %d; got %v and %q", port, container.Ports[0], container.Args)
		}
		open := typed[networkingv1.NetworkPolicy](t, rendered, "NetworkPolicy/muster").Spec.Ingress[0]
		if len(open.From) > 0 || open.Ports[0].Port.StrVal != container.Ports[0].Name {
			t.Errorf("the NetworkPolicy does not open the webhook port to all: %v", open)
		}
		for _, hook := range webhooksOf(t, rendered) {
			// A request meets at most two of them, and has 30 seconds for all of the cluster's.
			if *hook.TimeoutSeconds > 5 {
				t.Errorf("%s may take %d seconds", hook.Name, *hook.TimeoutSeconds)
			}
		}
	}
}

func TestAPIServerAcceptsEveryOption(t *testing.T) {
	node.start(t)
	for key, object := range parse(t, template(everyOption).Must(t)) {
		if object.GroupVersionKind().Group == "monitoring.coreos.com" {
			continue // The Prometheus Operator's CRDs are not in this cluster.
		}
		if err := c.Client.Apply(t.Context(), client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("test"), client.ForceOwnership, client.DryRunAll); err != nil {
			t.Errorf("%s: %v", key, err)
		}
	}
}

// Client-side apply copies each object into an annotation, which a large CRD does not fit.
func TestKubectlAppliesTheManifests(t *testing.T) {
	node.start(t)
	c.Kubectl("apply", "--kustomize", manifests, "--dry-run=server").Must(t)
}

func TestMatchConditionsCompileOnKubernetes130(t *testing.T) {
	t.Parallel()
	// An API server accepts in new expressions only what its previous release could evaluate.
	compiler := plugincel.NewCompiler(environment.MustBaseEnvSet(version.MajorMinor(1, 29)))
	for _, hook := range webhooksOf(t, parse(t, string(must(os.ReadFile(manifests+"/muster.yaml"))))) {
		for _, condition := range hook.MatchConditions {
			result := compiler.CompileCELExpression(new(matchconditions.MatchCondition(condition)), plugincel.OptionalVariableDeclarations{HasAuthorizer: true}, environment.NewExpressions)
			if result.Error != nil {
				t.Errorf("%s, %s: %v", hook.Name, condition.Name, result.Error)
			}
		}
	}
}

func TestEveryValueIsDocumented(t *testing.T) {
	t.Parallel()
	var values map[string]json.RawMessage
	check(t, yaml.Unmarshal(must(os.ReadFile(chart+"/values.yaml")), &values))
	page := string(must(os.ReadFile("../../docs/install.md")))
	for key, value := range values {
		if strings.Contains(page, "`"+key+"`") {
			continue
		}
		var group map[string]json.RawMessage
		if json.Unmarshal(value, &group) != nil || len(group) == 0 {
			t.Errorf("docs/install.md does not describe %s", key)
		}
		for member := range group {
			if !strings.Contains(page, "`"+key+"."+member+"`") {
				t.Errorf("docs/install.md does not describe %s.%s", key, member)
			}
		}
	}
}

func TestBadValuesAreNamed(t *testing.T) {
	t.Parallel()
	for values, want := range map[string]string{
		"webhook.failopen=true":         "failopen",
		"gangBackend=Volcano":           "gangBackend",
		"certificates.source=secret":    "certificates.secretName",
		"certificates.source=files":     "certificates.volume",
		"certificates.issuerRef.name=a": "certificates.source=cert-manager",
		"certificates.caBundle=x":       "must be empty",
		"certificates.source=secret,certificates.secretName=a,certificates.caBundle=ca.pem": "must be PEM",
		"webhook.hostNetwork=true":  "10250 is the kubelet's",
		"webhook.port=8080":         "metrics and probes",
		"namespaces={kube-system}":  "never serves kube-system",
		"extraOwnerKinds={secrets}": "no Secret but its own",
	} {
		if result := template("--set=" + values).Run(t); result.ExitCode == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("--set=%s: want an error with %q; got %.300s", values, want, result)
		}
	}
}
