package explain

import (
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
)

// cluster reads one namespace as the user.
type cluster struct {
	namespace string
	typed     kubernetes.Interface
	dynamic   dynamic.Interface
	metadata  metadata.Interface
	mapper    meta.RESTMapper
	nodes     nodeCache
}

// silenceClient keeps the client libraries from logging the errors that they also return.
var silenceClient = sync.OnceFunc(func() { klog.SetLogger(logr.Discard()) })

var errNoKubeconfig = errors.New("no cluster is configured: set KUBECONFIG or --kubeconfig, and choose a context")

func connect(flags *genericclioptions.ConfigFlags) (*cluster, error) {
	silenceClient()
	config, err := restConfig(flags)
	if err != nil {
		return nil, err
	}
	c := &cluster{}
	if c.namespace, _, err = flags.ToRawKubeConfigLoader().Namespace(); err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	if err := c.makeClients(config); err != nil {
		return nil, fmt.Errorf("connect to %s: %w", config.Host, err)
	}
	served := memory.NewMemCacheClient(c.typed.Discovery())
	if _, err := served.ServerGroups(); err != nil {
		return nil, unreachable(config.Host, err)
	}
	c.mapper = restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(served), served, nil)
	return c, nil
}

func restConfig(flags *genericclioptions.ConfigFlags) (*rest.Config, error) {
	config, err := flags.ToRESTConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errNoKubeconfig
	}
	if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	// With nothing to go by, the library falls back on a port that no cluster has used for years.
	if raw, _ := flags.ToRawKubeConfigLoader().RawConfig(); config.Host == clientcmd.ClusterDefaults.Server && raw.CurrentContext == "" && *flags.APIServer == "" && *flags.Context == "" {
		return nil, errNoKubeconfig
	}
	config = rest.CopyConfig(config)
	config.QPS = -1 // The calls are few.
	config.WarningHandler = rest.NoWarnings{}
	return config, nil
}

func (c *cluster) makeClients(config *rest.Config) (err error) {
	if c.dynamic, err = dynamic.NewForConfig(config); err != nil {
		return err
	}
	if c.metadata, err = metadata.NewForConfig(config); err != nil {
		return err
	}
	config = rest.CopyConfig(config)
	config.ContentType = runtime.ContentTypeProtobuf
	c.typed, err = kubernetes.NewForConfig(config)
	return err
}

func unreachable(host string, err error) error {
	if apierrors.IsUnauthorized(err) {
		return fmt.Errorf("the cluster at %s does not accept your credentials", host)
	}
	if request, isRequest := errors.AsType[*url.Error](err); isRequest {
		err = request.Err // The rest repeats the address.
	}
	return fmt.Errorf("cannot reach the cluster at %s: %w", host, err)
}
