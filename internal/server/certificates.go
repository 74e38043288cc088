package server

import (
	"errors"
	"fmt"
	"time"

	cmv1 "github.com/cert-manager/cert-manager/pkg/apis/certmanager/v1"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/muster-dev/muster/certs"
)

// name is what the chart calls the Service, the Lease, the Certificate and the validating configuration.
const name = "muster"

var webhookConfigurations = certs.Webhooks{
	Mutating:   []string{"00-muster-workloads", "zz-muster-pods"},
	Validating: []string{name},
}

// The values of --cert-source.
const (
	sourceSelfManaged = "self-managed"
	sourceCertManager = "cert-manager"
	sourceSecret      = "secret"
	sourceFiles       = "files"
)

type certificateOptions struct {
	source, secret, dir string
	hosts               []string
	lifetimes           certs.Lifetimes
}

func (o *certificateOptions) addFlags(flags *pflag.FlagSet) {
	const day = 24 * time.Hour
	flags.StringVar(&o.source, "cert-source", sourceSelfManaged, "where the serving certificate comes from: self-managed, cert-manager, secret or files")
	flags.StringVar(&o.secret, "cert-secret", "muster-ca", "Secret in Muster's namespace that holds the self-managed CA, or else the key pair")
	flags.StringVar(&o.dir, "cert-dir", "", "directory of tls.crt and tls.key, for --cert-source=files")
	flags.StringSliceVar(&o.hosts, "cert-hosts", nil, "DNS names and IP addresses for a self-managed certificate, beside the Service's")
	flags.DurationVar(&o.lifetimes.Serving, "cert-validity", 30*day, "life of a self-managed serving certificate")
	flags.DurationVar(&o.lifetimes.CA, "ca-validity", 5*365*day, "life of a self-managed CA")
	flags.DurationVar(&o.lifetimes.Overlap, "ca-overlap", 10*time.Minute, "time between the steps of a CA rotation")
}

func (o *certificateOptions) validate() error {
	switch o.source {
	case sourceSelfManaged, sourceCertManager, sourceSecret, sourceFiles:
	default:
		return fmt.Errorf("--cert-source: %q is not self-managed, cert-manager, secret or files", o.source)
	}
	if (o.source == sourceFiles) != (o.dir != "") {
		return errors.New("--cert-dir and --cert-source=files go together")
	}
	if err := o.lifetimes.Validate(); err != nil {
		return fmt.Errorf("--ca-validity, --cert-validity, --ca-overlap: %w", err)
	}
	return nil
}

func (o *certificateOptions) newSource(config *rest.Config, namespace string) (certs.Source, error) {
	if o.source == sourceFiles {
		return certs.Files{Dir: o.dir}, nil
	}
	scheme := runtime.NewScheme() // Adding types to the one that the managers use would be a data race.
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), cmv1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	c, err := client.NewWithWatch(config, client.Options{Scheme: scheme})
	if err != nil {
		return nil, fmt.Errorf("create the client for certificates: %w", err)
	}
	secret := certs.Secret{Client: c, Key: client.ObjectKey{Namespace: namespace, Name: o.secret}}
	switch o.source {
	case sourceSecret:
		return secret, nil
	case sourceCertManager:
		return certs.CertManager{Secret: secret, Certificate: name}, nil
	default:
		hosts := append([]string{name + "." + namespace + ".svc"}, o.hosts...)
		return certs.SelfManaged{Client: c, Secret: secret.Key, Webhooks: webhookConfigurations, Hosts: hosts, Lifetimes: o.lifetimes}, nil
	}
}
