package server

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/muster-dev/muster/internal/admission"
	"github.com/muster-dev/muster/internal/version"
)

type options struct {
	catalog    admission.Catalog
	kubeconfig string
	qps        float32
	burst      int

	namespace  string
	namespaces []string

	webhookAddress string
	healthAddress  string
	metricsAddress string
	pprofAddress   string
	http2          bool
	drainPeriod    time.Duration

	gangBackend string
	ownerKinds  []string
	workers     int

	certificates certificateOptions
	callers      callerOptions
	election     electionOptions
	logging      loggingOptions
}

func (o *options) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "path of a kubeconfig; unset follows kubectl, then the pod's service account")
	flags.Float32Var(&o.qps, "kube-api-qps", 0, "requests a second to the API server, for each resource; 0 leaves the limit to the API server")
	flags.IntVar(&o.burst, "kube-api-burst", 100, "requests that may exceed --kube-api-qps in a burst")
	flags.StringVar(&o.namespace, "namespace", "", "Muster's own namespace; unset takes the pod's or the kubeconfig's")
	flags.StringSliceVar(&o.namespaces, "namespaces", nil, "namespaces to serve; unset serves all that opt in")
	flags.StringVar(&o.webhookAddress, "webhook-address", ":10250", "address of the admission webhooks")
	flags.StringVar(&o.healthAddress, "health-address", ":8081", "address of /healthz and /readyz; 0 turns them off")
	flags.StringVar(&o.metricsAddress, "metrics-address", ":8080", "address of /metrics; 0 turns it off")
	flags.StringVar(&o.pprofAddress, "pprof-address", "", "address of /debug/pprof, which has no authentication; unset turns it off")
	flags.BoolVar(&o.http2, "enable-http2", false, "offer HTTP/2 on the webhook port")
	flags.DurationVar(&o.drainPeriod, "drain-period", 10*time.Second, "how long to keep answering after SIGTERM, while the endpoint is withdrawn")
	flags.StringVar(&o.gangBackend, "gang-backend", "", "gang scheduler for workloads whose policies name none")
	flags.StringSliceVar(&o.ownerKinds, "owner-kinds", nil, "what muster.dev/owner may name, each as RESOURCE.GROUP; unset takes the workload kinds and pods")
	flags.IntVar(&o.workers, "workers", 4, "workloads reconciled at the same time")
	o.certificates.addFlags(flags)
	o.callers.addFlags(flags)
	o.election.addFlags(flags)
	o.logging.addFlags(flags)
}

func (o *options) validate() error {
	switch {
	case o.qps < 0 || o.burst < 1:
		return errors.New("--kube-api-qps must not be negative, and --kube-api-burst must be at least 1")
	case o.workers < 1:
		return errors.New("--workers must be at least 1")
	case o.drainPeriod < 0:
		return errors.New("--drain-period must not be negative")
	}
	for _, namespace := range o.namespaces {
		if faults := content.IsDNS1123Label(namespace); len(faults) > 0 {
			return fmt.Errorf("--namespaces: %q is not a namespace name: %s", namespace, strings.Join(faults, "; "))
		}
	}
	if _, _, err := o.webhookHostPort(); err != nil {
		return err
	}
	if err := o.certificates.validate(); err != nil {
		return err
	}
	return o.election.validate()
}

func (o *options) webhookHostPort() (string, int, error) {
	host, digits, err := net.SplitHostPort(o.webhookAddress)
	if err != nil {
		return "", 0, fmt.Errorf("--webhook-address: %w", err)
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || port == 0 {
		return "", 0, fmt.Errorf("--webhook-address: port %q is not a number from 1 to 65535", digits)
	}
	return host, int(port), nil
}

// connection returns how to reach the API server, and Muster's own namespace.
func (o *options) connection() (*rest.Config, string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.kubeconfig
	overrides := &clientcmd.ConfigOverrides{}
	overrides.Context.Namespace = o.namespace
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)

	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("find the cluster: not in a pod, and no kubeconfig; pass --kubeconfig")
	} else if err != nil {
		return nil, "", fmt.Errorf("find the cluster: %w", err)
	}
	config.QPS, config.Burst = cmp.Or(o.qps, -1), o.burst // To client-go, 0 means five a second and -1 no limit.
	config.UserAgent = "muster/" + version.String()

	namespace, _, err := loader.Namespace()
	if err != nil {
		return nil, "", fmt.Errorf("find Muster's namespace: %w", err)
	}
	return config, namespace, nil
}

// cacheOptions keep a manager's cache to what Muster may read.
func (o *options) cacheOptions() cache.Options {
	opts := cache.Options{DefaultTransform: cache.TransformStripManagedFields()}
	if len(o.namespaces) > 0 {
		opts.DefaultNamespaces = map[string]cache.Config{}
		for _, namespace := range o.namespaces {
			opts.DefaultNamespaces[namespace] = cache.Config{}
		}
	}
	return opts
}
