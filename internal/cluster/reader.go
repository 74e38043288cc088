package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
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

	"github.com/muster-dev/muster/api/v1alpha1"
	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/kube/jsondoc"
	"github.com/muster-dev/muster/workload"
)

// ErrNoKubeconfig says that there is nothing to connect to.
var ErrNoKubeconfig = errors.New("no cluster is configured: set KUBECONFIG or --kubeconfig, and choose a context")

// Reader reads a cluster, usually with a user's own credentials, and never writes.
type Reader struct {
	// Namespace is the one that the flags or the kubeconfig name.
	Namespace string
	Config    *rest.Config
	Mapper    meta.RESTMapper

	catalog  admission.Catalog
	typed    kubernetes.Interface
	dynamic  dynamic.Interface
	metadata metadata.Interface
	nodes    nodeList
	tenants  tenantList
}

// silenceClient keeps the client libraries from logging the errors that they also return.
var silenceClient = sync.OnceFunc(func() { klog.SetLogger(logr.Discard()) })

// Connect follows kubectl's flags. It makes no request yet.
func Connect(flags *genericclioptions.ConfigFlags, catalog admission.Catalog) (r *Reader, err error) {
	silenceClient()
	r = &Reader{catalog: catalog}
	loader := flags.ToRawKubeConfigLoader()
	if r.Config, err = loader.ClientConfig(); err == nil {
		r.Namespace, _, err = loader.Namespace()
	}
	// With nothing to go by, the library falls back on a port that no cluster has used for years.
	raw, _ := loader.RawConfig()
	if clientcmd.IsEmptyConfig(err) || err == nil && r.Config.Host == clientcmd.ClusterDefaults.Server && raw.CurrentContext+*flags.APIServer+*flags.Context == "" {
		return nil, ErrNoKubeconfig
	} else if err != nil {
		return nil, fmt.Errorf("read the kubeconfig: %w", err)
	}
	if r.typed, r.dynamic, err = newClients(r.Config); err == nil {
		r.metadata, err = metadata.NewForConfig(quiet(r.Config))
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", r.Config.Host, err)
	}
	return r, nil
}

// NewReader returns one with the server's own credentials.
func NewReader(config *rest.Config, mapper meta.RESTMapper, catalog admission.Catalog) (r *Reader, err error) {
	r = &Reader{Config: config, Mapper: mapper, catalog: catalog}
	if r.typed, err = kubernetes.NewForConfig(config); err != nil {
		return nil, err
	}
	if r.dynamic, err = dynamic.NewForConfig(config); err != nil {
		return nil, err
	}
	r.metadata, err = metadata.NewForConfig(config)
	return r, err
}

// quiet turns off warnings, and the client's own rate limit: the API server has fair queueing.
func quiet(config *rest.Config) *rest.Config {
	config = rest.CopyConfig(config)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	return config
}

func newClients(config *rest.Config) (kubernetes.Interface, dynamic.Interface, error) {
	builtin, err := kubernetes.NewForConfig(quiet(config))
	if err != nil {
		return nil, nil, err
	}
	custom, err := dynamic.NewForConfig(quiet(config))
	return builtin, custom, err
}

// Discover fills in the Mapper.
func (r *Reader) Discover() error {
	served := memory.NewMemCacheClient(r.typed.Discovery())
	r.Mapper = restmapper.NewShortcutExpander(restmapper.NewDeferredDiscoveryRESTMapper(served), served, nil)
	_, err := served.ServerGroups()
	if request, isRequest := errors.AsType[*url.Error](err); isRequest {
		err = request.Err // The rest repeats the address.
	}
	if apierrors.IsUnauthorized(err) {
		return fmt.Errorf("the cluster at %s does not accept your credentials", r.Config.Host)
	} else if err != nil {
		return fmt.Errorf("cannot reach the cluster at %s: %w", r.Config.Host, err)
	}
	return nil
}

// Workload reads one workload.
func (r *Reader) Workload(ctx context.Context, kind *workload.Kind, namespace, name string) (*workload.Workload, error) {
	object, err := r.dynamic.Resource(kind.GroupVersionResource()).Namespace(namespace).Get(ctx, name, metav1.GetOptions{})
	return decodeWorkload(kind, name, object, err)
}

// Names serves hints only, so it returns none where it may not list.
func (r *Reader) Names(ctx context.Context, kind *workload.Kind) []string {
	found, _ := listEach(ctx, r.metadata.Resource(kind.GroupVersionResource()).Namespace(r.Namespace).List, "",
		func(item *metav1.PartialObjectMetadata) (string, error) { return item.Name, nil })
	return found
}

// NamespaceLabels reads the labels of a namespace.
func (r *Reader) NamespaceLabels(ctx context.Context, name string) (map[string]string, error) {
	namespace, err := r.typed.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
	return namespace.GetLabels(), err
}

// Policies returns what is in force of the policies, and by name why the rest of each is not.
func (r *Reader) Policies(ctx context.Context) (valid []*v1alpha1.WorkloadPolicy, leftOut map[string]error, err error) {
	list, err := r.dynamic.Resource(PolicyResource).List(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, nil, err
	}
	leftOut = map[string]error{}
	for _, item := range list.Items {
		p, err := r.catalog.LoadPolicy(jsondoc.Marshal(&item))
		if err != nil {
			leftOut[item.GetName()] = err
			continue
		}
		if valid = append(valid, p.WorkloadPolicy); len(p.Lost) > 0 {
			leftOut[item.GetName()] = p.Lost.ToAggregate()
		}
	}
	return valid, leftOut, nil
}

// listEach lists the objects with some labels, and turns each into what the caller keeps.
func listEach[List, Object runtime.Object, T any](
	ctx context.Context, list func(context.Context, metav1.ListOptions) (List, error), selector string, keep func(Object) (T, error),
) (items []T, err error) {
	found, err := list(ctx, metav1.ListOptions{LabelSelector: selector})
	if err != nil {
		return nil, err
	}
	err = meta.EachListItem(found, func(object runtime.Object) error {
		item, err := keep(object.(Object))
		items = append(items, item)
		return err
	})
	return items, err
}

func whole[T any](object *T) (T, error) {
	return *object, nil
}

func converted[T any](object *unstructured.Unstructured) (item T, err error) {
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &item)
	return item, err
}
