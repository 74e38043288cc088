package cluster

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/muster-dev/muster/e2e/tools"
)

const trainingOperatorModule = "github.com/kubeflow/training-operator"

// The upstream controllers, each with its CRDs and its own webhooks.
var (
	JobSet = Component{
		name: "jobset", programs: []tools.Tool{tools.JobSet}, start: startWithConfig,
		module: "sigs.k8s.io/jobset", crds: []string{"config/components/crd/bases"}, role: "config/components/rbac/role.yaml",
		webhooks: "config/components/webhook/manifests.yaml", podLabel: "jobset.sigs.k8s.io/jobset-name",
	}
	LWS = Component{
		name: "lws", programs: []tools.Tool{tools.LWS}, start: startWithConfig,
		module: "sigs.k8s.io/lws", crds: []string{"config/crd/bases"}, role: "config/rbac/role.yaml",
		webhooks: "config/webhook/manifests.yaml", podLabel: "leaderworkerset.sigs.k8s.io/name",
	}
	// MPIOperator runs MPIJob v2beta1.
	MPIOperator = Component{
		name: "mpi-operator", programs: []tools.Tool{tools.MPIOperator}, start: startPlain,
		module: "github.com/kubeflow/mpi-operator", crds: []string{"manifests/base/kubeflow.org_mpijobs.yaml"}, role: "manifests/base/cluster-role.yaml",
		// To resume a job it clears its launcher's start time, where the Job controller has not.
		missingRights: []rbacv1.PolicyRule{{APIGroups: []string{"batch"}, Resources: []string{"jobs/status"}, Verbs: []string{"update"}}},
	}
	// MPIJobV1 is the training operator for MPIJob v1 alone. Its CRD has the same name as
	// MPIOperator's, so a cluster has one or the other.
	MPIJobV1 = trainingOperator("training-operator-mpi", "", "mpijob")
	// TrainingOperator runs the other five Kubeflow v1 kinds.
	TrainingOperator = TrainingOperatorFor("pytorchjob", "tfjob", "xgboostjob", "paddlejob", "jaxjob")

	Kueue = Component{
		name: "kueue", programs: []tools.Tool{tools.Kueue}, start: startKueue,
		module: "sigs.k8s.io/kueue", crds: []string{"config/components/crd/bases"},
		webhooks: "config/components/webhook/manifests.yaml", converts: true,
	}
	// CertManager has the self-signed and CA issuers, and the CA injector, but not cert-manager's webhook.
	CertManager = Component{
		name: "cert-manager", programs: []tools.Tool{tools.CertManager}, start: startPlain,
		module: "github.com/cert-manager/cert-manager", crds: []string{"deploy/crds"},
	}
)

// Standard returns the components of "make up": all that the workload kinds need, but for MPIJob v1.
func Standard() []Component {
	return []Component{Controllers, Scheduler, JobSet, LWS, MPIOperator, TrainingOperator, Trainer}
}

// TrainingOperatorFor is [TrainingOperator] for fewer kinds, such as "pytorchjob". It starts sooner.
func TrainingOperatorFor(kinds ...string) Component {
	return trainingOperator("training-operator", "manifests/base/webhook/manifests.yaml", kinds...)
}

func trainingOperator(name, webhooks string, kinds ...string) Component {
	component := Component{
		name: name, programs: []tools.Tool{tools.TrainingOperator}, start: startTrainingOperator,
		module: trainingOperatorModule, role: "manifests/base/rbac/role.yaml", webhooks: webhooks,
	}
	for _, kind := range kinds {
		component.crds = append(component.crds, "manifests/base/crds/kubeflow.org_"+kind+"s.yaml")
		component.flags = append(component.flags, "--enable-scheme="+kind)
	}
	return component
}

func startPlain(ctx context.Context, l *launch) error {
	_, err := l.main(ctx)
	return err
}

func startWithConfig(ctx context.Context, l *launch) error {
	config, err := l.writeConfig(l.component.name + ".yaml")
	if err != nil {
		return err
	}
	_, err = l.main(ctx, "--config="+config, "--zap-log-level=info")
	return err
}

func startTrainingOperator(ctx context.Context, l *launch) error {
	_, err := l.main(ctx, fmt.Sprint("--webhook-server-port=", l.webhook.Port()), "--cert-dir="+l.certificate.dir)
	return err
}

// kueueCertificateNames are those that Kueue looks for in its authority and its certificate.
var kueueCertificateNames = []string{"kueue-ca", "kueue-webhook-service.kueue-system.svc"}

// startKueue leaves Kueue's own certificate management on, since Kueue otherwise reads a fixed
// path under /etc. Kueue keeps a Secret that it finds valid.
func startKueue(ctx context.Context, l *launch) error {
	cert, key := l.certificate.cert, l.certificate.key
	if err := l.ensure(ctx, &corev1.Namespace{ObjectMeta: named("", "kueue-system")}, &corev1.Secret{
		ObjectMeta: named("kueue-system", "kueue-webhook-server-cert"),
		Data:       map[string][]byte{"ca.crt": cert, "ca.key": key, "tls.crt": cert, "tls.key": key},
	}); err != nil {
		return err
	}
	return startWithConfig(ctx, l)
}
