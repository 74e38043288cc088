package cluster

import (
	"context"
	"fmt"
	"testing"
	"time"

	mpiv2beta1 "github.com/kubeflow/mpi-operator/pkg/apis/kubeflow/v2beta1"
	kubeflowv1 "github.com/kubeflow/training-operator/pkg/apis/kubeflow.org/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	jobset "sigs.k8s.io/jobset/api/jobset/v1alpha2"
	lws "sigs.k8s.io/lws/api/leaderworkerset/v1"
)

// Scheme has the built-in types and the workload kinds. TestMain may add others before Run.
var Scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, apiextensionsv1.AddToScheme,
		jobset.AddToScheme, lws.AddToScheme, mpiv2beta1.AddToScheme, kubeflowv1.AddToScheme)
	utilruntime.Must(builder.AddToScheme(scheme))
	return scheme
}()

// tokenLifetime outlasts a cluster that is left running, since nothing renews a token.
const tokenLifetime = 365 * 24 * time.Hour

func (c *Cluster) connect(admin *rest.Config) (err error) {
	admin.QPS = -1
	admin.WarningHandlerWithContext = warningCollector{}
	c.Config = admin
	if c.Client, err = client.NewWithWatch(admin, client.Options{Scheme: Scheme}); err != nil {
		return err
	}
	if c.Clientset, err = kubernetes.NewForConfig(admin); err != nil {
		return err
	}
	c.Kubeconfig, err = c.writeKubeconfig("admin", admin.BearerToken)
	return err
}

// ClientAs returns a client that acts as a user, who has no rights until a test binds a role.
func (c *Cluster) ClientAs(t testing.TB, user string, groups ...string) client.Client {
	t.Helper()
	config := rest.CopyConfig(c.Config)
	config.Impersonate = rest.ImpersonationConfig{UserName: user, Groups: groups}
	impersonating, err := client.New(config, client.Options{Scheme: Scheme, Mapper: c.Client.RESTMapper()})
	must(t, err)
	return impersonating
}

// ServiceAccountKubeconfig returns a kubeconfig file with a token of an existing service account.
func (c *Cluster) ServiceAccountKubeconfig(ctx context.Context, namespace, name string) (string, error) {
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenLifetime.Seconds()))}}
	issued, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(ctx, name, request, metav1.CreateOptions{})
	if err != nil {
		return "", fmt.Errorf("get a token for %s/%s: %w", namespace, name, err)
	}
	return c.writeKubeconfig(uniqueName(name), issued.Status.Token)
}

func (c *Cluster) writeKubeconfig(user, token string) (path string, err error) {
	const name = "muster-local"
	content, err := clientcmd.Write(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: user}},
		CurrentContext: name,
	})
	if err != nil {
		return "", err
	}
	return c.dir.write(user+".kubeconfig", content)
}

// CollectWarnings returns a context that gathers the warnings of the requests made with it, one
// after another, through any of the cluster's clients.
func CollectWarnings(ctx context.Context) (context.Context, *[]string) {
	var warnings []string
	return context.WithValue(ctx, warningCollector{}, &warnings), &warnings
}

type warningCollector struct{}

func (warningCollector) HandleWarningHeaderWithContext(ctx context.Context, _ int, _, text string) {
	if warnings, ok := ctx.Value(warningCollector{}).(*[]string); ok {
		*warnings = append(*warnings, text)
	}
}
